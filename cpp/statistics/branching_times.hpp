#pragma once

#include "numeric/series.hpp"
#include "tree/tree.hpp"

namespace cladence {

/// The ages of a dated tree's splits, oldest first.
Series branchingTimes(const Tree& tree);

}  // namespace cladence
