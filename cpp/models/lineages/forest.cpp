#include "models/lineages/forest.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <string>
#include <utility>

#include "numeric/sorting.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "tree/ages.hpp"
#include "tree/find_tips.hpp"

namespace cladence::lineages {
namespace {

void requireUsable(const Observations& observations, const ForestOptions& options) {
  if (observations.trees().empty()) {
    fail(code::unsuitableTree,
         formatText("{} needs the tree itself: branching times do not give its topology.", options.analysis));
  }
  observations.getDatedTrees(options.analysis);
  if (options.stateCount > 1 && observations.tipStates().empty()) {
    failOption("traits", {}, formatText("is required by {}.", options.analysis));
  }
  if (!options.clades.empty() && observations.size() > 1) {
    failOption("cladeSampling", {}, formatText("takes one tree, not {} pooled trees.", observations.size()));
  }
}

/// Returns the regime of the branch above each node: 1 plus the index of the smallest clade that holds it, or 0.
std::vector<int> assignRegimes(const Tree& tree, std::span<const CladeFraction> clades) {
  std::vector<int> regimes(tree.size());
  if (clades.empty()) return regimes;
  std::vector<std::string> names;
  for (const CladeFraction& clade : clades) names.append_range(clade.tips);
  const std::vector<int> tips = findTips(tree, names);
  const std::vector<int> childCounts = countChildrenByNode(tree);
  auto nextTip = tips.begin();
  for (int regime = 1; const CladeFraction& clade : clades) {
    const auto [first, last] = std::minmax_element(nextTip, nextTip + std::ssize(clade.tips));
    nextTip += std::ssize(clade.tips);
    int root = findCommonAncestor(tree, *first, *last);
    while (root > 0 && childCounts[tree.parents[root]] == 1) root = tree.parents[root];
    if (regimes[root] > 0) {
      failOption("cladeSampling", {},
                 formatText("has two entries for the clade of {}: {} and {}. Give each clade once.",
                            describeNode(tree, root), regimes[root] - 1, regime - 1));
    }
    regimes[root] = regime++;
  }
  for (int node = 1; node < tree.size(); ++node) {
    if (regimes[node] == 0) regimes[node] = regimes[tree.parents[node]];
  }
  return regimes;
}

std::vector<Regime> createRegimes(const Observations& observations, std::size_t treeIndex,
                                  const ForestOptions& options) {
  std::vector<Regime> regimes{{resolveStateFractions(
      observations.scheme().stateFractions, observations.samplings()[treeIndex].fraction, options.stateCount)}};
  for (const CladeFraction& clade : options.clades) {
    regimes.push_back({std::vector<double>(options.stateCount, clade.fraction)});
  }
  return regimes;
}

/// Reorders the children of a large polytomy by a low-discrepancy sequence. Files list similar tips together, and a
/// partial product over hundreds of them could underflow for the state that the whole product favours.
void interleaveChildren(std::vector<Link>& children) {
  const int count = std::ssize(children);
  int stride = static_cast<int>(count / std::numbers::phi);
  while (std::gcd(stride, count) != 1) ++stride;
  const std::vector<Link> original = children;
  for (int index = 0, source = 0; index < count; ++index, source = (source + stride) % count) {
    children[index] = original[source];
  }
}

/// Fails where tips of different states split at age 0, which has probability 0.
void requireConsistentStates(const Tree& tree, const std::vector<double>& ages, std::span<const int> states) {
  const std::vector<int> tips = listTips(tree);
  std::vector<int> knownTips(tree.size(), -1);
  for (int index = 0; index < std::ssize(tips); ++index) {
    if (states[index] != unknownState) knownTips[tips[index]] = index;
  }
  for (int node = tree.size() - 1; node > 0; --node) {
    if (ages[tree.parents[node]] > 0 || knownTips[node] < 0) continue;
    const int other = std::exchange(knownTips[tree.parents[node]], knownTips[node]);
    if (other < 0 || states[other] == states[knownTips[node]]) continue;
    fail(
        code::unsuitableTree,
        formatText("{} and {} split at age 0 and differ in state, which has probability 0. Remove one with `dropTips`.",
                   describeNode(tree, tips[knownTips[node]]), describeNode(tree, tips[other])));
  }
}

void appendTree(Forest& forest, const Observations& observations, std::size_t treeIndex, const ForestOptions& options) {
  const Tree& tree = observations.trees()[treeIndex];
  const std::vector<double> ages = computeNodeAges(tree);
  const std::vector<int> regimes = assignRegimes(tree, options.clades);
  const std::vector<int> cladeEnds = findCladeEnds(tree);
  std::span<const int> states;
  if (options.stateCount > 1) {
    states = observations.tipStates()[treeIndex];
    requireConsistentStates(tree, ages, states);
  }

  auto& splits = forest.splits;
  const auto appendSplit = [&](Split split, int node) {
    for (Link& link : std::span(split.children).first(split.childCount)) {
      link.hasLength = split.age > (link.split < 0 ? 0 : splits[link.split].age);
      if (link.split >= 0) splits[link.split].hasBranch = link.hasLength;
    }
    splits.push_back(split);
    return Link{.split = static_cast<int>(splits.size()) - 1, .regime = split.regime, .node = node};
  };

  const int crown = findCrown(tree);
  std::vector<Link> links(tree.size());
  std::vector<Link> children;
  for (int node = tree.size() - 1, tipIndex = tree.tipCount(); node >= crown; --node) {
    if (tree.isTip(node)) {
      const int state = states.empty() ? 0 : states[--tipIndex];
      links[node] = {
          .tipKind = state == unknownState ? options.stateCount : state, .regime = regimes[node], .node = node};
      continue;
    }
    children.clear();
    for (int child = node + 1; child < cladeEnds[node]; child = cladeEnds[child]) children.push_back(links[child]);
    if (children.size() > 8) interleaveChildren(children);
    links[node] = children.front();
    for (const Link& child : std::span(children).subspan(1)) {
      links[node] = appendSplit({.age = ages[node], .regime = regimes[node], .children = {links[node], child}}, node);
      links[node].isPartial = true;
    }
    links[node].isPartial = false;
  }
  if (observations.founders() == 1) {
    const double stemAge = observations.getDatedTrees(options.analysis)[treeIndex].origin;
    appendSplit({.age = stemAge, .regime = regimes[crown], .childCount = 1, .children = {links[crown]}}, crown);
  }
  forest.origins.push_back(static_cast<int>(splits.size()) - 1);
}

void sortByAge(Forest& forest) {
  const int count = std::ssize(forest.splits);
  std::vector<double> ages(count);
  std::ranges::transform(forest.splits, ages.begin(), &Split::age);
  const std::vector<int> order = orderByKey(ages);
  std::vector<int> ranks(count);
  std::vector<Split> sorted(count);
  for (int rank = 0; rank < count; ++rank) {
    ranks[order[rank]] = rank;
    sorted[rank] = forest.splits[order[rank]];
    for (Link& link : sorted[rank].children) {
      if (link.split >= 0) link.split = ranks[link.split];
    }
  }
  forest.splits = std::move(sorted);
  for (int& origin : forest.origins) origin = ranks[origin];
}

void setAgeRanges(Forest& forest) {
  const auto extend = [](Regime& regime, double age) {
    regime.horizon = age;
    if (regime.youngestAge == 0) regime.youngestAge = age;
  };
  for (const Split& split : forest.splits) {
    extend(forest.regimes[split.regime], split.age);
    for (const Link& link : std::span(split.children).first(split.childCount)) {
      extend(forest.regimes[link.regime], split.age);
    }
  }
  for (Regime& regime : forest.regimes) {
    if (regime.horizon == 0) extend(regime, forest.splits.back().age);
  }
}

}  // namespace

std::vector<double> resolveStateFractions(const std::vector<double>& stateFractions, double fraction, int stateCount) {
  if (stateFractions.empty()) return std::vector<double>(stateCount, fraction);
  // A trait model takes starts from a model without the trait.
  if (stateCount == 1)
    return {std::accumulate(stateFractions.begin(), stateFractions.end(), 0.0) / std::ssize(stateFractions)};
  if (std::ssize(stateFractions) == stateCount) return stateFractions;
  failOption("sampling.fraction", {},
             formatText("has {} values for {} states. With `traits`, give one fraction, or one for each state.",
                        stateFractions.size(), stateCount));
}

std::vector<Forest> createForests(const Observations& observations, const ForestOptions& options) {
  requireUsable(observations, options);
  std::vector<Forest> forests;
  std::map<double, std::size_t> indexByFraction;
  for (std::size_t tree = 0; tree < observations.size(); ++tree) {
    const auto [entry, isNew] = indexByFraction.try_emplace(observations.samplings()[tree].fraction, forests.size());
    if (isNew) forests.push_back({createRegimes(observations, tree, options)});
    appendTree(forests[entry->second], observations, tree, options);
  }
  for (Forest& forest : forests) {
    sortByAge(forest);
    setAgeRanges(forest);
  }
  return forests;
}

std::vector<double> computeSampledShares(const Observations& observations, const ForestOptions& options) {
  requireUsable(observations, options);
  std::vector<double> shares;
  for (std::size_t index = 0; index < observations.size(); ++index) {
    const Tree& tree = observations.trees()[index];
    const std::vector<Regime> regimes = createRegimes(observations, index, options);
    const std::vector<int> regimeByNode = assignRegimes(tree, options.clades);
    double speciesCount = 0;
    for (std::size_t tipIndex = 0; const int tip : listTips(tree)) {
      const std::vector<double>& fractions = regimes[regimeByNode[tip]].fractions;
      const int state = options.stateCount > 1 ? observations.tipStates()[index][tipIndex++] : 0;
      speciesCount += state == unknownState
                          ? options.stateCount / std::accumulate(fractions.begin(), fractions.end(), 0.0)
                          : 1 / fractions[state];
    }
    shares.push_back(observations.tipCounts()[index] / speciesCount);
  }
  return shares;
}

}  // namespace cladence::lineages
