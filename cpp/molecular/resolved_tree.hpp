#pragma once

#include <vector>

#include "tree/tree.hpp"

namespace cladence {

enum class ChildOrder {
  asWritten,
  /// Fixed by the subtreeHashes and relative lengths of the clades, and so the same however the tree is written or
  /// scaled.
  canonical
};

struct ResolvedTree {
  /// Strictly binary, without text. The root is the crown, and has length 0.
  Tree tree;
  /// Maps each original node to the node of `tree` whose branch contains it.
  std::vector<int> nodeMap;
};

/// Joins the branches on either side of single-child nodes, and turns each polytomy into a caterpillar of zero
/// lengths. Requires lengths below the crown.
ResolvedTree resolveTree(const Tree& tree, ChildOrder order);

}  // namespace cladence
