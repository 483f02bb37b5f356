#include "tree/splits.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "tree/ages.hpp"
#include "tree/edits.hpp"
#include "tree/tree_builder.hpp"

namespace cladence {
namespace {

bool mayHaveSpuriousSplits(const Tree& tree) {
  const auto lengths = std::span(tree.lengths).subspan(1);
  return !tree.simulated && std::ranges::count(lengths, 0.0) > 0 &&
         std::ranges::any_of(lengths, [](double length) { return length > 0; });
}

std::optional<Tree> collapseZeroLengths(const Tree& tree) {
  const int crown = findCrown(tree);
  const auto isCollapsed = [&](int node) { return node > crown && tree.lengths[node] == 0 && !tree.isTip(node); };
  TreeBuilder builder(tree);
  std::vector<int> copies(tree.size());
  bool isChanged = false;
  for (int node = 0; node < tree.size(); ++node) {
    const int parent = node == 0 ? -1 : copies[tree.parents[node]];
    isChanged |= isCollapsed(node);
    copies[node] = isCollapsed(node) ? parent : builder.copyNode(parent, node, tree.lengths[node]);
  }
  if (!isChanged) return {};
  return builder.finish(Rooting::rooted).tree;
}

}  // namespace

std::optional<Tree> dropSampledAncestors(const Tree& tree) {
  if (!mayHaveSpuriousSplits(tree)) return {};
  const auto tips = listTips(tree);
  if (std::ranges::none_of(tips, [&](int tip) { return tree.lengths[tip] > 0; })) return {};
  // In an ultrametric tree, a tip of length 0 beside a longer branch is the result of rounding.
  if (isUltrametric(tree)) return {};
  // Whether a positive length lies below the node. It may be below further branches of length 0.
  std::vector<bool> hasLaterDescendant(tree.size());
  for (int node = tree.size() - 1; node > 0; --node) {
    if (tree.lengths[node] > 0 || hasLaterDescendant[node]) hasLaterDescendant[tree.parents[node]] = true;
  }
  std::vector<bool> isKept(tree.size(), true);
  for (const int tip : tips) isKept[tip] = tree.lengths[tip] != 0 || !hasLaterDescendant[tree.parents[tip]];
  if (!std::ranges::contains(isKept, false)) return {};
  return keepTips(tree, isKept).tree;
}

std::optional<Tree> removeSpuriousSplits(const Tree& tree) {
  if (!mayHaveSpuriousSplits(tree)) return {};
  auto pruned = dropSampledAncestors(tree);
  auto collapsed = collapseZeroLengths(pruned ? *pruned : tree);
  return collapsed ? std::move(collapsed) : std::move(pruned);
}

}  // namespace cladence
