#include "models/tip_states.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "support/text.hpp"
#include "tree/find_tips.hpp"

namespace cladence {
namespace {

constexpr int noRow = -1;
constexpr int maxListedNames = 5;

std::string normalizeLabel(std::string_view label) {
  std::string normalized(label);
  std::ranges::replace(normalized, ' ', '_');
  return normalized;
}

/// Finds the row of a trait table for a tip label.
class RowIndex {
 public:
  explicit RowIndex(const TraitTable& traits) : traits_(traits) {
    rows_.reserve(traits.labels.size());
    for (int row = 0; row < std::ssize(traits.labels); ++row) rows_.emplace(normalizeLabel(traits.labels[row]), row);
  }

  int findRow(std::string_view label) const {
    const auto [first, last] = rows_.equal_range(normalizeLabel(label));
    const auto isExact = [&](const auto& entry) { return traits_.labels[entry.second] == label; };
    if (const auto exact = std::find_if(first, last, isExact); exact != last) return exact->second;
    if (first == last) return noRow;
    const auto differs = [&](const auto& entry) {
      return traits_.states[entry.second] != traits_.states[first->second];
    };
    if (std::any_of(first, last, differs)) {
      failOption("traits", {},
                 formatText("has several labels that match the tip \"{}\", with different states.", label));
    }
    return first->second;
  }

 private:
  const TraitTable& traits_;
  std::unordered_multimap<std::string, int> rows_;
};

/// The tips that have no row, and whether each row has a tip.
struct Coverage {
  /// A star tree of the tips that have no row.
  Tree unlistedTips;
  std::vector<char> isRowUsed;

  int countUnlistedTips() const { return unlistedTips.size() - 1; }
};

Coverage computeCoverage(std::span<const Tree> trees, const TraitTable& traits) {
  const RowIndex index(traits);
  Coverage coverage{.unlistedTips = {.parents = {-1}}, .isRowUsed = std::vector<char>(traits.labels.size())};
  coverage.unlistedTips.labels.push("");
  for (const Tree& tree : trees) {
    for (const int tip : listTips(tree)) {
      if (const int row = index.findRow(tree.labels[tip]); row != noRow) {
        coverage.isRowUsed[row] = true;
      } else {
        coverage.unlistedTips.parents.push_back(0);
        coverage.unlistedTips.labels.push(tree.labels[tip]);
      }
    }
  }
  return coverage;
}

/// Lists the first labels that match no tip, each with the nearest tips. A misspelt label leaves its tip unlisted, so
/// those tips are the candidates if there are any.
std::string listUnmatchedLabels(std::span<const Tree> trees, const TraitTable& traits, const Coverage& coverage) {
  const Tree& candidates = coverage.countUnlistedTips() > 0 ? coverage.unlistedTips : trees.front();
  std::string list;
  for (int row = 0, listedCount = 0; row < std::ssize(traits.labels) && listedCount < maxListedNames; ++row) {
    if (coverage.isRowUsed[row]) continue;
    list += formatText(" \"{}\": {}", traits.labels[row], suggestTipNames(candidates, traits.labels[row]));
    ++listedCount;
  }
  return list;
}

}  // namespace

std::vector<int> matchTipStates(const Tree& tree, const TraitTable& traits) {
  const RowIndex index(traits);
  std::vector<int> states;
  for (const int tip : listTips(tree)) {
    const int row = index.findRow(tree.labels[tip]);
    states.push_back(row == noRow ? unknownState : traits.states[row]);
  }
  return states;
}

void failForUnmatchedTraits(std::span<const Tree> trees, const TraitTable& traits) {
  failOption("traits", {},
             formatText("gives a state to none of the tips.{}",
                        listUnmatchedLabels(trees, traits, computeCoverage(trees, traits))));
}

std::vector<Warning> checkTraitTable(std::span<const Tree> trees, const TraitTable& traits,
                                     std::span<const std::string> stateNames) {
  const Coverage coverage = computeCoverage(trees, traits);
  std::vector<Warning> warnings;
  if (const int count = coverage.countUnlistedTips(); count > 0) {
    std::string names;
    for (int tip = 1; tip <= std::min(count, maxListedNames); ++tip) {
      names += formatText("{}\"{}\"", tip > 1 ? ", " : "", coverage.unlistedTips.labels[tip]);
    }
    warnings.push_back({"unknown-states",
                        formatText("{} {} no entry in `traits`, and so an unknown state: {}{}.", count,
                                   count == 1 ? "tip has" : "tips have", names, count > maxListedNames ? ", …" : "")});
  }
  if (const auto count = std::ranges::count(coverage.isRowUsed, 0); count > 0) {
    warnings.push_back(
        {"unmatched-labels",
         formatText("{} {} no tip.{}", count, count == 1 ? "label in `traits` matches" : "labels in `traits` match",
                    listUnmatchedLabels(trees, traits, coverage))});
  }
  std::vector<char> isStateUsed(stateNames.size());
  for (std::size_t row = 0; row < traits.states.size(); ++row) {
    if (coverage.isRowUsed[row] && traits.states[row] != unknownState) isStateUsed[traits.states[row]] = true;
  }
  for (std::size_t state = 0; state < stateNames.size(); ++state) {
    if (isStateUsed[state]) continue;
    warnings.push_back(
        {"absent-state",
         formatText(
             "No tip has the state \"{}\", so the tree does not determine its rates. Remove its entries from `traits`.",
             stateNames[state])});
  }
  return warnings;
}

}  // namespace cladence
