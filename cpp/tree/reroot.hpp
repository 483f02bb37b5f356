#pragma once

#include <span>
#include <string>

#include "tree/tree.hpp"
#include "tree/tree_builder.hpp"

// Support values and annotations follow their branch. A clade that the new root divides loses its name.
namespace cladence {

/// Roots halfway along the branch between the named tips and the rest, unless the root is on that branch already.
/// Where only a polytomy separates them, that branch has length 0.
EditedTree rootOnOutgroup(const Tree& tree, std::span<const std::string> outgroup);

/// Roots on the outgroup and drops it.
EditedTree dropOutgroup(const Tree& tree, std::span<const std::string> outgroup);

/// `dropOutgroup` without the node map.
Tree extractIngroup(const Tree& tree, std::span<const std::string> outgroup);

/// Roots halfway between the two tips that are farthest apart.
EditedTree rootAtMidpoint(const Tree& tree);

/// Joins the two branches of a root that has two, so that it has three or more.
EditedTree unroot(const Tree& tree);

}  // namespace cladence
