#pragma once

#include <functional>
#include <span>
#include <vector>

#include "numeric/matrix.hpp"

namespace cladence {

/// start exp(generator t), for a generator whose off-diagonal entries are non-negative. Repeated squaring then only
/// adds positive terms, so every entry keeps its relative accuracy, however equal or far apart the rates are.
class Propagator {
 public:
  /// Results are exact to rounding for times above 2^(55 - `depth`) of the mean time in the fastest phase.
  Propagator(std::vector<double> start, const Matrix& generator, int depth = defaultDepth);

  static constexpr int defaultDepth = 110;

  /// The row is exp(logScale) times `values`, which are valid until the next call.
  struct Row {
    std::span<const double> values;
    double logScale;
  };

  Row at(double time);

  /// Returns the last time at which `predicate` holds, or infinity if it holds beyond `maxTime`. It must hold at 0, and
  /// change at most once.
  double findLastTime(const std::function<bool(const Row&)>& predicate, double maxTime);

 private:
  void appendSquare();

  /// Sets `next_` to `row_` times power `index`, and returns the log of the scale factor removed from it.
  double multiplyByPower(int index);

  std::vector<double> start_;
  int depth_;
  int lowestExponent_;
  /// Power i is the exponential for a time of 2^(lowestExponent_ + i): exp(logScales_[i]) times block i of `powers_`.
  std::vector<double> powers_;
  std::vector<double> logScales_;
  /// The diagonal of the last power minus 1, which keeps the digits that the diagonal loses to rounding.
  std::vector<double> diagonalMinusOne_;
  std::vector<double> row_;
  std::vector<double> next_;
};

}  // namespace cladence
