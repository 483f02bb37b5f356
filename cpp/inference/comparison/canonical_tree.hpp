#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tree/tree.hpp"

namespace cladence {

/// The splits of a tree from its crown down, resolved into pairs, in an order that does not depend on how the tree
/// was written. A parent comes before its children.
struct CanonicalTree {
  struct Split {
    /// The index of the split above it, or -1 at the crown.
    int parent = -1;
    /// The length of the branch above it.
    double length = 0;
    /// The mean distance to the tips below it.
    double age = 0;
    /// Each child's index among the splits, or -1 for a tip.
    std::array<int, 2> children{-1, -1};
    /// For a child that is a tip, the length of its branch.
    std::array<double, 2> tipLengths{};
  };

  std::vector<Split> splits;

  /// Resolves each polytomy by branches of length 0, in a pseudo-random order. `tree` needs two tips, and its lengths.
  explicit CanonicalTree(const Tree& tree);

  /// Returns the unlabelled tree with these lengths.
  Tree build() const;
};

}  // namespace cladence
