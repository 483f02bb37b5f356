#include "statistics/lineages.hpp"

#include <algorithm>

#include "numeric/sorting.hpp"
#include "tree/ages.hpp"
#include "tree/checks.hpp"
#include "tree/splits.hpp"

namespace cladence {
namespace {

struct EventAges {
  std::vector<double> splits;
  std::vector<double> extinctions;
};

EventAges listEventAges(const Tree& tree) {
  if (isUltrametric(tree)) return {listSplitAges(tree, computeNodeAges(tree)), {}};
  auto ages = computeCrownDepths(tree);
  const double height = std::ranges::max(ages);
  const auto isExtant = findExtantTips(tree);
  EventAges events;
  for (int node = 0; node < tree.size(); ++node) {
    ages[node] = height - ages[node];
    if (tree.isTip(node) && !isExtant[node]) events.extinctions.push_back(ages[node]);
  }
  events.splits = listSplitAges(tree, ages);
  return events;
}

}  // namespace

LineagesThroughTime lineagesThroughTime(const Tree& tree) {
  requireLengths(tree, "`lineagesThroughTime`");
  requireRooted(tree, "`lineagesThroughTime`");
  const auto pruned = dropSampledAncestors(tree);
  auto [splits, extinctions] = listEventAges(pruned ? *pruned : tree);
  sortAscending(splits);
  sortAscending(extinctions);
  LineagesThroughTime curve;
  double lineages = 1;
  while (!splits.empty() || !extinctions.empty()) {
    const bool isSplit = extinctions.empty() || (!splits.empty() && splits.back() >= extinctions.back());
    auto& events = isSplit ? splits : extinctions;
    curve.ages.push_back(events.back());
    curve.lineages.push_back(lineages += isSplit ? 1 : -1);
    events.pop_back();
  }
  curve.ages.push_back(0);
  curve.lineages.push_back(lineages);
  return curve;
}

}  // namespace cladence
