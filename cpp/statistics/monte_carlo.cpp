#include "statistics/monte_carlo.hpp"

#include <algorithm>
#include <cmath>

namespace cladence {
namespace {

/// `sign` is 1 for the upper tail and -1 for the lower.
PValue computeTail(std::span<const double> simulated, double observed, double sign) {
  const double tolerance = 1e-9 * std::abs(observed);
  const auto extremeCount =
      std::ranges::count_if(simulated, [&](double value) { return sign * (value - observed) >= -tolerance; });
  return {(static_cast<double>(extremeCount) + 1) / (static_cast<double>(simulated.size()) + 1), extremeCount == 0};
}

}  // namespace

PValue computeUpperTail(std::span<const double> simulated, double observed) {
  return computeTail(simulated, observed, 1);
}

PValue computeTwoSidedPValue(std::span<const double> simulated, double observed) {
  const PValue tail =
      std::ranges::min(computeTail(simulated, observed, 1), computeTail(simulated, observed, -1), {}, &PValue::pValue);
  return {std::min(2 * tail.pValue, 1.0), tail.pValueIsUpperBound};
}

}  // namespace cladence
