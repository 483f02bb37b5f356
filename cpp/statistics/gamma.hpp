#pragma once

#include <optional>
#include <vector>

namespace cladence {

/// Pybus and Harvey's gamma, from the ages of the splits in any order. Needs two splits and a crown older than 0.
std::optional<double> computeGamma(std::vector<double> splitAges);

}  // namespace cladence
