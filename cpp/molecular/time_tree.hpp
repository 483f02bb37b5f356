#pragma once

#include "tree/tree.hpp"

namespace cladence {

/// Whether the greatest tip depth is shared by more independent lineages than lengths in substitutions explain, as in a
/// time tree with extant and fossil tips. Requires lengths below the crown.
bool hasContemporaneousTips(const Tree& tree);

}  // namespace cladence
