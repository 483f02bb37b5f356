#include "inference/comparison/resolution.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <ranges>
#include <utility>

#include "inference/comparison/canonical_tree.hpp"
#include "models/rate_scales.hpp"
#include "numeric/random.hpp"
#include "numeric/samples.hpp"
#include "numeric/sorting.hpp"

namespace cladence {
namespace {

/// Under pure birth, this share of the node ages is below the lower quartile of the internal branches: 1 - sqrt(3/4).
constexpr double youngShare = 0.134;
/// Lengths that differ by less than this share of the resolution are tied.
constexpr double tieTolerance = 1e-3;
constexpr int gibbsSweepCount = 12;

std::vector<double> listInternalLengths(const Observations& observations) {
  std::vector<double> lengths;
  for (const Tree& tree : observations.trees()) {
    forEachBranchLength(tree, [&](double length, bool isPendant) {
      if (!isPendant) lengths.push_back(std::max(length, 0.0));
    });
  }
  return sortFinite(std::move(lengths));
}

/// Rounded lengths that equal `resolution` stand for those up to halfway to the next length.
double includeTies(const std::vector<double>& sortedLengths, double resolution) {
  const auto tied = std::ranges::lower_bound(sortedLengths, resolution * (1 - tieTolerance));
  const auto next = std::ranges::upper_bound(sortedLengths, resolution * (1 + tieTolerance));
  if (tied == next) return resolution;
  return next == sortedLengths.end() ? resolution * (1 + tieTolerance) : std::midpoint(*std::prev(next), *next);
}

/// The quantile of the density proportional to exp(`slope` x) between `low` and `high`.
double computeTiltedQuantile(double low, double high, double slope, double probability) {
  const double tilt = std::clamp(slope * (high - low), -30.0, 30.0);
  const double share = std::abs(tilt) < 1e-9 ? probability : std::log1p(probability * std::expm1(tilt)) / tilt;
  return std::lerp(low, high, std::clamp(share, 0.0, 1.0));
}

/// The distribution of node ages under the constant rates that fit the trees.
struct ConstantRateAges {
  /// Speciation times the sampled fraction.
  double sampledSpeciation;
  double netRate;

