#include "molecular/corrtest_null.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "molecular/branch_rates.hpp"
#include "molecular/rate_features.hpp"
#include "numeric/roots.hpp"
#include "support/error.hpp"
#include "tree/ages.hpp"

namespace cladence {
namespace {

constexpr double maxTotalSd = 4;
/// Branches simulated for each trial value of the total standard deviation, which determines it to about 2%.
constexpr int branchesPerTrial = 4'000;
constexpr int maxDrawAttempts = 100;

/// A branch's duration is its length over its lineage's rate, in units of the mean duration. Branches with undefined
/// rates get duration 0, so their rates are undefined in the replicates too.
Tree createTimeTree(const Tree& tree, const RelativeRates& rates) {
  Tree dated{.parents = tree.parents, .lengths = std::vector<double>(tree.size())};
  double mean = 0;
  for (int node = rates.root + 1; node < tree.size(); ++node) {
    if (!std::isnan(rates.logRates[node])) dated.lengths[node] = tree.lengths[node] * std::exp(-rates.logRates[node]);
    mean += dated.lengths[node] / (tree.size() - 1);
  }
  for (double& length : dated.lengths) length /= mean;
  return dated;
}

/// The absolute difference between the log rates of `node` and its parent. NaN where the rate is undefined.
double computeContrast(const Tree& tree, const RelativeRates& rates, int node) {
  return std::abs(rates.logRates[node] - rates.logRates[tree.parents[node]]);
}

double sumContrasts(const Tree& tree, const RelativeRates& rates) {
  double sum = 0;
  for (int node = 1; node < tree.size(); ++node) {
    if (const double contrast = computeContrast(tree, rates, node); contrast > 0) sum += contrast;
  }
  return sum;
}

/// A split's contrast, and what each source of variation adds to its variance, to first order.
struct Split {
  double contrast = 0;
  double rateVariance = 0;
  double noiseVariance = 0;
};

std::vector<Split> listSplits(const Tree& dated, const RelativeRates& rates) {
  const auto ages = computeNodeAges(dated);
  std::vector<Split> splits(dated.size());
  for (int node = dated.size() - 1; node > rates.root; --node) {
    if (std::isnan(rates.logRates[node])) continue;
    const double depth = dated.lengths[node] + ages[node];
    const double own = dated.lengths[node] / depth;
    const double inherited = (1 - own) * (1 - own) / 4;
    Split& parent = splits[dated.parents[node]];
    parent.contrast = computeContrast(dated, rates, node);
    parent.rateVariance += own * own + inherited * splits[node].rateVariance;
    parent.noiseVariance += own / depth + inherited * splits[node].noiseVariance;
  }
  std::erase_if(splits, [](const Split& split) { return !(split.rateVariance > 0); });
  return splits;
}

/// The share of a mean branch's variance that is sampling noise, one standard error below and above its estimate.
/// Noise falls with a branch's length and variation in rate does not, which makes both identifiable. The contrasts are
/// taken as Laplace, since branches near 0 give outliers.
std::array<double, 2> estimateNoiseShareRange(const std::vector<Split>& splits) {
  constexpr int steps = 24;
  const auto getShare = [](int step) { return std::pow(static_cast<double>(step) / steps, 3); };
  std::array<double, steps + 1> losses{};
  for (int step = 0; step <= steps; ++step) {
    const double share = getShare(step);
    double scale = 0;
    for (const auto& [contrast, rateVariance, noiseVariance] : splits) {
      const double sd = std::sqrt((1 - share) * rateVariance + share * noiseVariance);
      scale += contrast / sd;
      losses[step] += std::log(sd);
    }
    losses[step] += static_cast<double>(splits.size()) * std::log(scale);
  }
  const double threshold = std::ranges::min(losses) + 0.5;
  int low = 0;
  int high = steps;
  while (losses[low] > threshold) ++low;
  while (losses[high] > threshold) --high;
  return {getShare(low), getShare(high)};
}

std::vector<double> computeBranchSds(const NullModel& model) {
  std::vector<double> sds = model.timeTree.lengths;
  for (double& entry : sds)
    entry = entry > 0 ? std::sqrt(model.sd * model.sd + std::log1p(model.noise * model.noise / entry)) : 0;
  return sds;
}

Tree drawTree(Tree tree, const std::vector<double>& sds, Random& random) {
  for (int node = 1; node < tree.size(); ++node) tree.lengths[node] *= drawUnitMeanLognormal(sds[node], random);
  return tree;
}

[[noreturn]] void failUndefined() {
  fail(code::unsuitableTree, "The tree has too few distinct rates for a Monte Carlo P-value. Omit `replicates`.");
}

/// The observed logit is defined, so draws whose logit is not are drawn again.
double drawLogit(const Tree& dated, const std::vector<double>& sds, Random& random) {
  for (int draw = 0; draw < maxDrawAttempts; ++draw) {
    const Tree tree = drawTree(dated, sds, random);
    if (const auto features = computeRateFeatures(tree, computeRelativeRates(tree)))
      return computePublishedLogit(*features);
  }
  failUndefined();
}

/// The mean of `draw` over a few trees. Every trial has the same stream, and so is a smooth function of the model.
double computeTrialMean(const NullModel& model, double (*draw)(const Tree&, const std::vector<double>&, Random&)) {
  const int trees = 1 + branchesPerTrial / model.timeTree.size();
  const auto sds = computeBranchSds(model);
  Random random(0, std::uint64_t{1} << 41);
  double sum = 0;
  for (int tree = 0; tree < trees; ++tree) sum += draw(model.timeTree, sds, random);
  return sum / trees;
}

double drawContrast(const Tree& dated, const std::vector<double>& sds, Random& random) {
  const Tree tree = drawTree(dated, sds, random);
  return sumContrasts(tree, computeRelativeRates(tree));
}

NullModel matchTotalContrast(NullModel model, double noiseShare, double contrast) {
  const auto setTotalSd = [&](double totalSd) {
    model.sd = totalSd * std::sqrt(1 - noiseShare);
    model.noise = totalSd * std::sqrt(noiseShare);
  };
  const auto computeExcess = [&](double totalSd) {
    if (totalSd == 0) return -contrast;
    setTotalSd(totalSd);
    return computeTrialMean(model, drawContrast) - contrast;
  };
  setTotalSd(computeExcess(maxTotalSd) <= 0 ? maxTotalSd : findRoot(computeExcess, 0, maxTotalSd, 1e-4));
  return model;
}

}  // namespace

NullModel fitNullModel(const Tree& tree, const RelativeRates& rates) {
  const auto features = computeRateFeatures(tree, rates);
  if (!features) failUndefined();
  const NullModel dated{.timeTree = createTimeTree(tree, rates), .observedLogit = computePublishedLogit(*features)};
  const double contrast = sumContrasts(tree, rates);
  const auto [minShare, maxShare] = estimateNoiseShareRange(listSplits(dated.timeTree, rates));
  NullModel lowNoise = matchTotalContrast(dated, minShare, contrast);
  if (maxShare == minShare) return lowNoise;
  // Taking the estimate as the truth rejects too often, so the end that is harder to reject is used.
  NullModel highNoise = matchTotalContrast(dated, maxShare, contrast);
  return computeTrialMean(highNoise, drawLogit) > computeTrialMean(lowNoise, drawLogit) ? highNoise : lowNoise;
}

Series simulateLogits(const NullRequest& request) {
  const auto& [seed, first, count] = request.replicates;
  const auto sds = computeBranchSds(request.model);
  Series logits(count);
  for (int index = 0; index < count; ++index) {
    Random random(seed, first + index);
    logits[index] = drawLogit(request.model.timeTree, sds, random);
  }
  return logits;
}

}  // namespace cladence
