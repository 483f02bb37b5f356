#pragma once

#include <optional>
#include <string>

#include "inference/fitted_model.hpp"
#include "inference/replicates.hpp"
#include "inference/resampling.hpp"

namespace cladence {

struct RatioPlanRequest {
  Data data;
  FittedModel nullFit;
  FittedModel alternativeFit;
  std::optional<std::string> conditionOn;
};

struct RatioPlan {
  ResamplingDesign design;
  /// Twice the alternative's log-likelihood less the null's, on the observed trees.
  double statistic = 0;
};

RatioPlan planRatioTest(RatioPlanRequest request);

struct RatioRequest {
  FittedModel nullFit;
  FittedModel alternativeFit;
  ResamplingDesign design;
  Replicates replicates;
};

/// Returns the statistic on each set of trees simulated from the null.
ReplicateBatch<double> runRatioTest(const RatioRequest& request);

}  // namespace cladence
