#include "models/lineages/tip_rates.hpp"

#include <vector>

#include "tree/checks.hpp"

namespace cladence::lineages {

TipRates computeTipRates(const Tree& tree) {
  requireTips(tree, 2, "DR");
  requireUltrametric(tree, "DR");
  const std::vector<int> childCounts = countChildrenByNode(tree);
  std::vector<double> equalSplits(tree.size());
  TipRates rates;
  for (int node = findCrown(tree) + 1; node < tree.size(); ++node) {
    const int parent = tree.parents[node];
    equalSplits[node] = tree.lengths[node] + equalSplits[parent] / (childCounts[parent] > 1 ? 2 : 1);
    if (tree.isTip(node)) rates.dr.push_back(1 / equalSplits[node]);
  }
  return rates;
}

}  // namespace cladence::lineages
