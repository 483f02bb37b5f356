// The hidden Markov model of Etienne et al. (2012), solved from the present back. With k lineages in the tree and N
// species alive, V(N) is the density of the younger part of the tree:
//
//   V(N)' = lambda_N (N - k (k - 1) / (N + 1)) V(N + 1) + mu N V(N - 1) - N (lambda_N + mu) V(N)
//
// and at the split that follows, V(N) = lambda_N (k + 1) / (N + 1) V(N + 1). The solver holds V(N) W(N), where
// W(N + 1) / W(N) = min(1, lambda_N / mu) bounds the probability of ever reaching N species. That product is negligible
// above some N, where the solver truncates it.

#include "models/diversity/diversity_likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "models/diversity/species_chain.hpp"
#include "numeric/compression.hpp"
#include "numeric/constants.hpp"
#include "numeric/sorting.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

constexpr double maxSpecies = 5000;
constexpr std::size_t maxStateCount = 500'000;
/// An interval over which the solution falls by more than exp(-this) a step is repeated with more steps.
constexpr double maxStepDecay = 4;
constexpr double exactTolerance = 1e-6;

struct Accuracy {
  /// Multiplies the number of time steps.
  int refinement;
  /// States below this share of the largest are truncated.
  double threshold;
  /// See SpeciesChain.
  double denseCount;
  /// The limit on rows eliminated for one tree, as a multiple of a typical number.
  double workFactor;
};

struct Clade {
  /// From the present back, ending with the origin.
  std::vector<double> ages;
  int tips;
  /// Those known to be alive: the total under count sampling, and otherwise the tips.
  int species;
  double fraction;
};

/// The probability that each founder has a sampled descendant, given that they have `speciesCount` living ones.
double computeSampledProbability(double speciesCount, double fraction, int founders) {
  if (fraction == 1) return 1;
  const double logMissed = std::log1p(-fraction);
  if (founders == 1) return -std::expm1(speciesCount * logMissed);
  // The size of one side is uniform on 1 to speciesCount - 1.
  const double sideMissed =
      (1 - fraction) * -std::expm1((speciesCount - 1) * logMissed) / (fraction * (speciesCount - 1));
  return 1 - 2 * sideMissed + std::exp(speciesCount * logMissed);
}

class CladeSolver {
 public:
  CladeSolver(const DiversityRates& rates, const Accuracy& accuracy, const Clade& clade,
              TridiagonalExponential& exponential)
      : rates_(rates),
        accuracy_(accuracy),
        clade_(clade),
        exponential_(exponential),
        lineages_(clade.tips),
        remainingWork_(accuracy.workFactor * (clade.tips + 100) * (clade.species / clade.fraction + 100)) {}

  double computeLogDensity() {
    if (!initialize()) return -infinity;
    double younger = 0;
    for (std::size_t index = 0; index < clade_.ages.size(); ++index) {
      if (index > 0 && !mergeLineages()) return -infinity;
      advance(clade_.ages[index] - younger, clade_.ages.back() - younger);
      younger = clade_.ages[index];
    }
    return values_.front() > minValue ? logScale_ + std::log(values_.front()) : -infinity;
  }

  double computeLogSurvival(int founders) const {
    const double origin = clade_.ages.back();
    SpeciesChain chain(rates_, founders, accuracy_.denseCount);
    const double growthSteps = std::clamp(std::abs(rates_.lambda - rates_.mu) * origin / 2, 4.0, 10.0);
    for (int stepCount = accuracy_.refinement * static_cast<int>(growthSteps); stepCount < 2000; stepCount *= 2) {
      chain.reset([&](double count) { return computeSampledProbability(count, clade_.fraction, founders); });
      chain.advance(origin, stepCount);
      const double logSurvival = std::log(chain.getExpectation(founders));
      if (logSurvival > std::max(-maxStepDecay / 2 * stepCount, std::log(minValue))) return logSurvival;
    }
    failAtLimit();
  }

 private:
  /// Smaller values are lost in the solver's guard against subnormal numbers.
  static constexpr double minValue = 1e-250;

  [[noreturn]] void failAtLimit() const {
    fail(code::limit,
         formatText("The solver exceeded its limit of steps at lambda = {}, mu = {} and capacity = {}, which "
                    "are far from fitting the tree. Check the unit of time.",
                    rates_.lambda, rates_.mu, rates_.capacity));
  }

