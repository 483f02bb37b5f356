#include "tree/reroot.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "tree/checks.hpp"
#include "tree/edits.hpp"
#include "tree/find_tips.hpp"
#include "tree/support_labels.hpp"

namespace cladence {
namespace {

constexpr double noLength = std::numeric_limits<double>::quiet_NaN();

std::string_view getSupport(const Tree& tree, int node) {
  return tree.isTip(node) ? "" : extractSupport(tree.labels[node]);
}

std::string_view getBranchAnnotation(const Tree& tree, int node) {
  return tree.isTip(node) ? "" : tree.annotations[node];
}

/// The other child of the parent of `node`, or -1 unless there is exactly one.
int findOnlySister(const Tree& tree, int node) {
  const int parent = tree.parents[node];
  const int second = findCladeEnd(tree, parent + 1);
  if (second == tree.size() || tree.parents[second] != parent) return -1;
  const int third = findCladeEnd(tree, second);
  if (third < tree.size() && tree.parents[third] == parent) return -1;
  return node == second ? parent + 1 : second;
}

/// Copies the clade of `sister` below a branch that joins its own with `length` of that of `node`, across the old root.
/// The two are one branch of the unrooted tree, whose length some programs write on one side only.
void copyAcrossRoot(TreeBuilder& builder, const Tree& tree, int parent, int node, int sister, double length) {
  const auto selectText = [&](std::string_view own, std::string_view other) {
    return own.empty() && !tree.isTip(sister) ? other : own;
  };
  const double sisterLength = tree.lengths[sister];
  const double joinedLength =
      std::isnan(length) ? sisterLength : length + (std::isnan(sisterLength) ? 0 : sisterLength);
  const int copy = builder.addNode(parent, joinedLength, selectText(tree.labels[sister], getSupport(tree, node)),
                                   selectText(tree.annotations[sister], getBranchAnnotation(tree, node)));
  builder.mapBranch(node, copy);
  builder.mapBranch(sister, copy);
  builder.copyClades(copy, sister + 1, findCladeEnd(tree, sister));
}

/// Puts the root `distance` above `node`, which lies below the crown and becomes node 1.
EditedTree rootAbove(const Tree& tree, int node, double distance) {
  struct ReversedBranch {
    int copy;
    int child;  // on the path from `node` to the crown
  };
  TreeBuilder builder(tree);
  int parent = builder.addNode(-1, noLength);
  builder.copyClade(parent, node, distance);
  std::vector<ReversedBranch> path;
  for (int child = node, crown = findCrown(tree); child != crown; child = tree.parents[child]) {
    const double length = tree.lengths[child] - (child == node ? distance : 0);
    const int sister = tree.parents[child] == crown ? findOnlySister(tree, child) : -1;
    if (sister >= 0) {
      copyAcrossRoot(builder, tree, parent, child, sister, length);
    } else {
      parent = builder.addNode(parent, length, getSupport(tree, child), getBranchAnnotation(tree, child));
      builder.mapBranch(child, parent);
      path.push_back({parent, child});
    }
  }
  const auto ends = findCladeEnds(tree);
  for (; !path.empty(); path.pop_back()) {
    const auto [copy, child] = path.back();
    builder.copyClades(copy, tree.parents[child] + 1, child);
    builder.copyClades(copy, ends[child], ends[tree.parents[child]]);
  }
  return builder.finish(Rooting::rooted);
}

/// A partition of the tips into an outgroup and an ingroup.
class Partition {
 public:
  Partition(const Tree& tree, std::span<const std::string> outgroup)
      : tree(tree), tipCounts(countTipsByNode(tree)), outgroupCounts(countNamedTipsByNode(tree, outgroup)) {
    if (outgroupCounts[0] == tipCounts[0])
      fail(code::invalidOption, "The outgroup contains every tip. Leave the ingroup out of it.");
  }

  bool isOutgroup(int node) const { return outgroupCounts[node] == tipCounts[node]; }

  /// The highest node whose clade is one of the two groups, or -1.
  int findGroup() const {
    for (int node = 1; node < tree.size(); ++node) {
      if (countMisplacedTips(node, true) == 0 || countMisplacedTips(node, false) == 0) return node;
    }
    return -1;
  }

  /// Groups under a new node the children of a polytomy that together are one of the two groups.
  EditedTree resolvePolytomy() const {
    int node = 0;
    for (int candidate = 1; candidate < tree.size(); ++candidate) {
      if (outgroupCounts[candidate] > 0 && !isOutgroup(candidate)) node = candidate;
    }
    // No node after it is mixed, so neither is any of its children.
    const bool groupsOutgroup = outgroupCounts[node] == outgroupCounts[0];
    if (!groupsOutgroup && tipCounts[node] - outgroupCounts[node] != tipCounts[0] - outgroupCounts[0])
      failNotMonophyletic();
    TreeBuilder builder(tree);
    builder.copyClades(-1, 0, node + 1);
    const int end = findCladeEnd(tree, node);
    const int group = builder.addNode(node, std::isnan(tree.lengths[node + 1]) ? noLength : 0);
    for (const bool isGrouped : {true, false}) {
      for (int child = node + 1; child < end; child = findCladeEnd(tree, child)) {
        if ((isOutgroup(child) == groupsOutgroup) != isGrouped) continue;
        builder.copyClade(isGrouped ? group : node, child, tree.lengths[child]);
      }
    }
    for (int later = end; later < tree.size(); ++later) {
      builder.copyNode(tree.parents[later] + (tree.parents[later] > node), later, tree.lengths[later]);
    }
    return builder.finish(tree.rooting);
  }

