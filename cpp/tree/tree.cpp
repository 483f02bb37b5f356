#include "tree/tree.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace cladence {

int Tree::tipCount() const {
  int count = 1;
  for (int node = 1; node < size(); ++node) count += !isFirstChild(node);
  return count;
}

std::vector<int> listTips(const Tree& tree) {
  std::vector<int> tips(tree.tipCount());
  // An unconditional store avoids a branch that cannot be predicted. The last node is a tip, so `count` is in range.
  for (int node = 0, count = 0; node < tree.size(); ++node) {
    tips[count] = node;
    count += tree.isTip(node);
  }
  return tips;
}

std::vector<int> countChildrenByNode(const Tree& tree) {
  std::vector<int> counts(tree.size());
  for (int node = 1; node < tree.size(); ++node) ++counts[tree.parents[node]];
  return counts;
}

std::vector<int> countTipsByNode(const Tree& tree) {
  std::vector<int> counts(tree.size());
  for (int node = tree.size() - 1; node >= 0; --node) {
    counts[node] += counts[node] == 0;
    if (node > 0) counts[tree.parents[node]] += counts[node];
  }
  return counts;
}

int findCladeEnd(const Tree& tree, int node) {
  int end = node + 1;
  while (end < tree.size() && tree.parents[end] >= node) ++end;
  return end;
}

std::vector<int> findCladeEnds(const Tree& tree) {
  std::vector<int> ends(tree.size());
  for (int node = tree.size() - 1; node >= 0; --node) {
    ends[node] = std::max(ends[node], node + 1);
    if (node > 0) ends[tree.parents[node]] = std::max(ends[tree.parents[node]], ends[node]);
  }
  return ends;
}

int findFirstTip(const Tree& tree, int node) {
  while (!tree.isTip(node)) ++node;
  return node;
}

int findCommonAncestor(const Tree& tree, int first, int second) {
  int ancestor = std::max(first, second);
  while (ancestor > std::min(first, second)) ancestor = tree.parents[ancestor];
  return ancestor;
}

int findCrown(const Tree& tree) {
  int crown = tree.size() - 1;
  for (int node = 1; node < tree.size(); ++node) {
    crown = std::min(crown, tree.isFirstChild(node) ? crown : tree.parents[node]);
  }
  return crown;
}

std::string describeNode(const Tree& tree, int node) {
  const int tip = findFirstTip(tree, node);
  const auto label = tree.labels[tip];
  const auto name = label.empty() ? std::string("an unnamed tip") : formatText("\"{}\"", label);
  return tip == node ? name : formatText("an ancestor of {}", name);
}

bool hasConsistentSizes(const Tree& tree) {
  const auto isValid = [&](const NodeText& text) {
    return text.ends.size() <= tree.parents.size() && std::ranges::is_sorted(text.ends) &&
           (text.ends.empty() || text.ends.back() <= text.bytes.size());
  };
  return !tree.parents.empty() && tree.lengths.size() == tree.parents.size() &&
         (tree.roundingErrors.empty() || tree.roundingErrors.size() == tree.parents.size()) && isValid(tree.labels) &&
         isValid(tree.annotations);
}

bool isInPreOrder(const Tree& tree) {
  // In pre-order, a node's parent is the previous node or one of its ancestors. `path` holds these by depth.
  std::vector<int> depths(tree.size());
  std::vector<int> path(tree.size());
  for (int node = 1; node < tree.size(); ++node) {
    const int parent = tree.parents[node];
    if (parent < 0 || parent >= node) return false;
    const int depth = depths[parent];
    if (depth > depths[node - 1] || path[depth] != parent) return false;
    depths[node] = depth + 1;
    path[depth + 1] = node;
  }
  return tree.parents[0] == -1;
}

std::uint32_t computeChecksum(const Tree& tree) {
  constexpr std::uint32_t goldenRatio = 0x9E3779B9;
  std::uint32_t sum = 0;
  for (std::uint32_t node = 0; node < tree.parents.size(); ++node) {
    const std::uint32_t mixed = (static_cast<std::uint32_t>(tree.parents[node]) ^ (node * goldenRatio)) * goldenRatio;
    sum += mixed ^ (mixed >> 15);
  }
  return sum;
}

void labelAsSimulated(Tree& tree) {
  // All simulated trees share their labels, so those of the largest one so far are kept.
  static NodeText allLabels{.ends = {0}};
  const auto tipCount = static_cast<std::size_t>(tree.tipCount());
  while (allLabels.ends.size() <= tipCount) {
    appendInteger(allLabels.bytes += 't', std::ssize(allLabels.ends));
    allLabels.push({});
  }
  tree.labels = {allLabels.bytes.substr(0, allLabels.ends[tipCount]), std::vector<std::uint32_t>(tree.size())};
  for (int node = 0, tip = 0; node < tree.size(); ++node)
    tree.labels.ends[node] = allLabels.ends[tip += tree.isTip(node)];
  tree.rooting = Rooting::rooted;
  tree.simulated = true;
}

bool hasSimulatedLabels(const Tree& tree) {
  std::string expected;
  for (int node = 0, tipCount = 0; node < tree.size(); ++node) {
    if (!tree.isTip(node)) continue;
    appendInteger(expected = "t", ++tipCount);
    if (tree.labels[node] != expected) return false;
  }
  return true;
}

}  // namespace cladence