  /// log W(count + 1) - log W(count)
  double computeLogWeightRatio(double count) const {
    const double speciation = rates_.getSpeciationRate(count);
    if (speciation == 0) return -infinity;
    return speciation < rates_.mu ? std::log(speciation / rates_.mu) : 0;
  }

  /// Sets the values at the present. Returns false where the process cannot reach the number of species.
  bool initialize() {
    const int founders = clade_.tips + 1 - static_cast<int>(clade_.ages.size());
    for (int count = founders; count < clade_.species; ++count) logScale_ += computeLogWeightRatio(count);
    if (logScale_ == -infinity) return false;
    if (clade_.fraction == 1) {
      values_.assign(clade_.species - clade_.tips + 1, 0);
      values_.back() = 1;
      return true;
    }
    // The binomial probability of the number of tips, on a log scale at first.
    double logValue = clade_.tips * std::log(clade_.fraction);
    double largest = logValue;
    for (double count = clade_.tips; logValue > largest + std::log(accuracy_.threshold); ++count) {
      if (values_.size() == maxStateCount) failAtLimit();
      values_.push_back(logValue);
      largest = std::max(largest, logValue);
      logValue +=
          std::log((1 - clade_.fraction) * (count + 1) / (count + 1 - clade_.tips)) + computeLogWeightRatio(count);
    }
    for (double& value : values_) value = std::exp(value - largest);
    logScale_ += largest;
    return normalize(sumMagnitudes());
  }

  double sumMagnitudes() const {
    double sum = 0;
    for (const double value : values_) sum += std::abs(value);
    return sum;
  }

  /// The size below which values are truncated. A saturated clade has about `capacity` species, however much larger the
  /// values are at smaller numbers.
  double computeCutoff(double norm) const {
    const double index = std::max(std::floor(rates_.capacity) - lineages_, 0.0);
    const bool isRelative = isSaturated_ && index < static_cast<double>(values_.size());
    return accuracy_.threshold * (isRelative ? std::abs(values_[static_cast<std::size_t>(index)]) : norm);
  }

  /// Divides the values by `norm`, and truncates them.
  bool normalize(double norm) {
    if (!(norm > 0 && norm < infinity)) return false;
    logScale_ += std::log(norm);
    const double cutoff = computeCutoff(norm);
    while (std::abs(values_.back()) < cutoff && values_.size() > 1) values_.pop_back();
    const double scale = 1 / norm;
    for (double& value : values_) value *= scale;
    return true;
  }

  bool mergeLineages() {
    --lineages_;
    for (double count = lineages_; double& value : values_) {
      value *= std::max(rates_.getSpeciationRate(count), rates_.mu) * (lineages_ + 1) / (count + 1);
      ++count;
    }
    return normalize(sumMagnitudes());
  }

  /// A bound on the states that the process may reach in `elapsed` from the origin: it grows no faster than with
  /// constant rates, under which the descendants of each lineage are geometric in number.
  std::size_t computeMaxSize(double elapsed) const {
    const double growth = (rates_.lambda - rates_.mu) * elapsed;
    if (growth < 0) return maxStateCount;
    const double meanSize = 1 + rates_.lambda * elapsed * (growth > 0 ? std::expm1(growth) / growth : 1);
    const double bound = clade_.species / clade_.fraction + meanSize * (lineages_ - std::log(accuracy_.threshold));
    return static_cast<std::size_t>(std::fmin(bound, maxStateCount));
  }

