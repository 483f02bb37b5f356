#include "statistics/summary.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/constants.hpp"
#include "statistics/balance.hpp"
#include "statistics/gamma.hpp"
#include "tree/ages.hpp"
#include "tree/checks.hpp"

namespace cladence {
namespace {

void addLengthStatistics(const Tree& tree, Summary& summary) {
  const int crown = findCrown(tree);
  const auto depths = computeCrownDepths(tree);
  double stem = 0;
  for (int node = 1; node <= crown; ++node) stem += std::isnan(tree.lengths[node]) ? 0 : tree.lengths[node];
  double total = stem;
  double maxDepth = tree.isTip(crown) ? 0 : -infinity;
  for (int node = crown + 1; node < tree.size(); ++node) {
    total += tree.lengths[node];
    if (tree.isTip(node)) maxDepth = std::max(maxDepth, depths[node]);
  }
  if (std::isnan(total)) return;
  summary.totalLength = total;
  summary.height = stem + maxDepth;
  summary.ultrametric = isUltrametric(tree);
  if (*summary.ultrametric) summary.gamma = computeGamma(listSplitAges(tree, computeNodeAges(tree)));
}

}  // namespace

Summary summarize(const Tree& tree) {
  Summary summary{.binary = true, .rooted = isRooted(tree)};
  for (const int children : countChildrenByNode(tree)) {
    ++(children == 0 ? summary.tips : summary.internalNodes);
    summary.polytomies += children > 2;
    summary.binary &= children == 0 || children == 2;
  }
  addLengthStatistics(tree, summary);
  if (summary.rooted) {
    summary.colless = computeCollessIndex(tree);
    summary.sackin = computeSackinIndex(tree);
  }
  return summary;
}

}  // namespace cladence
