#pragma once

#include <optional>

#include "tree/tree.hpp"

// Both indices take the root as written, skip single-child nodes, and count the splits that `removeSpuriousSplits`
// leaves.
namespace cladence {

/// The sum over splits of the difference in tips between the two sides. Undefined with a polytomy.
std::optional<double> computeCollessIndex(const Tree& tree);

/// The sum over tips of the number of branching nodes above them.
double computeSackinIndex(const Tree& tree);

}  // namespace cladence
