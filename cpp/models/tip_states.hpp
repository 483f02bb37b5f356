#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/observation_scheme.hpp"
#include "support/error.hpp"
#include "tree/tree.hpp"

// A space and an underscore in a label match each other, and an exact match takes precedence.
namespace cladence {

/// Returns the state of each tip, in pre-order; `unknownState` for a tip that `traits` does not list.
std::vector<int> matchTipStates(const Tree& tree, const TraitTable& traits);

/// Throws the error for a table that gives a state to no tip of `trees`.
[[noreturn]] void failForUnmatchedTraits(std::span<const Tree> trees, const TraitTable& traits);

/// Warns of tips with no entry, of labels that match no tip, and of states that no tip has.
std::vector<Warning> checkTraitTable(std::span<const Tree> trees, const TraitTable& traits,
                                     std::span<const std::string> stateNames);

}  // namespace cladence
