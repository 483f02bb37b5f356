#pragma once

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace cladence {

/// The step size and the step limit of an ODE solver. The default is accurate to about 1e-11.
struct SolverOptions {
  /// The step size is proportional to it. At most 1.
  double coarseness = 0.125;
  double maxSteps = 400'000;

  /// A step covers about one factor of e in the likelihood, and a maximum has at most a few for each tip. So a search
  /// can reject rates that need more steps, and those that the default options would reject.
  static SolverOptions forSearch(double coarseness, double tips) {
    const SolverOptions full;
    coarseness = std::max(coarseness, full.coarseness);
    return {coarseness, std::min(300 + 3 * tips, 1.5 * full.maxSteps * full.coarseness) / coarseness};
  }

  void requireStepCount(double steps) const {
    if (steps > maxSteps)
      fail(code::limit, formatText("The ODE solver exceeded {} steps: the rates are too high for the age of the tree. "
                                   "Check the unit of time.",
                                   static_cast<int>(maxSteps)));
  }
};

}  // namespace cladence
