#pragma once

#include "numeric/series.hpp"
#include "tree/tree.hpp"

namespace cladence {

/// The number of lineages just after each split and each extinction, from the crown on, and then at the present.
struct LineagesThroughTime {
  Series ages;
  Series lineages;
};

/// The deepest tip marks the present, and tips that end before it by more than rounding are extinct. A sampled
/// ancestor is neither a split nor an extinction.
LineagesThroughTime lineagesThroughTime(const Tree& tree);

}  // namespace cladence
