#pragma once

#include <vector>

#include "numeric/series.hpp"

namespace cladence {

struct DrawSummaryRequest {
  /// Of one quantity. Those of the posterior are finite and not all equal.
  Series posteriorDraws;
  Series priorDraws;
  double level = 0.95;
};

/// js/functions/posterior/result.ts documents the fields of this struct and the next.
struct DensityCurves {
  std::vector<double> values;
  std::vector<double> posterior;
  std::vector<double> prior;
  bool isLogScale = false;
};

struct DrawSummary {
  double mean = 0;
  double median = 0;
  double sd = 0;
  std::vector<double> interval;
  std::vector<double> priorInterval;
  double priorOverlap = 0;
  DensityCurves densities;
};

DrawSummary summarizeDraws(const DrawSummaryRequest& request);

}  // namespace cladence
