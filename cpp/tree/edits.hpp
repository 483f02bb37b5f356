#pragma once

#include <span>
#include <string>
#include <vector>

#include "tree/tree.hpp"
#include "tree/tree_builder.hpp"

// An edit leaves a rooted tree rooted and an unrooted tree unrooted.
namespace cladence {

/// The most recent common ancestor of the named tips.
int findCommonAncestor(const Tree& tree, std::span<const std::string> tips);

/// The clade keeps its stem as the root's branch, and each node index falls by `node`. Linear in the clade's size.
Tree extractClade(const Tree& tree, int node);

/// Keeps the tips whose entry of `isKept`, by node, is true; there must be one. A split that is left with one child is
/// removed, and its branch is joined to the child's.
EditedTree keepTips(const Tree& tree, const std::vector<bool>& isKept);

EditedTree dropTips(const Tree& tree, std::span<const std::string> tips);

/// Keeps the tips at the present, and removes single-child nodes, which is how some programs write sampled ancestors.
EditedTree dropExtinctTips(const Tree& tree);

Tree rescale(Tree tree, double factor);

/// Puts the deepest tip at `height` from the crown.
Tree rescaleToHeight(Tree tree, double height);

/// Puts each node at its age by `computeNodeAges`, so that no length is negative and all tips are at the present.
/// Raises not-ultrametric if tip depths differ by more than `tolerance` times the height.
Tree makeUltrametric(Tree tree, double tolerance);

}  // namespace cladence
