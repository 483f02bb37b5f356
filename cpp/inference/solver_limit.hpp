#pragma once

#include "inference/search.hpp"

namespace cladence {

/// Whether a small step from `values` exceeds the step limit of the likelihood's solver. A search that ends there has
/// not shown that the likelihood is lower beyond.
bool isAtSolverLimit(Search& search, const Values& values);

}  // namespace cladence
