#include "tree/checks.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>

#include "numeric/sorting.hpp"
#include "tree/ages.hpp"

namespace cladence {
namespace {

std::string describeOutlyingTips(const Tree& tree) {
  const auto depths = computeCrownDepths(tree);
  auto tips = listTips(tree);
  sortByKey(tips, [&](int tip) { return depths[tip]; });
  const double median = depths[tips[tips.size() / 2]];
  const auto getDeviation = [&](int tip) { return std::abs(depths[tip] - median); };
  std::string text = formatText("the median tip is {} from the crown, but ", median);
  for (int listedCount = 0; listedCount < 3 && !tips.empty(); ++listedCount) {
    const auto outlier = std::ranges::max_element(tips, {}, getDeviation);
    if (listedCount > 0 && getDeviation(*outlier) <= ultrametricTolerance * median / 2) break;
    text += formatText("{}{} is at {}", listedCount > 0 ? ", " : "", describeNode(tree, *outlier), depths[*outlier]);
    tips.erase(outlier);
  }
  return text;
}

/// Whether the tips are one prefix followed by each number from 1 to their count, such as t3, t1, t2.
bool hasNumberedTips(const Tree& tree) {
  const auto tips = listTips(tree);
  const auto firstLabel = tree.labels[tips[0]];
  const auto prefix = firstLabel.substr(0, firstLabel.find_first_of("0123456789"));
  std::vector<bool> isUsed(tips.size() + 1);
  return std::ranges::all_of(tips, [&](int tip) {
    if (!tree.labels[tip].starts_with(prefix)) return false;
    const auto digits = tree.labels[tip].substr(prefix.size());
    std::size_t number = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), number).ptr;
    if (end != digits.data() + digits.size() || number < 1 || number > tips.size() || isUsed[number]) return false;
    isUsed[number] = true;
    return true;
  });
}

/// Simulators number the tips of each tree from 1. Unlike a posterior sample, such a set has no prevailing tip count.
bool hasPlaceholderLabels(std::span<const Tree> trees) {
  std::map<int, std::size_t> treeCountBySize;
  return std::ranges::all_of(trees, [&](const Tree& tree) {
    return 2 * ++treeCountBySize[tree.tipCount()] <= trees.size() && hasNumberedTips(tree);
  });
}

}  // namespace

void requireTips(const Tree& tree, int minTipCount, std::string_view analysis) {
  const int tipCount = tree.tipCount();
  if (tipCount >= minTipCount) return;
  fail(code::tooFewTips,
       formatText("{} needs at least {} tips, and the tree has {}.", analysis, minTipCount, tipCount));
}

void requireLengths(const Tree& tree, std::string_view analysis) {
  for (int node = findCrown(tree) + 1; node < tree.size(); ++node) {
    const double length = tree.lengths[node];
    if (length >= 0) continue;
    if (std::isnan(length)) {
      fail(code::missingLengths,
           formatText("{} needs branch lengths, and the branch to {} has none. Export the tree again with its lengths.",
                      analysis, describeNode(tree, node)));
    }
    fail(code::negativeLength, formatText("{} cannot use the negative length {} on the branch to {}. Summarise the "
                                          "sample again with common-ancestor heights, or use `makeUltrametric`.",
                                          analysis, length, describeNode(tree, node)));
  }
}

bool isRooted(const Tree& tree) {
  if (tree.rooting == Rooting::rooted) return true;
  return (tree.rooting == Rooting::unstated && std::ranges::count(tree.parents, 0) < 3) || isUltrametric(tree);
}

void requireRooted(const Tree& tree, std::string_view analysis) {
  if (isRooted(tree)) return;
  const auto cause = tree.rooting == Rooting::unrooted
                         ? std::string("the file marks this one as unrooted")
                         : formatText("this root has {} children", std::ranges::count(tree.parents, 0));
  fail(code::unrooted, formatText("{} needs a rooted tree, and {}. Root it on an outgroup with `reroot`, or write [&R] "
                                  "before the tree if the root is real.",
                                  analysis, cause));
}

void requireUltrametric(const Tree& tree, std::string_view analysis) {
  if (isUltrametric(tree)) return;
  requireLengths(tree, analysis);
  fail(code::notUltrametric,
       formatText("{} needs all tips at the present: {}. Use `dropExtinctTips` for fossils, `dateTree` for lengths in "
                  "substitutions, or `makeUltrametric` if this is rounding.",
                  analysis, describeOutlyingTips(tree)));
}

void requireDistinctTaxa(std::span<const Tree> trees) {
  if (trees.size() < 2 || std::ranges::all_of(trees, &Tree::simulated) || hasPlaceholderLabels(trees)) return;
  std::unordered_map<std::string_view, std::size_t> lastTreeByLabel;
  std::vector<int> tipCounts(trees.size());
  for (std::size_t index = 0; index < trees.size(); ++index) {
    const Tree& tree = trees[index];
    if (tree.simulated) continue;
    std::map<std::size_t, int> sharedCountByTree;
    for (const int tip : listTips(tree)) {
      ++tipCounts[index];
      if (tree.labels[tip].empty()) continue;
      auto& lastTree = lastTreeByLabel.try_emplace(tree.labels[tip], index).first->second;
      if (lastTree != index) ++sharedCountByTree[std::exchange(lastTree, index)];
    }
    for (const auto& [other, sharedCount] : sharedCountByTree) {
      const int tipCount = std::min(tipCounts[index], tipCounts[other]);
      if (2 * sharedCount <= tipCount) continue;
      fail(code::sameTaxa,
           formatText("Trees {} and {} share {} of {} tips, like trees of a posterior sample, and pooling them would "
                      "give falsely narrow intervals. Use `combineEstimates` or `forEachTree`, or set `independent` if "
                      "they are separate histories.",
                      other + 1, index + 1, sharedCount, tipCount));
    }
  }
}

}  // namespace cladence
