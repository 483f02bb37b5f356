#include "models/origin_ties.hpp"

#include <algorithm>

#include "tree/ages.hpp"

namespace cladence {
namespace {

/// Counts the extra splits of a polytomy at the crown. Rounded tip lengths may put their ages just below the crown age.
int countCrownSplits(const Tree& tree) {
  const auto depths = computeCrownDepths(tree);
  int splits = -1;
  for (int node = 1; node < tree.size(); ++node) splits += !tree.isFirstChild(node) && depths[tree.parents[node]] == 0;
  return splits;
}

}  // namespace

std::vector<OriginTies> findOriginTies(const Observations& observations, std::string_view analysis, double tolerance) {
  std::vector<OriginTies> ties;
  for (const DatedTree& tree : observations.getDatedTrees(analysis)) {
    const double tiedAge = tree.origin * (1 - tolerance);
    auto count = std::ranges::count_if(tree.ages, [&](double age) { return age >= tiedAge; });
    if (!observations.trees().empty() && tree.founders == 2)
      count = std::max<std::ptrdiff_t>(count, countCrownSplits(observations.trees()[ties.size()]));
    std::vector<double> ages = tree.ages;
    ages.push_back(0);
    const auto next = ages.end() - 1 - count;
    std::ranges::nth_element(ages, next);
    ties.push_back({static_cast<std::size_t>(count), tree.origin - *next});
  }
  return ties;
}

}  // namespace cladence
