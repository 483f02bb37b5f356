#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cladence {

inline constexpr int maxNodesInTree = 20'000'000;
inline constexpr int maxNodesKept = 100'000'000;

/// One UTF-8 string per node, concatenated in `bytes`. Nodes past the last entry of `ends` have an empty string.
struct NodeText {
  std::string bytes;
  std::vector<std::uint32_t> ends;

  std::string_view operator[](std::size_t node) const {
    if (node >= ends.size()) return {};
    const std::uint32_t begin = node == 0 ? 0 : ends[node - 1];
    return {bytes.data() + begin, ends[node] - begin};
  }

  void push(std::string_view text) {
    bytes += text;
    ends.push_back(bytes.size());
  }
};

/// The file's rooting comment: none, [&R] or [&U].
enum class Rooting : std::uint32_t { unstated, rooted, unrooted };

/// Nodes are in pre-order: the root is node 0 with parent -1, a parent precedes its children, and a clade is a
/// contiguous range of nodes. A forward loop visits parents first, a backward loop children first.
struct Tree {
  std::vector<std::int32_t> parents;
  std::vector<double> lengths;  // NaN where there is none
  NodeText labels;
  NodeText annotations;
  std::string name;
  Rooting rooting = Rooting::unstated;
  bool simulated = false;
  /// The tree's weight in a sample, from [&W].
  double weight = 1;
  /// By node, the bound on the error of `lengths` from the file's rounding; empty where that is negligible. Code that
  /// assigns new lengths must clear it.
  std::vector<double> roundingErrors;

  int size() const { return static_cast<int>(parents.size()); }
  bool isTip(int node) const { return node + 1 == size() || parents[node + 1] != node; }
  /// True for the root too. Every other child stands for one split of its parent.
  bool isFirstChild(int node) const { return parents[node] == node - 1; }
  int tipCount() const;
};

/// The tips' node indices, ascending.
std::vector<int> listTips(const Tree& tree);

std::vector<int> countChildrenByNode(const Tree& tree);
std::vector<int> countTipsByNode(const Tree& tree);

/// The index after the last node of the clade of `node`, in time linear in the clade's size.
int findCladeEnd(const Tree& tree, int node);

/// `findCladeEnd` of every node. The children of `node` are `node + 1`, `ends[node + 1]` and so on, below `ends[node]`.
std::vector<int> findCladeEnds(const Tree& tree);

/// The first tip in the clade of `node`.
int findFirstTip(const Tree& tree, int node);

/// The most recent common ancestor of two nodes.
int findCommonAncestor(const Tree& tree, int first, int second);

/// The first split: the root, or the node below a chain of single-child nodes. In a tree of one tip, that tip.
int findCrown(const Tree& tree);

/// Identifies a node in a message, by the label of its first tip.
std::string describeNode(const Tree& tree, int node);

/// Whether the tree has a node, and its arrays agree in size.
bool hasConsistentSizes(const Tree& tree);
bool isInPreOrder(const Tree& tree);

/// Changes with any one entry of `parents`, and with their number.
std::uint32_t computeChecksum(const Tree& tree);

/// Labels the tips t1, t2, ... and marks the tree as simulated and rooted.
void labelAsSimulated(Tree& tree);

/// Whether the tips are labelled t1, t2, ... in pre-order, as by `labelAsSimulated`.
bool hasSimulatedLabels(const Tree& tree);

}  // namespace cladence
