#pragma once

#include "numeric/series.hpp"
#include "tree/tree.hpp"

namespace cladence::lineages {

struct TipRates {
  /// In the order of the tips.
  Series dr;
};

/// DR is 1 / sum of length 2^-j over a tip's branches, from its own (j = 0) up to the crown.
TipRates computeTipRates(const Tree& tree);

}  // namespace cladence::lineages
