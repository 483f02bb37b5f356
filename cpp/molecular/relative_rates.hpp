#pragma once

#include <vector>

#include "tree/tree.hpp"

namespace cladence {

/// The lineage rates of Tamura, Tao and Kumar's relative rate framework.
struct RelativeRates {
  /// The node with rate 1: the root or, where one of its children has depth 0, the largest clade whose children
  /// both have positive depth.
  int root = 0;
  /// By node; NaN where undefined. The rates of a caterpillar tree can exceed the range of a double.
  std::vector<double> logRates;
};

/// Takes a strictly binary tree with lengths in substitutions.
RelativeRates computeRelativeRates(const Tree& tree);

}  // namespace cladence
