#pragma once

#include <vector>

#include "models/lineages/coefficients.hpp"
#include "models/lineages/row_buffer.hpp"

namespace cladence::lineages {

/// The part of the trees that has one set of sampled fractions, and so one solution of the survival equation.
struct Regime {
  /// By trait state.
  std::vector<double> fractions;
  /// The oldest age at which the solution is needed.
  double horizon = 0;
  /// The youngest positive age of a split.
  double youngestAge = 0;
};

/// An age as a step and a position in it, from -1 at the step's start to 1 at its end.
struct Location {
  int step = 0;
  double position = 0;
  /// The integral of the steps' `spectralShift` from age 0.
  double logFactor = 0;
};

/// Solves the survival equation by Taylor series, on steps that also suit the equation of D.
class Survival {
 public:
  struct Step {
    double start = 0;
    double width = 0;
    /// The survival is exp(logUnit) times the series, so that it cannot underflow.
    double logUnit = 0;
    double unit = 1;
    /// A scalar taken out of the diagonal of D's equation. It reduces the spectral radius, and so widens the step.
    double spectralShift = 0;
    double logFactor = 0;
  };

  /// `coefficients` must outlive the solution.
  void solve(const Coefficients& coefficients, const Regime& regime, const Accuracy& accuracy);

  const std::vector<Step>& steps() const { return steps_; }

  Location locate(double age) const;
  /// The same by linear search, for an age in step `firstStep` or shortly after it.
  Location locateFrom(int firstStep, double age) const {
    int index = firstStep;
    while (index + 1 < std::ssize(steps_) && age > steps_[index + 1].start) ++index;
    const Step& step = steps_[index];
    const double elapsed = age - step.start;
    return {index, 2 * elapsed / step.width - 1, step.logFactor + step.spectralShift * elapsed};
  }

  /// Writes the survival of each type, in the unit of its step.
  void evaluate(Location location, double* survival) const;

  /// Writes the diagonal of D's equation as a polynomial in the position: `accuracy.order` coefficients for each type.
  void expandDiagonal(int step, double* diagonal) const;

  void resetAdjoint();
  void addEvaluationAdjoint(Location location, const double* bySurvival);
  void addDiagonalAdjoint(int step, const double* byDiagonal, Coefficients& gradient);
  /// Propagates the added adjoints to age 0. The step widths are taken as constants.
  void integrateAdjoint(Coefficients& gradient);

 private:
  /// Fills `series` from its first row, in powers of the elapsed time over `scale`.
  void expandSeries(double* series, double scale, double unit) const;
  /// Returns the width that meets the tolerance, and sets the step's `spectralShift`.
  double chooseWidth(const double* series, double scale, Step& step) const;

  const Coefficients* coefficients_ = nullptr;
  Accuracy accuracy_;
  int typeCount_ = 0;
  int order_ = 0;
  /// The largest row sum of R.
  double changeRate_ = 0;
  std::vector<Step> steps_;
  /// For each step, `order_ + 1` rows of one coefficient a type, in powers of the elapsed fraction of the step.
  RowBuffer series_;
  RowBuffer bySeries_;
};

}  // namespace cladence::lineages
