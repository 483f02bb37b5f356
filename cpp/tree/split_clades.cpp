#include <algorithm>
#include <cmath>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "tree/ages.hpp"
#include "tree/checks.hpp"
#include "tree/clades.hpp"
#include "tree/edits.hpp"
#include "tree/support_labels.hpp"

namespace cladence {
namespace {

/// Collects the clades of one tree.
class CladeCollector {
 public:
  CladeCollector(const Tree& tree, int minTips)
      : tree(tree), minTips(minTips), crown(findCrown(tree)), tipCounts(countTipsByNode(tree)) {
    if (!isUltrametric(tree)) return;
    ages = computeNodeAges(tree);
  }

  int getTipCount(int node) const { return tipCounts[node]; }
  double getAge(int node) const { return ages[node]; }

  /// Returns false, and records the group as skipped, if it has under `minTips` tips.
  bool checkTipCount(const std::string& name, int tipCount) {
    if (tipCount >= minTips) return true;
    const auto reason =
        formatText("It has {} tip{}, and `minTips` is {}.", tipCount, tipCount == 1 ? "" : "s", minTips);
    result.skipped.push_back({name, tipCount, std::string(code::tooFewTips), reason});
    return false;
  }

  /// `node` is a split or a tip.
  void addClade(const std::string& name, int node) {
    Clade clade{name, extractClade(tree, node)};
    clade.tree.name = name;
    clade.tree.rooting = Rooting::rooted;
    // The stem starts at the nearest split above, or at the top of the root's own branch.
    int stemNode = node;
    double& stemLength = clade.tree.lengths[0];
    while (stemNode > 0 && tipCounts[stemNode - 1] == tipCounts[node] && tree.isFirstChild(stemNode)) {
      const double length = tree.lengths[--stemNode];
      if (stemNode > 0 || !std::isnan(length)) stemLength += length;
    }
    if (!ages.empty()) {
      clade.crownAge = ages[node];
      if (node > crown) {
        clade.stemAge = ages[tree.parents[stemNode]];
      } else if (stemLength > 0) {
        clade.stemAge = ages[node] + stemLength;
      }
      // The tolerance is relative to the height, so a young clade could fail the test that the whole tree passed.
      if (!isUltrametric(clade.tree)) clade.tree = makeUltrametric(std::move(clade.tree), 1);
    }
    result.clades.push_back(std::move(clade));
  }

  CladeSplit result;

 private:
  const Tree& tree;
  int minTips;
  int crown;
  std::vector<int> tipCounts;
  std::vector<double> ages;  // empty unless the tree is ultrametric
};

CladeSplit splitByAge(const Tree& tree, double age, int minTips) {
  requireUltrametric(tree, "`splitClades` by `age`");
  CladeCollector collector(tree, minTips);
  std::vector<int> crowns;
  std::unordered_map<std::string_view, int> labelCounts;
  for (int node = findCrown(tree); node < tree.size(); ++node) {
    const bool hasOneChild = !tree.isTip(node) && collector.getTipCount(node + 1) == collector.getTipCount(node);
    // The margin keeps a split at exactly `age` inside its clade, whatever the rounding of its computed age.
    if (hasOneChild || collector.getAge(node) > age * (1 + 1e-12)) continue;
    crowns.push_back(node);
    ++labelCounts[tree.labels[node]];
    node = findCladeEnd(tree, node) - 1;
  }
  for (int number = 0; const int node : crowns) {
    ++number;
    const auto label = tree.labels[node];
    const bool isName =
        !label.empty() && labelCounts[label] == 1 && (tree.isTip(node) || extractSupport(label) != label);
    const auto name = isName ? std::string(label) : formatText("clade_{}", number);
    if (collector.checkTipCount(name, collector.getTipCount(node))) collector.addClade(name, node);
  }
  return std::move(collector.result);
}

CladeSplit splitByGroup(const SplitCladesRequest& request) {
  struct Group {
    int tipCount = 0;
    int firstTipIndex = 0;
    int lastTipIndex = 0;
  };
  const Tree& tree = request.tree;
  requireRooted(tree, "`splitClades`");
  const auto tips = listTips(tree);
  if (request.tipGroups.size() != tips.size()) fail(code::internal, "tipGroups must have one entry for each tip.");
  std::vector<Group> groups(request.groupNames.size());
  for (int tipIndex = 0; tipIndex < std::ssize(tips); ++tipIndex) {
    if (request.tipGroups[tipIndex] < 0) continue;
    Group& group = groups.at(static_cast<std::size_t>(request.tipGroups[tipIndex]));
    if (group.tipCount++ == 0) group.firstTipIndex = tipIndex;
    group.lastTipIndex = tipIndex;
  }
  CladeCollector collector(tree, request.minTips);
  for (int index = 0; index < std::ssize(groups); ++index) {
    const auto& [tipCount, firstTipIndex, lastTipIndex] = groups[index];
    const auto& name = request.groupNames[index];
    if (!collector.checkTipCount(name, tipCount)) continue;
    const int ancestor = findCommonAncestor(tree, tips[firstTipIndex], tips[lastTipIndex]);
    const int otherCount = collector.getTipCount(ancestor) - tipCount;
    if (otherCount == 0) {
      collector.addClade(name, ancestor);
      continue;
    }
    auto otherIndex = std::ranges::lower_bound(tips, ancestor) - tips.begin();
    while (request.tipGroups[otherIndex] == index) ++otherIndex;
    collector.result.skipped.push_back(
        {name, tipCount, "not-monophyletic",
         formatText("It is not monophyletic: the smallest clade with its {} tips has {} more, such as {}.", tipCount,
                    otherCount, describeNode(tree, tips[otherIndex]))});
  }
  return std::move(collector.result);
}

}  // namespace

CladeSplit splitClades(const SplitCladesRequest& request) {
  return request.age ? splitByAge(request.tree, *request.age, request.minTips) : splitByGroup(request);
}

}  // namespace cladence
