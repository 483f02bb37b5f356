#pragma once

#include <optional>

#include "tree/tree.hpp"

// Programs that write only binary trees encode polytomies and sampled ancestors with branches of length 0. These
// functions decode them, and return nothing where there are none. They leave a simulated tree as it is: its zero
// lengths are underflows between real splits.
namespace cladence {

/// Drops each tip that has length 0 and is older than a descendant of its parent: an ancestor, and not a split. Tip
/// lengths that are all 0 are placeholders, and mark no ancestors.
std::optional<Tree> dropSampledAncestors(const Tree& tree);

/// The topology that statistics of shape describe: without sampled ancestors, and with every internal branch of length
/// 0 collapsed into a polytomy. Lengths that are all 0 are placeholders, and collapse nothing.
std::optional<Tree> removeSpuriousSplits(const Tree& tree);

}  // namespace cladence
