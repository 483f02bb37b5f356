#pragma once

#include <vector>

#include "models/observations.hpp"

namespace cladence {

/// The estimate of a log rate, and its root mean square error.
struct LogRate {
  double mean = 0;
  double deviation = 0;
};

/// Estimates the rate at which a lineage of `trees` splits, at each of `ages`, by a penalized spline. The trees must
/// have a split after their origins.
std::vector<LogRate> estimateLogHazard(const std::vector<DatedTree>& trees, const std::vector<double>& ages);

}  // namespace cladence
