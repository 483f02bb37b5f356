#include "models/observations.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "models/tip_states.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "tree/ages.hpp"
#include "tree/checks.hpp"

namespace cladence {
namespace {

DatedTree createDatedTree(std::vector<double> ages, std::optional<double> stemAge) {
  const auto oldest = std::ranges::max_element(ages);
  const double crownAge = ages.empty() ? 0 : *oldest;
  if (stemAge) {
    // A stem age that is the crown's may come out a rounding error below it.
    if (*stemAge >= crownAge * (1 - 1e-9)) return {std::max(*stemAge, crownAge), 1, std::move(ages)};
    failOption("stemAge", stemAge, formatText("is {}, which is younger than the crown at {}.", *stemAge, crownAge));
  }
  if (crownAge == 0) fail(code::unsuitableTree, "The tree has an age of 0. Export it again with its branch lengths.");
  *oldest = ages.back();
  ages.pop_back();
  return {crownAge, 2, std::move(ages)};
}

template <class Item>
std::vector<Item> selectItems(const std::vector<Item>& items, const std::vector<std::size_t>& indices) {
  std::vector<Item> selected;
  for (const std::size_t index : indices) {
    if (index < items.size()) selected.push_back(items[index]);
  }
  return selected;
}

}  // namespace

Observations::Observations(Data data, ObservationScheme scheme, std::vector<std::vector<int>> tipStates)
    : data_(std::move(data)),
      scheme_(std::move(scheme)),
      condition_(scheme_.getCondition()),
      tipStates_(std::move(tipStates)) {
  if (!data_.independent) requireDistinctTaxa(data_.trees);
  for (const Tree& tree : data_.trees) {
    const auto pruned = dropSampledAncestors(tree);
    tipCounts_.push_back((pruned ? *pruned : tree).tipCount());
  }
  for (const auto& ages : data_.branchingTimes) tipCounts_.push_back(static_cast<double>(ages.size()) + 1);
  samplings_ = scheme_.resolveSampling(tipCounts_);
  if (scheme_.stemAge) stemAges_ = expandPerTree(*scheme_.stemAge, size(), "stemAge");
  if (!scheme_.traits || !tipStates_.empty()) return;
  for (const Tree& tree : data_.trees) tipStates_.push_back(matchTipStates(tree, *scheme_.traits));
}

double Observations::countTips() const { return std::reduce(tipCounts_.begin(), tipCounts_.end()); }

double Observations::countSpecies() const {
  double species = 0;
  for (std::size_t tree = 0; tree < size(); ++tree) {
    species += samplings_[tree].totalSpecies.value_or(tipCounts_[tree] / samplings_[tree].fraction);
  }
  return species;
}

bool Observations::isCompletelySampled() const { return std::ranges::all_of(samplings_, &Sampling::isComplete); }

bool Observations::isDated() const {
  if (!isDated_) {
    isDated_ =
        !datedTrees_.empty() || std::ranges::all_of(data_.trees, [](const Tree& tree) { return isUltrametric(tree); });
  }
  return *isDated_;
}

void Observations::requireSplit(const Tree& tree, std::string_view analysis) const {
  if (stemAges_.empty() && tree.isTip(findCrown(tree))) requireTips(tree, 2, analysis);
}

const std::vector<DatedTree>& Observations::getDatedTrees(std::string_view analysis) const {
  if (!datedTrees_.empty()) return datedTrees_;
  std::vector<DatedTree> dated;
  const auto addTree = [&](std::vector<double> ages) {
    const auto stemAge = stemAges_.empty() ? std::nullopt : std::optional(stemAges_[dated.size()]);
    dated.push_back(createDatedTree(std::move(ages), stemAge));
  };
  forEachInSet(data_.trees, [&](const Tree& tree) {
    requireSplit(tree, analysis);
    requireUltrametric(tree, analysis);
    addTree(listSplitAges(tree, computeNodeAges(tree)));
  });
  std::ranges::for_each(data_.branchingTimes, addTree);
  return datedTrees_ = std::move(dated);
}

double Observations::getOldestOrigin(std::string_view analysis) const {
  return std::ranges::max_element(getDatedTrees(analysis), {}, &DatedTree::origin)->origin;
}

const Branches& Observations::getBranches(std::string_view analysis) const {
  if (branches_) return *branches_;
  if (data_.trees.empty()) {
    fail(code::unsuitableTree,
         formatText("{} needs the tree itself: branching times do not give its branches.", analysis));
  }
  std::vector<double> pendant;
  std::vector<double> internal;
  forEachInSet(data_.trees, [&](const Tree& tree) {
    requireSplit(tree, analysis);
    requireLengths(tree, analysis);
    requireRooted(tree, analysis);
    forEachBranchLength(tree,
                        [&](double length, bool isPendant) { (isPendant ? pendant : internal).push_back(length); });
  });
  if (!stemAges_.empty()) {
    for (const DatedTree& tree : getDatedTrees(formatText("{} with a stem age", analysis))) {
      const double crownAge = tree.ages.empty() ? 0 : std::ranges::max(tree.ages);
      (tree.ages.empty() ? pendant : internal).push_back(tree.origin - crownAge);
    }
  }
  return branches_.emplace(compressBranches(pendant, std::move(internal)));
}

void Observations::requireOlderSplits(std::string_view analysis) const {
  const auto hasSplitAtPresent = [](const DatedTree& tree) { return std::ranges::contains(tree.ages, 0.0); };
  if (std::ranges::none_of(getDatedTrees(analysis), hasSplitAtPresent)) return;
  const auto refuse = [&](std::string_view location) {
    fail(code::unsuitableTree, formatText("{} gives no probability to a split at age 0, and {}.", analysis, location));
  };
  forEachInSet(data_.trees, [&](const Tree& tree) {
    const auto ages = computeNodeAges(tree);
    for (int node = 2; node < tree.size(); ++node) {
      if (tree.isFirstChild(node) || ages[tree.parents[node]] > 0) continue;
      refuse(formatText("{} and {} split there. Keep one tip of each such group with `dropTips`",
                        describeNode(tree, node - 1), describeNode(tree, findFirstTip(tree, node))));
    }
  });
  refuse("the branching times hold one");
}

Observations Observations::selectTrees(const std::vector<std::size_t>& indices) const {
  ObservationScheme scheme = scheme_;
  scheme.sampling = {.scheme = "uniform", .fraction = samplings_[indices.front()].fraction};
  if (scheme.stemAge) scheme.stemAge = selectItems(stemAges_, indices);
  return {{selectItems(data_.trees, indices), selectItems(data_.branchingTimes, indices), true},
          std::move(scheme),
          selectItems(tipStates_, indices)};
}

std::vector<Observations> Observations::partitionByFraction() const {
  std::map<double, std::vector<std::size_t>> treesByFraction;
  for (std::size_t tree = 0; tree < size(); ++tree) treesByFraction[samplings_[tree].fraction].push_back(tree);
  std::vector<Observations> parts;
  if (treesByFraction.size() == 1) return parts;
  for (const auto& [fraction, indices] : treesByFraction) parts.push_back(selectTrees(indices));
  return parts;
}

}  // namespace cladence
