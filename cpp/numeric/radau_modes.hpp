#pragma once

#include "numeric/double_pair.hpp"
#include "numeric/radau.hpp"

// The modes of the Radau method in the cheapest number types: a double for the real mode, and one SIMD pair for both
// complex modes. The two types have the same operations.
namespace cladence::radau {

struct ComplexPair {
  DoublePair real{};
  DoublePair imaginary{};

  ComplexPair& operator+=(ComplexPair other) { return *this = {real + other.real, imaginary + other.imaginary}; }
};

inline ComplexPair operator+(ComplexPair left, double right) { return {left.real + right, left.imaginary}; }
inline ComplexPair operator*(ComplexPair left, double right) { return {left.real * right, left.imaginary * right}; }
inline ComplexPair operator*(ComplexPair left, ComplexPair right) {
  return {left.real * right.real - left.imaginary * right.imaginary,
          left.real * right.imaginary + left.imaginary * right.real};
}

inline double getRealPart(double value) { return value; }
inline DoublePair getRealPart(ComplexPair value) { return value.real; }

inline double computeReciprocal(double value) { return 1 / value; }
inline ComplexPair computeReciprocal(ComplexPair value) {
  const DoublePair inverseNorm = 1 / (value.real * value.real + value.imaginary * value.imaginary);
  return {value.real * inverseNorm, -value.imaginary * inverseNorm};
}

/// The members of `Mode`, in another number type.
template <class Number>
struct PackedMode {
  Number eigenvalue{};
  ByStage<Number> in{};
  ByStage<Number> out{};
};

/// `pack` converts the three modes' values of one member.
template <class Number>
constexpr PackedMode<Number> packModes(auto pack) {
  PackedMode<Number> packed{pack(modes[0].eigenvalue, modes[1].eigenvalue, modes[2].eigenvalue)};
  for (int stage = 0; stage < stages; ++stage) {
    packed.in[stage] = pack(modes[0].in[stage], modes[1].in[stage], modes[2].in[stage]);
    packed.out[stage] = pack(modes[0].out[stage], modes[1].out[stage], modes[2].out[stage]);
  }
  return packed;
}

inline constexpr auto realMode = packModes<double>([](Complex first, Complex, Complex) { return first.real(); });
inline constexpr auto complexModes = packModes<ComplexPair>([](Complex, Complex second, Complex third) {
  return ComplexPair{DoublePair{second.real(), third.real()}, DoublePair{second.imag(), third.imag()}};
});

}  // namespace cladence::radau
