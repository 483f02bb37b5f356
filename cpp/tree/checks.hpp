#pragma once

#include <span>
#include <string_view>

#include "support/error.hpp"
#include "support/text.hpp"
#include "tree/tree.hpp"

// The preconditions of analyses. `analysis` is the subject of the error message.
namespace cladence {

void requireTips(const Tree& tree, int minTipCount, std::string_view analysis);

/// Every branch below the crown has a length, and none is negative.
void requireLengths(const Tree& tree, std::string_view analysis);

/// An ultrametric tree and one marked [&R] are rooted. Any other is unrooted if it is marked [&U] or its root has three
/// or more children.
bool isRooted(const Tree& tree);
void requireRooted(const Tree& tree, std::string_view analysis);

/// Checks the lengths too.
void requireUltrametric(const Tree& tree, std::string_view analysis);

/// Raises same-taxa if two trees that are not simulated share more than half the tips of the smaller. Trees
/// of various sizes whose tips are all numbered from 1, as other simulators write them, pass.
void requireDistinctTaxa(std::span<const Tree> trees);

/// Calls `visit` on each tree, and prefixes an error's message with the number of the tree that raised it.
template <class Visit>
void forEachInSet(std::span<const Tree> trees, Visit visit) {
  for (std::size_t index = 0; index < trees.size(); ++index) {
    try {
      visit(trees[index]);
    } catch (Error& error) {
      if (trees.size() > 1) error.message = formatText("Tree {}: {}", index + 1, error.message);
      throw;
    }
  }
}

}  // namespace cladence
