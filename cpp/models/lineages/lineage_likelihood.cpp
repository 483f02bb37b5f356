#include "models/lineages/lineage_likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numeric/compression.hpp"

namespace cladence::lineages {
namespace {

double addLogs(double left, double right) {
  return std::max(left, right) + std::log1p(std::exp(-std::abs(left - right)));
}

}  // namespace

LineageLikelihood::LineageLikelihood(Layout layout, std::vector<Forest> forests, const Observations& observations)
    : layout_(layout),
      forests_(std::move(forests)),
      isConditioned_(observations.condition() != Condition::none),
      tipCount_(observations.countTips()),
      pruner_(createPruner(layout.typeCount())) {}

double LineageLikelihood::evaluateExact(const Values& values) {
  const StateRates rates = layout_.expandValues(values);
  if (rates.sigma == 0 || rates.shiftRate > 0) return sumForests(values, {}, nullptr);
  const Coefficients coefficients = layout_.createCoefficients(rates);
  double total = 0;
  for (const Forest& forest : forests_) {
    total += forest.origins.size() == 1 ? mixFixedClasses(forest, rates)
                                        : pruner_->evaluate(forest, coefficients, isConditioned_, {}, nullptr);
  }
  return total;
}

// Classes that never mix can differ within one clade by more than the range of a double, so each is solved alone.
double LineageLikelihood::mixFixedClasses(const Forest& forest, const StateRates& rates) const {
  const Layout oneClass{.stateCount = layout_.stateCount};
  const auto pruner = createPruner(oneClass.typeCount());
  const bool isCrown = forest.splits[forest.origins.front()].childCount == 2;
  double logNumerator = -infinity;
  double logDenominator = -infinity;
  for (const double multiplier : layout_.listMultipliers(rates.sigma)) {
    StateRates scaled = rates;
    for (double& rate : scaled.speciation) rate *= multiplier;
    for (double& rate : scaled.extinction) rate *= multiplier;
    const Coefficients coefficients = oneClass.createCoefficients(scaled);
    const double unconditioned = pruner->evaluate(forest, coefficients, false, {}, nullptr);
    if (!std::isfinite(unconditioned)) return -infinity;
    const double logPrior = isCrown ? std::log(multiplier) : 0;
    const double logSurvival =
        isConditioned_ ? unconditioned - pruner->evaluate(forest, coefficients, true, {}, nullptr) : 0;
    logNumerator = addLogs(logNumerator, logPrior + unconditioned);
    logDenominator = addLogs(logDenominator, logPrior + logSurvival);
  }
  return logNumerator - logDenominator;
}

void LineageLikelihood::setLevel(int level) {
  searchAccuracy_ = {};
  if (level == finestLevel) return;
  // The errors of all branches add up, so the tolerance falls with their number.
  searchAccuracy_.tolerance = std::max(2e-3 / (tipCount_ + 100) * std::pow(0.05, level), searchAccuracy_.tolerance);
  searchAccuracy_.order = (tipCount_ > 1e4 ? 8 : 7) + level;
  // A search gives up early on rates far above any that the trees suggest.
  searchAccuracy_.maxStepCount = std::min((1000 + tipCount_ / 4) * (1 + level), searchAccuracy_.maxStepCount);
}

double LineageLikelihood::sumForests(const Values& values, Accuracy accuracy, Values* gradient) {
  const StateRates rates = layout_.expandValues(values);
  if (layout_.classCount > 1) {
    // Near equal classes a maximum is compared with that of the nested model, so it is located more closely.
    const double factor = std::min(0.03 + 4 * rates.sigma * rates.sigma, 1.0);
    accuracy.tolerance = std::max(accuracy.tolerance * factor, Accuracy().tolerance);
  }
  const Coefficients coefficients = layout_.createCoefficients(rates);
  Coefficients byCoefficient;
  if (gradient) byCoefficient = Coefficients::createZero(layout_.stateCount, layout_.classCount);
  double total = 0;
  for (const Forest& forest : forests_) {
    total += pruner_->evaluate(forest, coefficients, isConditioned_, accuracy, gradient ? &byCoefficient : nullptr);
  }
  if (gradient) *gradient = layout_.convertGradient(rates, byCoefficient);
  return total;
}

}  // namespace cladence::lineages
