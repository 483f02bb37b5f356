#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tree/tree.hpp"

// A space and an underscore match each other, and an exact match takes precedence. A name that matches no node
// raises unknown-tip with the nearest names, and one that matches several raises invalid-option.
namespace cladence {

/// The tip of each name.
std::vector<int> findTips(const Tree& tree, std::span<const std::string> names);

/// For each node, how many of the named tips lie in its clade.
std::vector<int> countNamedTipsByNode(const Tree& tree, std::span<const std::string> names);

/// A sentence that gives the three tip labels nearest to `name`.
std::string suggestTipNames(const Tree& tree, std::string_view name);

/// A label that several tips have; empty if there is none.
std::string_view findDuplicateTip(const Tree& tree);

/// The internal node or tip with this label.
int findLabel(const Tree& tree, const std::string& label);

}  // namespace cladence
