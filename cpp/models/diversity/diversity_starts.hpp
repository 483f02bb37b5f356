#pragma once

#include <vector>

#include "models/search_hints.hpp"

namespace cladence {

/// Evaluates a path of plausible values, from `constantRates` through ever earlier saturation to a net rate of
/// `maxNetRate`, and returns its local maxima. A maximization costs about a hundred evaluations, so they must be few.
std::vector<Values> selectDiversityStarts(const StartContext& context, const Values& constantRates, double maxNetRate);

}  // namespace cladence