  /// The quantile of the distribution between the nearby ages `low` and `high`.
  double computeQuantile(double low, double high, double probability) const {
    const double age = std::midpoint(low, high);
    const double growth = netRate * age;
    const double integral = std::abs(growth) < 1e-9 ? age : -std::expm1(-growth) / netRate;
    const double hazard = 1 / (std::exp(-growth) / sampledSpeciation + integral);
    return computeTiltedQuantile(low, high, netRate - 2 * hazard, probability);
  }
};

/// Evenly spaced probabilities in a pseudo-random order, which add less noise than independent ones.
std::vector<double> drawStratified(std::size_t count, Random& random) {
  std::vector<double> probabilities(count);
  for (std::size_t index = 0; index < count; ++index) {
    probabilities[index] = (static_cast<double>(index) + 0.5) / static_cast<double>(count);
    std::swap(probabilities[index], probabilities[random.below(static_cast<int>(index) + 1)]);
  }
  return probabilities;
}

/// Moves the ages below `resolution` to evenly spaced quantiles of `distribution`, keeping their order.
void spreadYoungAges(std::vector<double*> ages, double resolution, const ConstantRateAges& distribution) {
  std::erase_if(ages, [&](const double* age) { return *age >= resolution; });
  sortByKey(ages, [](const double* age) { return -*age; });
  for (std::size_t rank = 0; rank < ages.size(); ++rank) {
    const double probability = 1 - (static_cast<double>(rank) + 0.5) / static_cast<double>(ages.size());
    *ages[rank] = distribution.computeQuantile(0, resolution, probability);
  }
}

/// Gibbs sampling, under constant rates, of each node that is young or ends a short branch. Every age and every
/// internal length stays on its side of `resolution`.
void redrawAges(CanonicalTree& tree, double resolution, const ConstantRateAges& distribution, Random& random) {
  auto& splits = tree.splits;
  std::vector<bool> isShort(splits.size());
  std::vector<bool> isYoung(splits.size());
  std::vector<int> movable;
  for (int split = 1; split < std::ssize(splits); ++split) {
    isShort[split] = splits[splits[split].parent].age - splits[split].age < resolution;
    isYoung[split] = splits[split].age < resolution;
    if (isShort[split] || isYoung[split]) movable.push_back(split);
  }
  const auto redrawAge = [&](int split, double probability) {
    double low = isYoung[split] ? 0 : resolution;
    double high = isYoung[split] ? resolution : infinity;
    const auto narrowRange = [&](double from, double to) {
      low = std::max(low, from);
      high = std::min(high, to);
    };
    const double parentAge = splits[splits[split].parent].age;
    isShort[split] ? narrowRange(parentAge - resolution, parentAge) : narrowRange(0, parentAge - resolution);
    for (const int child : splits[split].children) {
      if (child < 0) continue;
      const double childAge = splits[child].age;
      isShort[child] ? narrowRange(childAge, childAge + resolution) : narrowRange(childAge + resolution, infinity);
    }
    if (low < high) splits[split].age = distribution.computeQuantile(low, high, probability);
  };
  // From the tips up, which opens a polytomy in one sweep. The last runs down, so that it draws the lengths themselves.
  for (int sweep = 0; sweep < gibbsSweepCount; ++sweep) {
    for (const int split : std::views::reverse(movable)) redrawAge(split, random.uniform());
  }
  const auto probabilities = drawStratified(movable.size(), random);
  for (std::size_t index = 0; index < movable.size(); ++index) redrawAge(movable[index], probabilities[index]);
}

void setLengthsFromAges(CanonicalTree& tree) {
  for (auto& split : tree.splits) {
    if (split.parent >= 0) split.length = std::max(tree.splits[split.parent].age - split.age, 0.0);
    split.tipLengths.fill(split.age);
  }
}

/// For trees that are not dated, where each branch is free of the others.
void redrawLengths(CanonicalTree& tree, double resolution, double meanLength, Random& random) {
  std::vector<double*> lengths;
  for (auto& split : tree.splits) {
    if (split.parent >= 0 && split.length < resolution) lengths.push_back(&split.length);
  }
  const auto probabilities = drawStratified(lengths.size(), random);
  for (std::size_t index = 0; index < lengths.size(); ++index) {
    *lengths[index] = computeTiltedQuantile(0, resolution, -1 / meanLength, probabilities[index]);
  }
}

}  // namespace

double chooseResolution(const Observations& observations) {
  std::vector<double> lengths = listInternalLengths(observations);
  double share = 0.25;
  if (observations.trees().empty()) {
    for (const DatedTree& tree : observations.getDatedTrees("`compareModels`")) lengths.append_range(tree.ages);
    lengths = sortFinite(std::move(lengths));
    share = youngShare;
  }
  // A length of 0 may come out as a rounding error.
  const auto positive = std::ranges::upper_bound(lengths, lengths.empty() ? 0 : 1e-9 * lengths.back());
  if (positive == lengths.end()) return 0;
  return std::max(computeQuantile(lengths, share), *positive / 2);
}

Observations respread(FitCache& cache, double resolution) {
  const Observations& observations = cache.observations();
  const auto lengths = listInternalLengths(observations);
  resolution = includeTies(lengths, resolution);
  std::optional<ConstantRateAges> distribution;
  if (observations.isDated()) {
    const Values& rates = cache.getMaxima({.model = "birth-death"}).front();
    distribution = {rates[0] * observations.countTips() / observations.countSpecies(), rates[0] - rates[1]};
  }

  Data data{.independent = true};
  std::vector<std::optional<CanonicalTree>> trees;
  std::vector<double*> ages;
  for (const Tree& source : observations.trees()) {
    auto& tree = trees.emplace_back();
    if (observations.tipCounts()[trees.size() - 1] < 3) continue;
    tree.emplace(dropSampledAncestors(source).value_or(source));
    Random random(0, trees.size());
    if (!distribution) {
      redrawLengths(*tree, resolution, computeMean(lengths), random);
      continue;
    }
    redrawAges(*tree, resolution, *distribution, random);
    // In a tree younger than the resolution, an age might pass the crown's.
    if (tree->splits.front().age < resolution) continue;
    for (auto& split : tree->splits) ages.push_back(&split.age);
  }
  if (observations.trees().empty()) {
    for (const DatedTree& tree : observations.getDatedTrees("`compareModels`")) {
      auto& times = data.branchingTimes.emplace_back(tree.ages);
      if (tree.founders == 2) times.push_back(tree.origin);
      if (tree.origin < resolution) continue;
      for (double& age : times) ages.push_back(&age);
    }
  }
  if (distribution) spreadYoungAges(std::move(ages), resolution, *distribution);
  for (std::size_t index = 0; index < trees.size(); ++index) {
    if (trees[index] && distribution) setLengthsFromAges(*trees[index]);
    data.trees.push_back(trees[index] ? trees[index]->build() : observations.trees()[index]);
  }
  return {std::move(data), observations.scheme()};
}

}  // namespace cladence
