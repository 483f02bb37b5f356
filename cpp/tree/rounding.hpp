#pragma once

#include "tree/tree.hpp"

namespace cladence {

/// Sets `tree.roundingErrors` if the lengths were evidently rounded to few decimals or few significant digits.
void inferRoundingErrors(Tree& tree);

}  // namespace cladence
