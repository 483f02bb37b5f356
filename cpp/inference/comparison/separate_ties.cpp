#include "inference/comparison/separate_ties.hpp"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

#include "models/origin_ties.hpp"
#include "numeric/sorting.hpp"
#include "tree/ages.hpp"

namespace cladence {

std::optional<Observations> separateOriginTies(const Observations& observations) {
  constexpr std::string_view analysis = "`compareModels`";
  // The tips of a dated tree may disagree on an age by this tolerance.
  const auto ties = findOriginTies(observations, analysis, ultrametricTolerance);
  if (std::ranges::none_of(ties, [](const OriginTies& tie) { return tie.count > 0; })) return {};
  Data data{.independent = true};
  for (const DatedTree& tree : observations.getDatedTrees(analysis)) {
    const auto [count, gap] = ties[data.branchingTimes.size()];
    auto& ages = data.branchingTimes.emplace_back(tree.ages);
    sortAscending(ages);
    for (std::size_t rank = 1; rank <= count; ++rank) {
      ages[ages.size() - rank] = tree.origin - gap * static_cast<double>(rank) / static_cast<double>(count + 1);
    }
    if (tree.founders == 2) ages.push_back(tree.origin);
  }
  return Observations(std::move(data), observations.scheme());
}

}  // namespace cladence
