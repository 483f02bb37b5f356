#include "molecular/relative_ages.hpp"

#include <algorithm>
#include <cmath>

#include "molecular/branch_rates.hpp"
#include "numeric/sorting.hpp"

namespace cladence {
namespace {

/// Tree programs write a small constant for 0. Such values lie below this share of the mean of the longer branches,
/// and below a gap in the sorted lengths. The gap must be wider if the shortest length occurs only once.
constexpr double maxPlaceholderShare = 1e-3;
constexpr double minGapIfRepeated = 20;
constexpr double minGapIfUnique = 200;

/// Returns the shortest length that is neither 0 nor a placeholder for it.
double findShortestResolvedLength(const Tree& tree) {
  std::vector<double> sorted(tree.lengths.begin() + 1, tree.lengths.end());
  sortAscending(sorted);
  const double minGap = sorted[0] == 0 || sorted[1] < 1.01 * sorted[0] ? minGapIfRepeated : minGapIfUnique;
  double sum = 0;
  for (auto index = std::ssize(sorted) - 1; index > 0; --index) {
    sum += sorted[index];
    const double shorter = sorted[index - 1];
    const auto longerCount = static_cast<double>(std::ssize(sorted) - index);
    if (shorter * minGap < sorted[index] && shorter < maxPlaceholderShare * sum / longerCount) return sorted[index];
  }
  return sorted[0];
}

/// Draws the expected length behind a Poisson count of substitutions of length `unit`, from the gamma distribution
/// with mean `length`, in Wilson and Hilferty's approximation. The shape is at least 1/2.
double drawExpectedLength(double length, double unit, Random& random) {
  const double variance = unit / (9 * std::max(length, unit / 2));
  const double cubeRoot = std::max(1 - variance + std::sqrt(variance) * random.normal(), 0.1);
  return length * cubeRoot * cubeRoot * cubeRoot;
}

}  // namespace

ZeroLengths replaceZeroLengths(Tree& tree, std::optional<double> sites) {
  const double shortest = findShortestResolvedLength(tree);
  ZeroLengths zeros{.replacement = (sites ? 1 / *sites : shortest) / 2};
  const double threshold = std::min(shortest, zeros.replacement);
  const auto isZero = [&](int node) { return tree.lengths[node] < threshold; };

  // By node, the most consecutive internal zeros on a path down from its branch, and then in its whole cluster.
  std::vector<int> runLengths(tree.size());
  for (int node = tree.size() - 1; node > 0; --node) {
    runLengths[node] = isZero(node) && !tree.isTip(node) ? runLengths[node] + 1 : 0;
    runLengths[tree.parents[node]] = std::max(runLengths[tree.parents[node]], runLengths[node]);
  }
  runLengths[0] = 0;
  for (int node = 1; node < tree.size(); ++node) {
    if (!isZero(node)) continue;
    if (!tree.isTip(node)) runLengths[node] = std::max(runLengths[node], runLengths[tree.parents[node]]);
    tree.lengths[node] = zeros.replacement / std::max(runLengths[node], 1);
    ++zeros.count;
  }
  return zeros;
}

RelativeDating::RelativeDating(const Tree& tree)
    : tree_(tree), childCounts_(countChildrenByNode(tree)), ages_(computeAges(tree.lengths)) {}

std::vector<double> RelativeDating::computeAges(std::span<const double> lengths) const {
  // Holds G until the second loop.
  std::vector<double> ages(tree_.size(), 1);
  for (int node = tree_.size() - 1; node > 0; --node) {
    if (childCounts_[node] == 0) ages[node] = 0;
    const int parent = tree_.parents[node];
    const double depth = ages[node] + lengths[node];
    ages[parent] *= childCounts_[parent] == 2 ? std::sqrt(depth) : std::pow(depth, 1.0 / childCounts_[parent]);
  }
  ages[0] = 1;
  for (int node = 1; node < tree_.size(); ++node) {
    ages[node] = ages[tree_.parents[node]] * (ages[node] / (ages[node] + lengths[node]));
  }
  return ages;
}

std::vector<double> RelativeDating::drawAges(const VarianceComponents& variances, double lengthUnit,
                                             Random& random) const {
  const double independentSd = std::sqrt(variances[component::independent]);
  const double substitutionLength = variances[component::sampling] * lengthUnit;
  std::vector<double> nodeRates(tree_.size(), 1);
  std::vector<double> lengths(tree_.size());
  for (int node = 1; node < tree_.size(); ++node) {
    const int parent = tree_.parents[node];
    const double diffusionSd = std::sqrt(variances[component::autocorrelated] * (ages_[parent] - ages_[node]));
    nodeRates[node] = nodeRates[parent] * drawUnitMeanLognormal(diffusionSd, random);
    const double rate = (nodeRates[parent] + nodeRates[node]) / 2 * drawUnitMeanLognormal(independentSd, random);
    lengths[node] = drawExpectedLength(tree_.lengths[node], substitutionLength, random) / rate;
  }
  return computeAges(lengths);
}

}  // namespace cladence
