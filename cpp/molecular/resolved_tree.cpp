#include "molecular/resolved_tree.hpp"

#include <algorithm>
#include <bit>
#include <boost/random/splitmix64.hpp>
#include <cstdint>
#include <tuple>
#include <utility>

#include "numeric/sorting.hpp"

namespace cladence {
namespace {

/// A node with its branch and its descendants.
struct Clade {
  double totalLength = 0;
  double lengthBelow = 0;  // from the first split on
  /// Of the shape and relative lengths. It orders sisters pseudo-randomly: sorting them by depth would pair similar
  /// lineages, and bias the test toward autocorrelation.
  std::uint64_t hash = 0;
  int nodeCount = 1;
  int tipCount = 0;
  bool hasZeroDepth = false;  // a path of length 0 leads to a tip
};

/// Combines `hash` with `part / whole`, rounded to five digits so that floating-point error has no effect.
std::uint64_t hashRatio(std::uint64_t hash, double part, double whole) {
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(whole > 0 ? part / whole : 0));
  return boost::random::splitmix64(hash + ((bits + 128) >> 8))();
}

template <class Visit>
void forEachChild(const std::vector<Clade>& clades, int node, Visit visit) {
  for (int child = node + 1; child < node + clades[node].nodeCount; child += clades[child].nodeCount) visit(child);
}

bool hasSingleChild(const std::vector<Clade>& clades, int node) {
  return clades[node].nodeCount > 1 && clades[node + 1].nodeCount + 1 == clades[node].nodeCount;
}

std::vector<Clade> describeClades(const Tree& tree, int crown) {
  std::vector<Clade> clades(tree.size());
  std::vector<std::uint64_t> subtreeHashes(tree.size());  // the hash without the clade's own branch
  for (int node = tree.size() - 1; node >= crown; --node) {
    Clade& clade = clades[node];
    bool hasZeroDepthChild = clade.nodeCount == 1;
    forEachChild(clades, node, [&](int child) {
      clade.totalLength += clades[child].totalLength;
      hasZeroDepthChild |= clades[child].hasZeroDepth;
    });
    if (hasSingleChild(clades, node)) {
      clade.lengthBelow = clades[node + 1].lengthBelow;
      subtreeHashes[node] = subtreeHashes[node + 1];
    } else {
      clade.lengthBelow = clade.totalLength;
      forEachChild(clades, node, [&](int child) {
        clades[child].hash = hashRatio(clades[child].hash, clades[child].totalLength, clade.lengthBelow);
        subtreeHashes[node] += clades[child].hash;
      });
    }
    if (node == crown) break;
    clade.totalLength += tree.lengths[node];
    clade.hasZeroDepth = hasZeroDepthChild && tree.lengths[node] == 0;
    clade.hash = hashRatio(subtreeHashes[node], clade.lengthBelow, clade.totalLength);
    clade.tipCount = std::max(clade.tipCount, 1);
    clades[tree.parents[node]].tipCount += clade.tipCount;
    clades[tree.parents[node]].nodeCount += clade.nodeCount;
  }
  return clades;
}

}  // namespace

ResolvedTree resolveTree(const Tree& tree, ChildOrder order) {
  const int crown = findCrown(tree);
  const auto clades = describeClades(tree, crown);
  const int binarySize = 2 * tree.tipCount() - 1;
  ResolvedTree resolved{
      .tree = {.parents = std::vector<std::int32_t>(binarySize), .lengths = std::vector<double>(binarySize)},
      .nodeMap = std::vector<int>(tree.size())};
  Tree& binary = resolved.tree;
  binary.parents[0] = -1;
  // A lineage of depth 0 makes its sister's rate undefined, so it is attached last, nearest the root.
  const auto getSortKey = [&](int child) {
    const Clade& clade = clades[child];
    if (order == ChildOrder::asWritten) return std::tuple(clade.hasZeroDepth, std::uint64_t{0}, 0.0, child);
    return std::tuple(clade.hasZeroDepth, clade.hash, clade.totalLength, child);
  };

  std::vector<int> children;
  for (int node = crown; node < tree.size(); ++node) {
    const int resolvedNode = resolved.nodeMap[node];
    if (node > crown) binary.lengths[resolvedNode] += tree.lengths[node];
    if (clades[node].nodeCount == 1) continue;
    if (hasSingleChild(clades, node)) {
      resolved.nodeMap[node + 1] = resolvedNode;
      continue;
    }
    children.clear();
    forEachChild(clades, node, [&](int child) { children.push_back(child); });
    const int childCount = static_cast<int>(children.size());
    if (childCount > 2) {
      sortIndicesByKey(children, getSortKey);
    } else if (getSortKey(children[1]) < getSortKey(children[0])) {
      std::swap(children[0], children[1]);
    }
    // In pre-order, the caterpillar's splits come first, and the first two children share the last of them.
    const int lastSplit = resolvedNode + childCount - 2;
    for (int split = resolvedNode + 1; split <= lastSplit; ++split) binary.parents[split] = split - 1;
    for (int index = 0, next = lastSplit + 1; index < childCount; ++index) {
      resolved.nodeMap[children[index]] = next;
      binary.parents[next] = lastSplit - std::max(index - 1, 0);
      next += 2 * clades[children[index]].tipCount - 1;
    }
  }
  return resolved;
}

}  // namespace cladence
