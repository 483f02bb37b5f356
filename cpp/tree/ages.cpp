#include "tree/ages.hpp"

#include <algorithm>

#include "numeric/constants.hpp"

namespace cladence {

std::vector<double> computeCrownDepths(const Tree& tree) {
  std::vector<double> depths(tree.size());
  for (int node = findCrown(tree) + 1; node < tree.size(); ++node) {
    depths[node] = depths[tree.parents[node]] + tree.lengths[node];
  }
  return depths;
}

DepthRange computeTipDepthRange(const Tree& tree) {
  const auto depths = computeCrownDepths(tree);
  DepthRange range{infinity, -infinity};
  for (const int tip : listTips(tree)) {
    range = {std::min(range.minimum, depths[tip]), std::max(range.maximum, depths[tip])};
  }
  return range;
}

std::vector<bool> findExtantTips(const Tree& tree) {
  const auto& errors = tree.roundingErrors;
  const auto getError = [&](int node) { return errors.empty() ? 0 : errors[node]; };
  const int crown = findCrown(tree);
  // The least age of each node that the lengths permit, given that no tip is in the future.
  std::vector<double> minimumAges(tree.size());
  for (int node = tree.size() - 1; node > crown; --node) {
    double& parentAge = minimumAges[tree.parents[node]];
    parentAge = std::max(parentAge, minimumAges[node] + tree.lengths[node] - getError(node));
  }
  double tolerance = ultrametricTolerance * minimumAges[crown];
  // With coarse rounding, any further tolerance would accept sister tips that differ by a whole last digit.
  if (!errors.empty() && std::ranges::max(errors) > tolerance) tolerance = 0;
  std::vector<bool> isExtant(tree.size());
  isExtant[crown] = tree.isTip(crown);
  for (int node = crown + 1; node < tree.size(); ++node) {
    const double inheritedAge = minimumAges[tree.parents[node]] - tree.lengths[node] - getError(node);
    minimumAges[node] = std::max(minimumAges[node], inheritedAge);
    isExtant[node] = tree.isTip(node) && minimumAges[node] <= tolerance;
  }
  return isExtant;
}

bool isUltrametric(const Tree& tree) {
  std::vector<double> depths(tree.size());
  double minimum = infinity;
  double maximum = 0;
  for (int node = findCrown(tree) + 1; node < tree.size(); ++node) {
    if (!(tree.lengths[node] >= 0)) return false;
    const double depth = depths[node] = depths[tree.parents[node]] + tree.lengths[node];
    minimum = std::min(minimum, tree.isTip(node) ? depth : infinity);
    maximum = std::max(maximum, depth);
  }
  if (maximum - minimum <= ultrametricTolerance * maximum) return true;
  return !tree.roundingErrors.empty() && std::ranges::count(findExtantTips(tree), true) == tree.tipCount();
}

std::vector<double> computeNodeAges(const Tree& tree) {
  // Each entry holds the sum of distances until its node is visited, which halves the memory for a large tree.
  std::vector<double> ages(tree.size());
  std::vector<int> tipCounts(tree.size());
  for (int node = tree.size() - 1; node >= 0; --node) {
    const int tipCount = std::max(tipCounts[node], 1);
    if (node > 0) {
      ages[tree.parents[node]] += ages[node] + tipCount * tree.lengths[node];
      tipCounts[tree.parents[node]] += tipCount;
    }
    ages[node] = std::max(0.0, ages[node] / tipCount);
  }
  for (int node = tree.size() - 1; node > 0; --node) {
    if (ages[tree.parents[node]] < ages[node]) [[unlikely]]
      ages[tree.parents[node]] = ages[node];
  }
  return ages;
}

std::vector<double> listSplitAges(const Tree& tree, const std::vector<double>& ages) {
  std::vector<double> splits(tree.tipCount());
  int count = 0;
  for (int node = 1; node < tree.size(); ++node) {
    splits[count] = ages[tree.parents[node]];
    count += !tree.isFirstChild(node);
  }
  splits.pop_back();
  if (count > 0) std::iter_swap(splits.begin(), std::ranges::find(splits, ages[findCrown(tree)]));
  return splits;
}

}  // namespace cladence
