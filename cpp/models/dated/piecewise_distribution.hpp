#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "models/dated/age_distribution.hpp"
#include "numeric/constants.hpp"

namespace cladence {

/// A function of age and its first three derivatives.
using Jet = std::array<double, 4>;

/// Returns the jet of an exponential function of age with this value and logarithmic slope.
inline Jet createExponentialJet(double value, double logSlope) {
  return {value, value * logSlope, value * logSlope * logSlope, value * logSlope * logSlope * logSlope};
}

/// The speciation rate and the net diversification rate at one age.
struct LocalRates {
  Jet speciation;
  Jet net;

  /// The reciprocal of the time over which exp(integral of the net rate) changes by a factor of about e.
  double computeGrowthFrequency() const { return std::abs(net[0]) + 2 * std::sqrt(std::abs(net[1])); }
};

/// A step may be this many times the reciprocal of the frequency at which the integrand changes.
inline double getStride(const SolverOptions& solverOptions) { return 0.9 * solverOptions.coarseness; }

/// Birth and death at rates that are smooth within steps. In each, the rates and H' are Hermite polynomials of degree
/// 7, so that evaluating an age takes no exponential.
class PiecewiseDistribution final : public NodeAgeDistribution {
 public:
  PiecewiseDistribution(std::function<double(double)> extinctionRate, std::size_t expectedStepCount);

  /// Appends the step from `getOldestAge()` to `oldAge`, given the rates at its two ends.
  void addStep(double oldAge, const LocalRates& young, const LocalRates& old);
  /// Whether such a step would add less than a rounding error to H. Its length then need not resolve the net rate.
  bool isStepNegligible(double width, const LocalRates& young, const LocalRates& old) const;
  /// Whether growth has fallen so far that `isStepNegligible` is worth testing.
  bool hasDecayed() const { return weight_ < 1e-15; }

  double getOldestAge() const { return edges_.back(); }

  AgeOdds at(double age) const override;
  double getExtinctionRate(double age) const override { return extinctionRate_(age); }
  double invertOdds(double odds, double origin) const override;

 private:
  /// Polynomials in the fraction of the step, constant first.
  struct Step {
    double inverseWidth;
    double scale;
    double unit;
    std::array<double, 9> odds;
    std::array<double, 9> logGrowth;
    std::array<double, 8> rate;
  };

  std::function<double(double)> extinctionRate_;
  std::vector<double> edges_{0};
  std::vector<Step> steps_;
  /// At the oldest edge.
  AgeOdds last_;
  /// exp(logGrowth - scale) of `last_`.
  double weight_ = 1;
};

/// Extends a distribution over intervals on which the rates are smooth, from the present back.
class IntervalIntegrator {
 public:
  IntervalIntegrator(std::function<double(double)> extinctionRate, std::size_t intervalCount,
                     const SolverOptions& solverOptions)
      : distribution_(std::make_unique<PiecewiseDistribution>(std::move(extinctionRate), intervalCount + 24)),
        solverOptions_(solverOptions),
        stepCount_(-static_cast<double>(intervalCount)) {}

  /// `getShapeFrequency(age)` is the highest logarithmic slope of the rates from `age` on, where they are not linear.
  void extend(double oldAge, const auto& getShapeFrequency, const auto& computeRates) {
    const double stride = getStride(solverOptions_);
    double age = distribution_->getOldestAge();
    for (LocalRates young = computeRates(age); age < oldAge;) {
      const double shapeFrequency = getShapeFrequency(age);
      LocalRates old;
      const auto tryStep = [&](double width) {
        solverOptions_.requireStepCount(width > 0 ? ++stepCount_ : infinity);
        const double end = std::min(age + width, oldAge);
        old = computeRates(end);
        return end;
      };
      double end = distribution_->hasDecayed() ? tryStep(stride / shapeFrequency) : age;
      if (end == age || !distribution_->isStepNegligible(end - age, young, old)) {
        end = tryStep(stride / (young.computeGrowthFrequency() + shapeFrequency));
        while (!(old.computeGrowthFrequency() * (end - age) <= 2 * stride)) end = tryStep((end - age) / 2);
      }
      distribution_->addStep(age = end, young, old);
      young = old;
    }
  }

  std::unique_ptr<NodeAgeDistribution> release() { return std::move(distribution_); }

 private:
  std::unique_ptr<PiecewiseDistribution> distribution_;
  SolverOptions solverOptions_;
  /// Excludes the one step that each interval needs in any case.
  double stepCount_;
};

}  // namespace cladence
