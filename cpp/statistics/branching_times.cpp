#include "statistics/branching_times.hpp"

#include <algorithm>

#include "numeric/sorting.hpp"
#include "tree/ages.hpp"
#include "tree/checks.hpp"

namespace cladence {

Series branchingTimes(const Tree& tree) {
  requireUltrametric(tree, "`branchingTimes`");
  Series ages = listSplitAges(tree, computeNodeAges(tree));
  sortAscending(ages);
  std::ranges::reverse(ages);
  return ages;
}

}  // namespace cladence
