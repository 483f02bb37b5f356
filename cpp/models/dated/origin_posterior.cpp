#include "models/dated/origin_posterior.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "numeric/random.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

constexpr int binCount = 1024;
/// The histogram omits ages whose log density is this far below the peak.
constexpr double negligibleLogDensity = 20;
/// The same at the oldest age of a covariate, where the prior ends.
constexpr double truncatedLogDensity = 7;

/// The log ages between which to look for the posterior.
struct ScanRange {
  double youngest = 0;
  /// The density may have several modes below this.
  double lastBreakpoint = -infinity;
  double oldest = 0;
};

ScanRange computeScanRange(const DatedModel& model, const Values& values, double cladeSize, int founderCount) {
  if (const Curve* covariate = model.getCovariate()) {
    const double oldest = std::log(covariate->ages.back());
    return {.youngest = oldest - 1.5 * negligibleLogDensity, .oldest = oldest};
  }
  double totalRate = 0;
  double lowestRate = infinity;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (model.parameters().getGroup(index).timePower != -1) continue;
    const double rate = std::abs(std::ranges::max(model.getCurve(values, index).values));
    totalRate += rate;
    if (rate > 0) lowestRate = std::min(lowestRate, rate);
  }
  const auto breakpoints = model.getBreakpoints();
  const double lastBreakpoint = std::max(breakpoints.empty() ? 0 : breakpoints.back(), 1 / totalRate);
  // The heaviest tail is the critical process's, which falls as 1 / age from a stem and as its cube from a crown.
  return {-std::log(totalRate) - negligibleLogDensity, std::log(lastBreakpoint),
          std::log((lastBreakpoint + 1 / lowestRate) * cladeSize) + negligibleLogDensity / (2 * founderCount - 1) + 6};
}

}  // namespace

OriginPosterior::OriginPosterior(const DatedModel& model, const Values& values, double speciesCount, int founderCount,
                                 double fraction) {
  const Curve* covariate = model.getCovariate();
  const SolverOptions solverOptions{.coarseness = 1, .maxSteps = 20'000 + 4.0 * std::ssize(model.getBreakpoints())};
  std::unique_ptr<NodeAgeDistribution> distribution;
  double horizon = 0;
  // The log probability that the founders survive and leave `speciesCount` species, per unit of log age.
  const auto computeLogDensity = [&](double logAge) {
    const double age = std::exp(logAge);
    if (model.dependsOnOrigin() || age > horizon) {
      // A covariate that starts just above age 0 is accepted only for an origin that is far older.
      const double origin =
          covariate ? std::max(age, std::min(2e3 * covariate->ages.front(), covariate->ages.back())) : age;
      distribution = model.createAgeDistribution(values, origin, solverOptions);
      horizon = origin;
    }
    const AgeOdds odds = distribution->at(age).sampled(fraction);
    const double splits = speciesCount > founderCount ? (speciesCount - founderCount) * odds.logYounger() : 0;
    return std::fmax(logAge + founderCount * (odds.logGrowth + 2 * odds.logTail()) + splits, -infinity);
  };

  const ScanRange range = computeScanRange(model, values, speciesCount / fraction, founderCount);
  std::vector<Weighted> scan;
  double peak = -infinity;
  double step = std::numbers::ln2;
  for (double logAge = range.youngest;;) {
    const bool isExhausted = !scan.empty() && scan.back().value >= range.oldest;
    if (isExhausted && covariate && scan.back().weight < peak - truncatedLogDensity) break;
    if (isExhausted || !std::isfinite(logAge) || step < 0.01) {
      failOption("age", {},
                 formatText("is required: with these parameters the number of tips does not settle the age of a {} "
                            "tree{}.",
                            model.spec().model, covariate ? " within the span of `covariate`" : ""));
    }
    try {
      scan.push_back({logAge, computeLogDensity(logAge)});
    } catch (const Error& error) {
      // Rates that grow with age can exceed the solver's limit within one step past the posterior.
      if (error.code != code::limit || scan.empty()) throw;
      step /= 2;
    }
    peak = std::max(peak, scan.back().weight);
    if (scan.back().weight < peak - negligibleLogDensity && scan.back().value > range.lastBreakpoint) break;
    logAge = std::min(scan.back().value + step, range.oldest);
  }
  const auto first =
      std::ranges::find_if(scan, [&](const Weighted& point) { return point.weight >= peak - negligibleLogDensity; });
  lowestLogAge_ = first->value - std::numbers::ln2;
  binWidth_ = (scan.back().value - lowestLogAge_) / binCount;

  for (int bin = 0; bin < binCount; ++bin) {
    cumulative_.push_back(computeLogDensity(lowestLogAge_ + (bin + 0.5) * binWidth_));
  }
  peak = std::ranges::max(cumulative_);
  for (double sum = 0; double& weight : cumulative_) weight = sum += std::exp(weight - peak);
}

double OriginPosterior::draw(Random& random) const {
  const auto bin = std::ranges::lower_bound(cumulative_, random.uniform() * cumulative_.back()) - cumulative_.begin();
  return std::exp(lowestLogAge_ + (bin + random.uniform()) * binWidth_);
}

double OriginPosterior::getOldestAge() const { return std::exp(lowestLogAge_ + binCount * binWidth_); }

}  // namespace cladence
