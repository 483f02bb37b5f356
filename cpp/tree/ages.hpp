#pragma once

#include <vector>

#include "tree/tree.hpp"

namespace cladence {

/// Tip depths within this fraction of the height are equal.
inline constexpr double ultrametricTolerance = 1e-3;

/// Each node's distance from the crown. Nodes above the crown get 0.
std::vector<double> computeCrownDepths(const Tree& tree);

struct DepthRange {
  double minimum;
  double maximum;
};

/// The range of the tips' distances from the crown. Needs lengths below the crown.
DepthRange computeTipDepthRange(const Tree& tree);

/// By node: whether it is a tip at the greatest depth, within `ultrametricTolerance` and `tree.roundingErrors`. Needs
/// lengths below the crown.
std::vector<bool> findExtantTips(const Tree& tree);

/// Whether all tips are extant. False too where a length below the crown is missing or negative.
bool isUltrametric(const Tree& tree);

/// Each node's mean distance to the tips below it, and never less than a child's. Needs lengths below the crown.
std::vector<double> computeNodeAges(const Tree& tree);

/// The age of every split, the crown's first and the rest unordered. A node with k children is k - 1 splits.
std::vector<double> listSplitAges(const Tree& tree, const std::vector<double>& ages);

}  // namespace cladence
