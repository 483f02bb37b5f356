#include "molecular/time_tree.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "numeric/sorting.hpp"
#include "tree/ages.hpp"

namespace cladence {
namespace {

struct Criterion {
  /// The largest difference between equal depths, as a share of the height.
  double tolerance;
  int minLineages;
};

/// In order of tolerance. Rounded lengths need a wide tolerance, at which more lineages agree by chance.
constexpr std::array<Criterion, 4> criteria{{{1e-7, 4}, {1e-5, 4}, {5e-4, 7}, {4e-3, 10}}};
/// Tips below a split that is younger than this multiple of the tolerance have equal depths under any rates.
constexpr double minSplitAgeInTolerances = 50;
/// How many more lineages the greatest depth must have than any other depth has tips.
constexpr int minExcessLineages = 3;
/// With this many lineages and this share of the tips at the present, a fossil horizon may hold more tips than it.
constexpr int decisiveLineages = 10;
constexpr double decisiveTipShare = 0.1;

/// Counts the lineages at depth `splitDepth` that have a descendant at `tipDepth` or deeper.
int countSurvivingLineages(const Tree& tree, std::span<const double> depths, double splitDepth, double tipDepth) {
  std::vector<bool> survives(tree.size());
  int lineageCount = 0;
  for (int node = tree.size() - 1; node > 0; --node) {
    if (!survives[node] && depths[node] < tipDepth) continue;
    const int parent = tree.parents[node];
    survives[parent] = true;
    lineageCount += depths[parent] <= splitDepth && depths[node] > splitDepth;
  }
  return lineageCount;
}

/// Returns the largest number of `sorted` values in any interval of the given `width`.
int countDensestWindow(std::span<const double> sorted, double width) {
  int largest = 0;
  for (int begin = 0, end = 0; end < std::ssize(sorted); ++end) {
    while (sorted[end] - sorted[begin] > width) ++begin;
    largest = std::max(largest, end - begin + 1);
  }
  return largest;
}

}  // namespace

bool hasContemporaneousTips(const Tree& tree) {
  const auto depths = computeCrownDepths(tree);
  const double height = std::ranges::max(depths);
  const auto isNearHeight = [&](double depth) { return depth >= height * (1 - criteria.back().tolerance); };
  if (std::ranges::count_if(depths, isNearHeight) < criteria.front().minLineages) return false;

  return std::ranges::any_of(criteria, [&](const Criterion& criterion) {
    const double width = criterion.tolerance * height;
    const int lineageCount =
        countSurvivingLineages(tree, depths, height - minSplitAgeInTolerances * width, height - width);
    if (lineageCount < criterion.minLineages) return false;
    // Discrete lengths give ties at every depth, but the greatest depth is then in the tail, not at the mode.
    std::vector<double> shallowerDepths;
    for (int node = 0; node < tree.size(); ++node) {
      if (tree.isTip(node) && depths[node] < height - width) shallowerDepths.push_back(depths[node]);
    }
    if (lineageCount >= decisiveLineages && lineageCount >= decisiveTipShare * tree.tipCount()) return true;
    sortAscending(shallowerDepths);
    return lineageCount >= countDensestWindow(shallowerDepths, width) + minExcessLineages;
  });
}

}  // namespace cladence
