#include "inference/solver_limit.hpp"

#include <algorithm>
#include <cstddef>

#include "support/error.hpp"

namespace cladence {

bool isAtSolverLimit(Search& search, const Values& values) {
  const SearchSpace space = search.createSpace(search.getHeldValues());
  const Objective box = space.createObjective(search.likelihood());
  const Point point = space.toPoint(values);
  try {
    for (std::size_t axis = 0; axis < point.size(); ++axis) {
      for (const double step : {-0.02, 0.02}) {
        Point moved = point;
        moved[axis] = std::clamp(point[axis] + step, box.lower[axis], box.upper[axis]);
        (void)search.likelihood().evaluateApproximate(space.toValues(moved));
      }
    }
  } catch (const Error& error) {
    if (error.code != code::limit) throw;
    return true;
  }
  return false;
}

}  // namespace cladence
