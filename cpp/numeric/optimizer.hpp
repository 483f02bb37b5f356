#pragma once

#include "numeric/derivatives.hpp"
#include "numeric/objective.hpp"

namespace cladence {

struct Maximum {
  Point point;
  double value = 0;
  bool converged = false;
};

/// Finds a local maximum in the box by a trust-region quasi-Newton method. At rough precision it ends about 1e-3 short.
Maximum maximize(const Objective& objective, Point start, Precision precision);

/// The smallest difference in the objective that is not rounding.
double estimateRoundingError(double value);

}  // namespace cladence
