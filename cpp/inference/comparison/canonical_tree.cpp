#include "inference/comparison/canonical_tree.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "numeric/constants.hpp"
#include "numeric/random.hpp"
#include "numeric/sorting.hpp"
#include "tree/ages.hpp"

namespace cladence {
namespace {

/// A tip, or a pair of subtrees, with the branch above it.
struct Subtree {
  /// Equal for equal topologies.
  std::uint64_t shapeHash = 1;
  double age = 0;
  double length = 0;
  /// Orders subtrees of equal shape: the sum of the ages of their splits, and the sum of their lengths.
  double ageSum = 0;
  double lengthSum = 0;
  std::array<int, 2> children{-1, -1};
};

class SubtreeList {
 public:
  explicit SubtreeList(double height) : height_(height) {}

  std::vector<Subtree> subtrees;

  /// Joins `members`, two at a time, into one subtree whose splits have the age `age`.
  int join(std::vector<int> members, double age) {
    sortIndicesByKey(members, [&](int member) { return getSortKey(member); });
    Random random(0, members.size());
    while (members.size() > 1) {
      std::array<int, 2> pair{};
      for (int& member : pair) {
        std::swap(members[random.below(std::ssize(members))], members.back());
        member = members.back();
        members.pop_back();
      }
      if (getSortKey(pair[1]) < getSortKey(pair[0])) std::swap(pair[0], pair[1]);
      const Subtree& first = subtrees[pair[0]];
      const Subtree& second = subtrees[pair[1]];
      const Subtree joined{.shapeHash = boost::random::splitmix64(3 * first.shapeHash + second.shapeHash)(),
                           .age = age,
                           .ageSum = age + first.ageSum + second.ageSum,
                           .lengthSum = first.lengthSum + first.length + second.lengthSum + second.length,
                           .children = pair};
      members.push_back(static_cast<int>(subtrees.size()));
      subtrees.push_back(joined);
    }
    return members.front();
  }

 private:
  /// Lengths are quantized, so that rounding errors do not decide between ties.
  std::tuple<std::uint64_t, std::int64_t, std::int64_t, std::int64_t> getSortKey(int index) const {
    const auto quantize = [&](double length) { return static_cast<std::int64_t>(1e7 * length / height_ + 0.3183); };
    const Subtree& subtree = subtrees[index];
    return {subtree.shapeHash, quantize(subtree.ageSum), quantize(subtree.length), quantize(subtree.lengthSum)};
  }

  double height_;
};

}  // namespace

CanonicalTree::CanonicalTree(const Tree& tree) {
  const int crown = findCrown(tree);
  const auto ages = computeNodeAges(tree);
  const auto cladeEnds = findCladeEnds(tree);
  SubtreeList list(std::max(ages[crown], 1e-300));
  std::vector<int> subtreeByNode(tree.size());
  for (int node = tree.size() - 1; node >= crown; --node) {
    std::vector<int> members;
    for (int child = node + 1; child < cladeEnds[node]; child = cladeEnds[child])
      members.push_back(subtreeByNode[child]);
    if (members.empty()) {
      members.push_back(static_cast<int>(list.subtrees.size()));
      list.subtrees.emplace_back();
    }
    subtreeByNode[node] = list.join(std::move(members), ages[node]);
    if (node > crown) list.subtrees[subtreeByNode[node]].length += tree.lengths[node];
  }

  std::vector<int> sources{subtreeByNode[crown]};
  splits.push_back({.age = ages[crown]});
  for (std::size_t split = 0; split < splits.size(); ++split) {
    for (const int side : {0, 1}) {
      const int source = list.subtrees[sources[split]].children[side];
      const Subtree& child = list.subtrees[source];
      if (child.children[0] < 0) {
        splits[split].tipLengths[side] = child.length;
        continue;
      }
      splits[split].children[side] = static_cast<int>(splits.size());
      splits.push_back({static_cast<int>(split), child.length, child.age});
      sources.push_back(source);
    }
  }
}

Tree CanonicalTree::build() const {
  struct Pending {
    int split;
    int parentNode;
    double length;
  };
  Tree tree{.rooting = Rooting::rooted};
  std::vector<Pending> pending{{0, -1, notANumber}};
  while (!pending.empty()) {
    const auto [split, parentNode, length] = pending.back();
    pending.pop_back();
    tree.parents.push_back(parentNode);
    tree.lengths.push_back(length);
    for (int side = 1; side >= 0 && split >= 0; --side) {
      const int child = splits[split].children[side];
      pending.push_back({child, tree.size() - 1, child < 0 ? splits[split].tipLengths[side] : splits[child].length});
    }
  }
  return tree;
}

}  // namespace cladence
