#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "models/dated/dated_model.hpp"
#include "models/dated/likelihood_terms.hpp"
#include "models/dated/missing_species.hpp"
#include "numeric/sorting.hpp"

namespace cladence {
namespace {

/// Below this compression level, the sum over the positions of missing species is the saddle-point approximation.
constexpr int exactPlacementLevel = 2;
/// Replaces `negligibleSpeciation` in a gradient, whose leading terms cancel.
constexpr double differentiableSpeciation = 1e-8;
constexpr double maxExtraGrowth = 500;

double computeLogBinomial(double total, double chosen) {
  if (total < 1e6) return std::lgamma(total + 1) - std::lgamma(chosen + 1) - std::lgamma(total - chosen + 1);
  // The difference of two large log-gamma values would lose its precision.
  double sum = 0;
  for (int index = 0; index < chosen; ++index) sum += std::log(total - index);
  return sum - std::lgamma(chosen + 1);
}

/// A weighted sum of logarithms, which multiplies the factors of weight 1 to take fewer of them.
class LogSum {
 public:
  void add(double factor, double weight) {
    const double product = product_ * factor;
    if (weight != 1) {
      sum_ += weight * std::log(factor);
    } else if (product > 1e-200 && product < 1e200) {
      product_ = product;
    } else {
      sum_ += std::log(std::exchange(product_, 1)) + std::log(factor);
    }
  }

  double computeTotal() const { return sum_ + std::log(product_); }

 private:
  double sum_ = 0;
  double product_ = 1;
};

/// Evaluates terms at one distribution and sampled fraction, and optionally records their sensitivities in it.
class TermEvaluator {
 public:
  TermEvaluator(NodeAgeDistribution& distribution, double fraction, bool needsGradient)
      : distribution_(distribution), fraction_(fraction), needsGradient_(needsGradient) {}

  bool needsGradient() const { return needsGradient_; }
  AgeOdds getOdds(double age) const { return distribution_.at(age).sampled(fraction_); }

  /// The derivatives of the log-likelihood by logarithms of `AgeOdds`: log g, log(1 - g), log growth and log rate.
  struct Weights {
    double tail = 0;
    double younger = 0;
    double growth = 0;
    double rate = 0;
  };

  /// `odds` is the result of `getOdds(age)`.
  void record(double age, const AgeOdds& odds, const Weights& weights) const {
    if (!needsGradient_) return;
    const double byYounger = weights.younger != 0 && odds.odds > 0 ? weights.younger * odds.unit / odds.odds : 0;
    const double byOdds = fraction_ * (byYounger - weights.tail) / (odds.unit + odds.odds);
    distribution_.addSensitivity(age, fraction_ == 1 ? odds : odds.sampled(1 / fraction_),
                                 {byOdds, weights.growth, weights.rate});
  }

 private:
  NodeAgeDistribution& distribution_;
  double fraction_;
  bool needsGradient_;
};

class DatedLikelihood final : public Likelihood {
 public:
  DatedLikelihood(const DatedModel& model, const Observations& observations)
      : model_(model),
        observations_(observations),
        founderCount_(observations.founders()),
        condition_(observations.condition()),
        hasLimitAtZero_(condition_ == Condition::taxa || condition_ == Condition::threeTips) {
    const auto& trees = observations.getDatedTrees(model.spec().model);
    model.requireSuitable(observations);
    logRateSum_ = model.createLogRateSum(observations);
    trees_.reserve(trees.size());
    for (std::size_t index = 0; index < trees.size(); ++index) addTree(trees[index], observations.samplings()[index]);
    if (trees_.size() == 1) return;
    sortByKey(trees_, &TermGroup::origin);
    sortByKey(trees_, &TermGroup::fraction);
  }

  double evaluateExact(const Values& values) override { return sumGroups(trees_, values, {}, true, nullptr); }

  void setLevel(int level) override {
    level_ = level;
    solverOptions_ = SolverOptions::forSearch(std::ldexp(1, -level), observations_.countTips() + extraGrowth_);
    // A maximum at the limit of one level must be within the limit of the next.
    solverOptions_.maxSteps *= 1 + level / 4.0;
    if (level < finestLevel) groups_ = compressTerms(trees_, model_.getBreakpoints(), model_.dependsOnOrigin(), level);
  }

  double evaluateApproximate(const Values& values) override { return sumAtLevel(values, nullptr); }

