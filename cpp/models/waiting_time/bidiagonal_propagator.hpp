#pragma once

#include <array>
#include <span>
#include <vector>

#include "models/waiting_time/phase_type.hpp"

namespace cladence {

using PerPhase = std::array<double, maxPhases + 1>;

/// A generator in which each phase leads only to the next, or a gradient with respect to one.
struct Bidiagonal {
  int size = 0;
  PerPhase diagonal{};
  PerPhase onward{};
};

/// The first row of exp(generator t) at fixed times, and its gradient, for the inner loop of a search. It advances
/// between times in steps of powers of two, which is fast where the times have few bits. Accurate to 1e-9.
class BidiagonalPropagator {
 public:
  /// The times are `unit` times `fractions`, which increase within (0, 1].
  BidiagonalPropagator(std::span<const double> fractions, double unit);

  void propagate(const Bidiagonal& generator);
  std::span<const double> getRow(std::size_t time) const {
    return std::span(rows_).subspan(stepCounts_[time] * size_, size_);
  }

  /// After `propagate`: converts the gradient by the concatenated rows to the gradient by the generator.
  Bidiagonal backpropagate(std::span<const double> rowGradients);

 private:
  template <class Size>
  void propagateSized(Size size, const Bidiagonal& generator);
  template <class Size>
  Bidiagonal backpropagateSized(Size size, std::span<const double> rowGradients);

  double unit_;
  /// A step with power i has the width unit / 2^i.
  std::vector<int> stepPowers_;
  /// The number of steps up to each time.
  std::vector<std::size_t> stepCounts_;
  int maxStepPower_ = 0;
  int lastPower_ = 0;
  std::size_t size_ = 0;
  std::vector<double> powers_;
  std::vector<double> powerGradients_;
  std::vector<double> rows_;
};

}  // namespace cladence