 private:
  /// How many tips are on the wrong side if this node's clade is taken as the outgroup, or as the ingroup.
  int countMisplacedTips(int node, bool asOutgroup) const {
    const int misplaced = (tipCounts[node] - outgroupCounts[node]) + (outgroupCounts[0] - outgroupCounts[node]);
    return asOutgroup ? misplaced : tipCounts[0] - misplaced;
  }

  [[noreturn]] void failNotMonophyletic() const {
    int best = 1;
    bool asOutgroup = true;
    for (int node = 1; node < tree.size(); ++node) {
      for (const bool side : {true, false}) {
        if (countMisplacedTips(node, side) >= countMisplacedTips(best, asOutgroup)) continue;
        best = node;
        asOutgroup = side;
      }
    }
    std::string changes;
    const int end = findCladeEnd(tree, best);
    int unlistedCount = countMisplacedTips(best, asOutgroup);
    for (int tip = 0, listedCount = 0; tip < tree.size() && listedCount < 5; ++tip) {
      if (!tree.isTip(tip) || isOutgroup(tip) == ((tip >= best && tip < end) == asOutgroup)) continue;
      changes += formatText("{}{}{}", listedCount++ > 0 ? ", " : "", isOutgroup(tip) ? "leave out " : "add ",
                            describeNode(tree, tip));
      --unlistedCount;
    }
    fail(code::invalidOption,
         formatText("The outgroup is not one side of a branch: no root separates it from the other "
                    "tips. For the nearest group that is, {}{}",
                    changes, unlistedCount > 0 ? formatText(", and change {} more.", unlistedCount) : "."));
  }

  const Tree& tree;
  std::vector<int> tipCounts;
  std::vector<int> outgroupCounts;
};

struct RootedOnOutgroup {
  EditedTree edited;
  int ingroup;
};

RootedOnOutgroup rootBetweenGroups(const Tree& tree, std::span<const std::string> outgroup) {
  const Partition partition(tree, outgroup);
  const int group = partition.findGroup();
  if (group < 0) {
    const EditedTree resolved = partition.resolvePolytomy();
    auto [edited, ingroup] = rootBetweenGroups(resolved.tree, outgroup);
    return {composeEdits(resolved, std::move(edited)), ingroup};
  }
  const bool isRootedOnGroup = tree.parents[group] == findCrown(tree) && findOnlySister(tree, group) >= 0;
  EditedTree edited = isRootedOnGroup ? createUneditedTree(tree) : rootAbove(tree, group, tree.lengths[group] / 2);
  edited.tree.rooting = Rooting::rooted;
  const int groupCopy = edited.nodeMap[group];
  const int ingroup = partition.isOutgroup(group) ? findOnlySister(edited.tree, groupCopy) : groupCopy;
  return {std::move(edited), ingroup};
}

}  // namespace

EditedTree rootOnOutgroup(const Tree& tree, std::span<const std::string> outgroup) {
  return rootBetweenGroups(tree, outgroup).edited;
}

EditedTree dropOutgroup(const Tree& tree, std::span<const std::string> outgroup) {
  auto [edited, ingroup] = rootBetweenGroups(tree, outgroup);
  Tree clade = extractClade(edited.tree, ingroup);
  for (int& node : edited.nodeMap) node = node >= ingroup && node < ingroup + clade.size() ? node - ingroup : -1;
  return {std::move(clade), std::move(edited.nodeMap)};
}

Tree extractIngroup(const Tree& tree, std::span<const std::string> outgroup) {
  return dropOutgroup(tree, outgroup).tree;
}

EditedTree rootAtMidpoint(const Tree& tree) {
  requireTips(tree, 2, "Midpoint rooting");
  requireLengths(tree, "Midpoint rooting");
  std::vector<double> heights(tree.size());
  std::vector<int> deepestChild(tree.size(), -1);
  double diameter = -1;
  int pathAncestor = 0;
  for (int node = tree.size() - 1, crown = findCrown(tree); node > crown; --node) {
    const int parent = tree.parents[node];
    const double height = heights[node] + tree.lengths[node];
    if (deepestChild[parent] >= 0 && height + heights[parent] >= diameter) {
      diameter = height + heights[parent];
      pathAncestor = parent;
    }
    if (height < heights[parent]) continue;
    heights[parent] = height;
    deepestChild[parent] = node;
  }
  int node = deepestChild[pathAncestor];
  while (heights[node] > diameter / 2) node = deepestChild[node];
  return rootAbove(tree, node, std::min(diameter / 2 - heights[node], tree.lengths[node]));
}

EditedTree unroot(const Tree& tree) {
  if (tree.tipCount() < 3 || std::ranges::count(tree.parents, 0) >= 3) return createUneditedTree(tree);
  const int crown = findCrown(tree);
  TreeBuilder builder(tree);
  const int root = builder.addNode(-1, noLength);
  const int sister = findOnlySister(tree, crown + 1);
  if (sister < 0) {
    builder.copyClades(root, crown + 1, tree.size());
    return builder.finish(tree.rooting);
  }
  // The first split below the crown becomes the root, and the crown's other child becomes its child.
  const auto tipCounts = countTipsByNode(tree);
  const int top = tipCounts[crown + 1] > 1 ? crown + 1 : sister;
  int split = top;
  double length = tree.lengths[top];
  while (tipCounts[split + 1] == tipCounts[split]) length += tree.lengths[++split];
  if (top == sister) copyAcrossRoot(builder, tree, root, split, crown + 1, length);
  builder.copyClades(root, split + 1, findCladeEnd(tree, split));
  if (top != sister) copyAcrossRoot(builder, tree, root, split, sister, length);
  return builder.finish(tree.rooting);
}

}  // namespace cladence