  bool hasGradient() const override {
    return model_.hasGradient() && !(hasMissingSpecies_ && level_ >= exactPlacementLevel);
  }

  double evaluateWithGradient(const Values& values, Values& gradient) override {
    gradient.assign(values.size(), 0);
    if (hasLimitAtZero_) {
      const Values perturbed = model_.replaceZeroSpeciation(values, differentiableSpeciation / oldestOrigin_);
      if (perturbed != values) {
        sumAtLevel(perturbed, &gradient);
        return sumAtLevel(values, nullptr);
      }
    }
    return sumAtLevel(values, &gradient);
  }

 private:
  void addTree(const DatedTree& tree, const Sampling& sampling) {
    const double tipCount = tree.tips();
    const double speciesCount = sampling.totalSpecies.value_or(tipCount);
    const double missingCount = speciesCount - tipCount;
    if (condition_ == Condition::threeTips && tipCount < 3) {
      fail(code::tooFewTips, "The condition 'three-tips' needs at least 3 tips in every tree.");
    }
    if (condition_ == Condition::threeTips && speciesCount > 3) hasLimitAtZero_ = false;
    oldestOrigin_ = std::max(oldestOrigin_, tree.origin);
    TermGroup& terms = trees_.emplace_back(tree.origin, sampling.fraction, tree.ages);
    if (condition_ != Condition::taxa) {
      terms.founders = {{tree.origin, 1}};
    } else if (speciesCount > founderCount_) {
      terms.cumulatives = {{tree.origin, founderCount_ - speciesCount}};
      const double meanAge = std::reduce(tree.ages.begin(), tree.ages.end()) / std::ssize(tree.ages);
      extraGrowth_ = std::fmax(extraGrowth_, std::min(tree.origin / meanAge, maxExtraGrowth));
      if (founderCount_ == 2) constant_ -= std::log(speciesCount - 1);
    }
    if (missingCount == 0) return;

    if (sampling.scheme == SamplingScheme::diversified) {
      const double youngestAge = tree.ages.empty() ? tree.origin : std::ranges::min(tree.ages);
      if (youngestAge == 0) observations_.requireOlderSplits("Diversified sampling");
      terms.cumulatives.push_back({youngestAge, missingCount});
      constant_ += computeLogBinomial(speciesCount - 1, tipCount - 1);
      return;
    }
    hasMissingSpecies_ = true;
    if (sampling.scheme == SamplingScheme::count) {
      terms.missing = {missingCount, tree.origin, 2.0 * founderCount_, true};
      constant_ -= computeLogBinomial(speciesCount, tipCount);
      return;
    }
    terms.missing = {missingCount, std::min(sampling.cutoffAge, tree.origin), 0, sampling.cutoffAge > tree.origin};
    const double randomTipCount =
        std::ranges::count_if(tree.ages, [&](double age) { return terms.missing.attachesAt(age); });
    terms.missing.sideCount = tipCount - randomTipCount;
    constant_ -= computeLogBinomial(missingCount + randomTipCount, randomTipCount);
  }

  double sumAtLevel(const Values& values, Values* gradient) {
    // Even the finest level limits the steps, since a likelihood without a maximum leads the search to ever higher
    // rates.
    if (level_ == finestLevel) return sumGroups(trees_, values, solverOptions_, true, gradient);
    return sumGroups(groups_, values, solverOptions_, level_ >= exactPlacementLevel, gradient);
  }

  double sumGroups(std::span<const TermGroup> groups, const Values& given, const SolverOptions& solverOptions,
                   bool isPlacementExact, Values* gradient) {
    Values perturbed;
    if (hasLimitAtZero_) perturbed = model_.replaceZeroSpeciation(given, negligibleSpeciation / oldestOrigin_);
    const Values& values = hasLimitAtZero_ ? perturbed : given;
    double total = constant_ + (logRateSum_ ? logRateSum_(values) : 0);
    const bool dependsOnOrigin = model_.dependsOnOrigin();
    for (auto group = groups.begin(); group != groups.end();) {
      const double origin = dependsOnOrigin ? group->origin : oldestOrigin_;
      const auto distribution = model_.createAgeDistribution(values, origin, solverOptions);
      for (; group != groups.end() && (!dependsOnOrigin || group->origin == origin); ++group) {
        total += sumGroup(*group, {*distribution, group->fraction, gradient != nullptr}, isPlacementExact);
      }
      if (gradient) model_.addGradient(*distribution, values, *gradient);
    }
    return total;
  }

