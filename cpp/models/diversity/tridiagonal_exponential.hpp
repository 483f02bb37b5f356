#pragma once

#include <cstddef>
#include <vector>

namespace cladence {

/// One row of a generator: (A v)[i] = down v[i - 1] - exit v[i] + up v[i + 1].
struct TridiagonalRow {
  double down;
  double exit;
  double up;
};

/// Multiplies a vector by the (6, 8) Padé approximant of exp(step A), for a tridiagonal A. The approximant is L-stable,
/// so the cost does not grow with the stiffness of A. For an eigenvalue z / step of A, the error is 1e-10 at z = -3 and
/// never above 0.0025 for z < 0.
class TridiagonalExponential {
 public:
  /// Replaces `values` by the product. It lengthens `values`, up to `maxSize`, while the entries that it adds may
  /// exceed `threshold`. `getRow(index)` returns a TridiagonalRow.
  template <class GetRow>
  void apply(std::vector<double>& values, double step, std::size_t maxSize, double threshold, GetRow getRow) {
    // The partial fractions are Re(residue / (pole - z)): one complex tridiagonal system in each lane.
    constexpr Lanes poleReal{9.161628867584668, 8.40225298514952, 6.741261817878965, 3.694856329386847};
    constexpr Lanes poleImaginary{1.5583773940619035, 4.691162756054332, 7.885949689485411, 11.269699300097058};
    constexpr Lanes residueReal{-1003.4311175159183, 1565.3696169695008, -625.6359520667701, 63.697452613187515};
    constexpr Lanes residueImaginary{9469.994619600167, -4507.881092316186, 857.1892267502466, -29.90563732473608};
    // The first lane decays slowest, and multiplies its input by about 1,000.
    const double squaredThreshold = 1e6 * threshold * threshold;
    const std::size_t inputSize = values.size();

    Elimination last{};
    std::size_t size = 0;
    for (; size < maxSize; ++size) {
      const bool isInput = size < inputSize;
      if (!isInput && !(last.real[0] * last.real[0] + last.imaginary[0] * last.imaginary[0] > squaredThreshold)) break;
      if (size == eliminations_.size()) eliminations_.resize(2 * size + 64);
      const TridiagonalRow row = getRow(size);
      const double down = step * row.down;
      const double input = (isInput ? values[size] : 0) + denormalGuard;
      const Lanes pivotReal = poleReal + step * row.exit - down * last.upReal;
      const Lanes pivotImaginary = poleImaginary - down * last.upImaginary;
      const Lanes scale = 1.0 / (pivotReal * pivotReal + pivotImaginary * pivotImaginary);
      const Lanes inverseReal = pivotReal * scale;
      const Lanes inverseImaginary = -pivotImaginary * scale;
      const Lanes rightReal = residueReal * input + down * last.real;
      const Lanes rightImaginary = residueImaginary * input + down * last.imaginary;
      last = {inverseReal * (step * row.up), inverseImaginary * (step * row.up),
              rightReal * inverseReal - rightImaginary * inverseImaginary,
              rightReal * inverseImaginary + rightImaginary * inverseReal};
      eliminations_[size] = last;
    }

    values.resize(size);
    Lanes real{};
    Lanes imaginary{};
    for (std::size_t index = size; index-- > 0;) {
      const Elimination& row = eliminations_[index];
      const Lanes nextReal = row.real + row.upReal * real - row.upImaginary * imaginary;
      imaginary = row.imaginary + row.upReal * imaginary + row.upImaginary * real;
      real = nextReal;
      values[index] = (real[0] + real[2]) + (real[1] + real[3]);
    }
  }

 private:
  using Lanes = double __attribute__((vector_size(4 * sizeof(double))));

  /// Added to each entry, since arithmetic on subnormal numbers is a hundred times slower.
  static constexpr double denormalGuard = 1e-280;

  /// A row after forward elimination: x[i] = (real + i imaginary) + (upReal + i upImaginary) x[i + 1].
  struct Elimination {
    Lanes upReal;
    Lanes upImaginary;
    Lanes real;
    Lanes imaginary;
  };

  std::vector<Elimination> eliminations_;
};

}  // namespace cladence