  void advance(double duration, double timeSinceOrigin) {
    if (!(duration > 0)) return;
    isSaturated_ = (rates_.lambda - rates_.mu) * timeSinceOrigin > 2 * std::log1p(rates_.capacity);
    const DiversityRates rates = rates_;
    const double lineages = lineages_;
    const auto getRow = [rates, lineages](std::size_t index) {
      const double count = lineages + static_cast<int>(index);
      const double speciation = rates.getSpeciationRate(count);
      return TridiagonalRow{count * std::min(rates.mu, rates.getSpeciationRate(count - 1)),
                            count * (speciation + rates.mu),
                            std::max(speciation, rates.mu) * (count - lineages * (lineages - 1) / (count + 1))};
    };
    // The number of species relaxes at the rate lambda - mu, and changes most in relative terms where lineages are few.
    const double relaxationSteps = std::min(std::abs(rates.lambda - rates.mu) * duration / 2, 3.0);
    const int minStepCount = accuracy_.refinement * (1 + static_cast<int>(std::max(relaxationSteps, 6 / lineages)));
    const double initialLogScale = logScale_;
    initialValues_ = values_;
    for (int stepCount = minStepCount;; stepCount *= 3) {
      const double step = duration / stepCount;
      for (int index = 0; index < stepCount; ++index) {
        exponential_.apply(values_, step, computeMaxSize(timeSinceOrigin - index * step), computeCutoff(1), getRow);
        remainingWork_ -= static_cast<double>(values_.size()) + 10;
        if (remainingWork_ < 0 || values_.size() == maxStateCount || !normalize(sumMagnitudes())) failAtLimit();
      }
      if (initialLogScale - logScale_ < maxStepDecay * stepCount) return;
      values_ = initialValues_;
      logScale_ = initialLogScale;
    }
  }

  const DiversityRates& rates_;
  const Accuracy& accuracy_;
  const Clade& clade_;
  TridiagonalExponential& exponential_;
  int lineages_;
  double remainingWork_;
  /// By the number of species less `lineages_`, and divided by exp(`logScale_`).
  std::vector<double> values_;
  std::vector<double> initialValues_;
  double logScale_ = 0;
  bool isSaturated_ = false;
};

class DiversityLikelihood final : public Likelihood {
 public:
  DiversityLikelihood(const Observations& observations, std::string_view analysis)
      : founders_(observations.founders()), needsSurvival_(observations.condition() == Condition::survival) {
    for (std::size_t index = 0; const DatedTree& tree : observations.getDatedTrees(analysis)) {
      const Sampling& sampling = observations.samplings()[index++];
      const double species = sampling.totalSpecies.value_or(tree.tips());
      if (species / sampling.fraction > maxSpecies) {
        fail(code::limit, formatText("{} takes clades of up to {} species, and this one has {}. Fit its subclades.",
                                     analysis, maxSpecies, std::ceil(species / sampling.fraction)));
      }
      Clade& clade =
          clades_.emplace_back(tree.ages, static_cast<int>(tree.tips()), static_cast<int>(species), sampling.fraction);
      sortAscending(clade.ages);
      clade.ages.push_back(tree.origin);
    }
  }

  /// Doubles the number of steps and the width of the truncation until the value no longer changes.
  double evaluateExact(const Values& values) override {
    Accuracy accuracy{.refinement = 1, .threshold = 1e-12, .denseCount = 1024, .workFactor = 2000};
    for (double previous = evaluate(values, accuracy);;) {
      accuracy.refinement *= 2;
      accuracy.threshold = std::max(accuracy.threshold * accuracy.threshold, 1e-150);
      const double value = evaluate(values, accuracy);
      if (std::abs(value - previous) < exactTolerance || (value == -infinity && accuracy.refinement > 8)) return value;
      previous = value;
    }
  }

  void setLevel(int level) override { level_ = level; }

  double evaluateApproximate(const Values& values) override {
    if (level_ == finestLevel) return evaluateExact(values);
    return evaluate(values, {.refinement = level_ + 1,
                             .threshold = std::pow(1e-7, level_ + 1),
                             .denseCount = 64.0 * (level_ + 1),
                             .workFactor = 10.0 * (level_ + 1) * (level_ + 1)});
  }

 private:
  double evaluate(const Values& values, const Accuracy& accuracy) {
    const DiversityRates rates(values);
    double total = 0;
    for (const Clade& clade : clades_) {
      CladeSolver solver(rates, accuracy, clade, exponential_);
      total += solver.computeLogDensity();
      if (total == -infinity) break;
      if (needsSurvival_) total -= solver.computeLogSurvival(founders_);
    }
    return total;
  }

  int founders_;
  bool needsSurvival_;
  std::vector<Clade> clades_;
  TridiagonalExponential exponential_;
  int level_ = 0;
};

}  // namespace

std::unique_ptr<Likelihood> createDiversityLikelihood(const Observations& observations, std::string_view analysis) {
  return std::make_unique<DiversityLikelihood>(observations, analysis);
}

}  // namespace cladence
