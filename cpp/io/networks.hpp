#pragma once

#include <string_view>

#include "io/newick.hpp"

// Extended Newick writes a network as a tree in which each hybrid node appears once for each parent, under one tag.
namespace cladence {

/// The tag that ends `label`, such as #H1, #LGT2, #R3 or #4; empty if there is none.
std::string_view findHybridTag(std::string_view label);

/// Raises unsupported-format if the unquoted labels of `parsed` mark a hybrid node. With `hasExtraFields`, which says
/// that a second colon stopped the parser, one tag is enough.
void rejectNetwork(const Tokenizer& tokens, const ParsedTree& parsed, bool hasExtraFields);

}  // namespace cladence