  double sumGroup(const TermGroup& group, const TermEvaluator& evaluator, bool isPlacementExact) {
    double total = 0;
    const bool includesRate = !logRateSum_;
    const bool hasMissing = group.missing.count > 0;
    attachments_.clear();
    LogSum logSum;
    group.forEachSplit([&](double age, double weight) {
      AgeOdds odds = evaluator.getOdds(age);
      if (!includesRate) odds.rate = group.fraction;
      total += weight * odds.getDensityExponent();
      logSum.add(odds.getDensityFactor(), weight);
      evaluator.record(age, odds, {.tail = 2 * weight, .growth = weight, .rate = weight});
      if (hasMissing && group.missing.attachesAt(age)) attachments_.push_back({odds.unit / odds.odds, 2 * weight});
    });
    total += logSum.computeTotal();
    for (const auto& [age, weight] : group.cumulatives) {
      const AgeOdds odds = evaluator.getOdds(age);
      total += weight * odds.logYounger();
      evaluator.record(age, odds, {.younger = weight});
    }
    for (const auto& [age, weight] : group.founders) total += evaluateFounders(evaluator, age, weight, group.fraction);
    return hasMissing ? total + evaluatePlacements(group, evaluator, isPlacementExact) : total;
  }

  double evaluateFounders(const TermEvaluator& evaluator, double origin, double weight, double fraction) const {
    const AgeOdds odds = evaluator.getOdds(origin);
    TermEvaluator::Weights weights{.tail = founderCount_ * weight};
    double total = weights.tail * odds.logTail();
    if (condition_ == Condition::none) {
      weights = {.tail = 2 * weights.tail, .growth = weights.tail};
      total = 2 * total + weights.growth * (odds.logGrowth + std::log(fraction));
    } else if (condition_ == Condition::threeTips) {
      // With F = 1 - g, there are at least three tips with probability F (2 - F) from a crown, and F^2 from a stem.
      const double younger = odds.younger();
      total -= weight * (odds.logYounger() + std::log(founderCount_ == 2 ? 2 - younger : younger));
      weights.younger = -weight * (founderCount_ == 2 ? 1 - younger / (2 - younger) : 2);
    }
    evaluator.record(origin, odds, weights);
    return total;
  }

  double evaluatePlacements(const TermGroup& group, const TermEvaluator& evaluator, bool isExact) {
    const MissingSpecies& missing = group.missing;
    const AgeOdds oldest = evaluator.getOdds(missing.oldestAge);
    attachments_.push_back({oldest.unit / oldest.odds, missing.sideCount});
    if (isExact) return computeLogPlacements(attachments_, missing.count);
    if (!evaluator.needsGradient()) return approximateLogPlacements(attachments_, missing.count, nullptr);

    const double total = approximateLogPlacements(attachments_, missing.count, &byLogYounger_);
    auto derivative = byLogYounger_.begin();
    group.forEachSplit([&](double age, double /*weight*/) {
      if (missing.attachesAt(age)) evaluator.record(age, evaluator.getOdds(age), {.younger = *derivative++});
    });
    evaluator.record(missing.oldestAge, oldest, {.younger = *derivative});
    return total;
  }

  const DatedModel& model_;
  const Observations& observations_;
  int founderCount_;
  Condition condition_;
  /// Whether the likelihood has a positive limit as the speciation rate falls to 0.
  bool hasLimitAtZero_;
  bool hasMissingSpecies_ = false;
  double constant_ = 0;
  double oldestOrigin_ = 0;
  /// Under 'taxa' the net rate times the origin is not bounded by the number of tips, but by about this.
  double extraGrowth_ = 0;
  DatedModel::LogRateSum logRateSum_;
  std::vector<TermGroup> trees_;

  int level_ = 0;
  SolverOptions solverOptions_;
  std::vector<TermGroup> groups_;

  // Buffers for the tree whose missing species are being placed.
  std::vector<Weighted> attachments_;
  std::vector<double> byLogYounger_;
};

}  // namespace

std::unique_ptr<Likelihood> DatedModel::createLikelihood(const Observations& observations) const {
  return std::make_unique<DatedLikelihood>(*this, observations);
}

}  // namespace cladence
