#include "molecular/rate_contrasts.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

namespace cladence {
namespace {

using namespace component;

/// With more splits than this, the error of the relative ages dominates the error of ν.
constexpr int maxSplitCount = 4096;
/// A depth below this share of its sister's counts as 0.
constexpr double minDepthRatio = 0.01;
/// Stands for the log ratio to a depth of 0. Its square is unbiased for Poisson counts of 1 and 0.
constexpr double zeroDepthContrast = 2;
/// Below this share of the mean branch length, a depth may consist of placeholders for 0, such as 1e-6.
constexpr double minRelativeDepth = 0.02;

/// The weighted mean distance from a node to its tips, and the coefficients of the variance of its logarithm. The
/// autocorrelated coefficient is in units of the node's age, and the sampling coefficient in units of 1 / `depth`.
struct Lineage {
  double depth = 0;
  VarianceComponents coefficients{};
};

/// Extends `lineage` to the parent. A branch has the mean of the rates at its ends, as in Kishino et al. (2001).
Lineage addBranch(const Lineage& lineage, double length) {
  const double depth = lineage.depth + length;
  const double subtreeShare = depth > 0 ? lineage.depth / depth : 0;
  const double branchShare = 1 - subtreeShare;
  const double squaredShare = subtreeShare * subtreeShare;
  return {depth,
          {branchShare * (1 - branchShare / 2) * (1 - branchShare / 2) +
               squaredShare * subtreeShare * lineage.coefficients[autocorrelated],
           branchShare * branchShare + squaredShare * lineage.coefficients[independent],
           branchShare + subtreeShare * lineage.coefficients[sampling]}};
}

/// Inverse-variance weights make the mean uncorrelated with the contrast under autocorrelated rates.
Lineage mergeLineages(const Lineage& first, const Lineage& second) {
  const double firstWeight =
      second.coefficients[autocorrelated] / (first.coefficients[autocorrelated] + second.coefficients[autocorrelated]);
  const double secondWeight = 1 - firstWeight;
  Lineage merged{.depth = firstWeight * first.depth + secondWeight * second.depth};
  for (int index = 0; index < count; ++index) {
    merged.coefficients[index] = firstWeight * firstWeight * first.coefficients[index] +
                                 secondWeight * secondWeight * second.coefficients[index];
  }
  return merged;
}

RateContrast computeContrast(const Lineage& first, const Lineage& second) {
  const double sum = first.depth + second.depth;
  const auto [shallower, deeper] = std::minmax(first.depth, second.depth);
  const double logRatio = shallower > minDepthRatio * deeper ? std::log(deeper / shallower) : zeroDepthContrast;
  RateContrast contrast{.square = logRatio * logRatio};
  std::ranges::transform(first.coefficients, second.coefficients, contrast.coefficients.begin(), std::plus());
  contrast.coefficients[sampling] *= 2 / sum;
  return contrast;
}

/// Calls `visit(parent, first, second)` at each split, children before parents, and returns the root's lineage.
/// `depths` receives the depth of each node.
template <class Visit>
Lineage visitSplits(const Tree& tree, std::vector<double>& depths, Visit visit) {
  // The nodes that have some, but not all, of their children merged.
  std::vector<std::pair<int, Lineage>> stack;
  for (int node = tree.size() - 1; node > 0; --node) {
    Lineage lineage;
    if (!stack.empty() && stack.back().first == node) {
      lineage = stack.back().second;
      stack.pop_back();
    }
    depths[node] = lineage.depth;
    lineage = addBranch(lineage, tree.lengths[node]);
    const int parent = tree.parents[node];
    if (stack.empty() || stack.back().first != parent) {
      stack.emplace_back(parent, lineage);
    } else {
      visit(parent, stack.back().second, lineage);
      stack.back().second = mergeLineages(stack.back().second, lineage);
    }
  }
  return stack.back().second;
}

}  // namespace

RateContrasts computeRateContrasts(const Tree& tree) {
  const double minDepth = minRelativeDepth * std::reduce(tree.lengths.begin() + 1, tree.lengths.end()) / tree.size();
  std::vector<RateContrast> splits;
  std::vector<int> splitNodes;
  splits.reserve(tree.size() / 2);
  splitNodes.reserve(tree.size() / 2);
  std::vector<double> ages(tree.size());
  const Lineage root = visitSplits(tree, ages, [&](int node, const Lineage& first, const Lineage& second) {
    if (first.depth + second.depth <= 2 * minDepth) return;
    splits.push_back(computeContrast(first, second));
    splitNodes.push_back(node);
  });

  // Replaces each depth by the relative age.
  ages[0] = 1;
  for (int node = 1; node < tree.size(); ++node) {
    if (ages[node] > 0) ages[node] = ages[tree.parents[node]] * (ages[node] / (ages[node] + tree.lengths[node]));
  }
  for (std::size_t index = 0; index < splits.size(); ++index) {
    splits[index].coefficients[autocorrelated] *= ages[splitNodes[index]];
    splits[index].coefficients[sampling] *= root.depth;
  }
  if (splits.size() <= maxSplitCount) return {std::move(splits), root.depth, root.coefficients};

  std::vector<int> order(splits.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::nth_element(order, order.begin() + maxSplitCount, std::greater(),
                           [&](int index) { return std::pair(ages[splitNodes[index]], index); });
  std::vector<RateContrast> oldest(maxSplitCount);
  for (int index = 0; index < maxSplitCount; ++index) oldest[index] = splits[order[index]];
  return {std::move(oldest), root.depth, root.coefficients};
}

}  // namespace cladence
