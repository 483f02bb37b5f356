#pragma once

#include <span>
#include <vector>

#include "numeric/compression.hpp"
#include "tree/splits.hpp"
#include "tree/tree.hpp"

namespace cladence {

/// Branches as the waiting-time models see them: joined through single-child nodes, with polytomies resolved.
struct Branches {
  /// Lengths, compressed at the finest level in octaves below `longest`. Those of the internal branches are above 0.
  std::vector<Weighted> pendant;
  std::vector<Weighted> internal;
  /// The number of internal branches of length 0, each taken as a split within `shortest`.
  double instant = 0;
  double shortest = 0;
  double longest = 0;
  double total = 0;
  /// The number of internal branches, and of all branches.
  double splits = 0;
  double count = 0;

  /// The maximum-likelihood rate of an exponential waiting time.
  double getMeanRate() const { return splits / total; }
};

/// Compresses the lengths of pendant and internal branches. Fails where all are 0.
Branches compressBranches(std::span<const double> pendantLengths, std::vector<double> internalLengths);

/// Calls `visit(node, length)` for the branch that ends at each tip or split below the crown, and with length 0 for
/// each further split that a polytomy stands for.
template <class Visit>
void forEachBranch(const Tree& tree, Visit visit) {
  const auto childCounts = countChildrenByNode(tree);
  const int crown = findCrown(tree);
  double length = 0;
  for (int node = crown; node < tree.size(); ++node) {
    if (node > crown) length += tree.lengths[node];
    if (childCounts[node] == 1) continue;
    if (node > crown) visit(node, length);
    for (int extra = 2; extra < childCounts[node]; ++extra) visit(node, 0.0);
    length = 0;
  }
}

/// Calls `visit(length, isPendant)` for the same branches. A sampled ancestor lies on a branch, and does not end it.
template <class Visit>
void forEachBranchLength(const Tree& tree, Visit visit) {
  const auto pruned = dropSampledAncestors(tree);
  const Tree& source = pruned ? *pruned : tree;
  forEachBranch(source, [&](int node, double length) { visit(length, source.isTip(node)); });
}

}  // namespace cladence
