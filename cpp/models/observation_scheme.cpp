#include "models/observation_scheme.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

template <class Enum>
Enum parseEnum(const auto& names, std::string_view name) {
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

}  // namespace

std::vector<double> expandPerTree(const PerTree& given, std::size_t treeCount, std::string_view option) {
  const auto* list = std::get_if<std::vector<double>>(&given);
  if (!list) return std::vector<double>(treeCount, std::get<double>(given));
  if (list->size() == treeCount) return *list;
  failOption(option, {},
             formatText("has {} values for {} {}. Give one number, or one for each tree.", list->size(), treeCount,
                        treeCount == 1 ? "tree" : "trees"));
}

Condition ObservationScheme::getCondition() const { return parseEnum<Condition>(conditionNames, condition); }

std::vector<Sampling> ObservationScheme::resolveSampling(const std::vector<double>& tipCounts) const {
  const auto scheme = parseEnum<SamplingScheme>(samplingSchemeNames, sampling.scheme);
  const std::size_t treeCount = tipCounts.size();
  const auto fractions = expandPerTree(sampling.fraction.value_or(1.0), treeCount, "sampling.fraction");
  const auto totals = expandPerTree(sampling.totalSpecies.value_or(0.0), treeCount, "sampling.totalSpecies");
  const auto cutoffAges = expandPerTree(sampling.cutoffAge.value_or(0.0), treeCount, "sampling.cutoffAge");
  std::vector<Sampling> resolved(treeCount);
  for (std::size_t tree = 0; tree < treeCount; ++tree) {
    resolved[tree] = {.scheme = scheme, .fraction = fractions[tree], .cutoffAge = cutoffAges[tree]};
    if (!sampling.totalSpecies) continue;
    if (totals[tree] < tipCounts[tree]) {
      failOption("sampling.totalSpecies", totals[tree],
                 formatText("is {}, which is fewer than the tree's {} tips.", totals[tree], tipCounts[tree]));
    }
    if (scheme != SamplingScheme::uniform) {
      resolved[tree].totalSpecies = totals[tree];
    } else if (tipCounts[tree] > 0) {
      resolved[tree].fraction = tipCounts[tree] / totals[tree];
    } else {
      failOption("sampling.totalSpecies", totals[tree], "gives no fraction without `tips`. Give `sampling.fraction`.");
    }
  }
  return resolved;
}

}  // namespace cladence
