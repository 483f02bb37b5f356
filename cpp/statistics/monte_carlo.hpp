#pragma once

#include <span>

#include "numeric/series.hpp"

namespace cladence {

struct PValue {
  double pValue = 1;
  /// True where no simulated value is as extreme as the observed one, so that `pValue` is at its floor.
  bool pValueIsUpperBound = false;
};

/// The share of values at least as large as `observed`, counting it among them. Values within a relative 1e-9 tie.
PValue computeUpperTail(std::span<const double> simulated, double observed);

/// Twice the smaller tail.
PValue computeTwoSidedPValue(std::span<const double> simulated, double observed);

struct PValueRequest {
  Series simulated;
  double observed = 0;
};

inline PValue computePValue(const PValueRequest& request) {
  return computeUpperTail(request.simulated, request.observed);
}

}  // namespace cladence
