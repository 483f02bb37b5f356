#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inference/fitted_model.hpp"
#include "inference/profile_curve.hpp"
#include "inference/replicates.hpp"
#include "inference/resampling.hpp"

namespace cladence {

/// What every replicate of a bootstrap needs.
struct RefitPlan {
  ResamplingDesign design;
  /// The parameters from which a costly search starts.
  std::vector<Values> warmStarts;
  /// The level of compression that is accurate enough for the observed trees.
  int compressionLevel = 0;
};

struct BootstrapPlanRequest {
  Data data;
  FittedModel fit;
  std::optional<std::string> conditionOn;
};

RefitPlan planBootstrap(BootstrapPlanRequest request);

struct BootstrapRequest {
  FittedModel fit;
  RefitPlan plan;
  Replicates replicates;
};

/// The estimates from one simulated set of trees.
struct BootstrapReplicate {
  Values parameters;
  Derived derived;
};

ReplicateBatch<BootstrapReplicate> runBootstrap(const BootstrapRequest& request);

struct BootstrapSummaryRequest {
  FittedModel fit;
  ResamplingDesign design;
  std::vector<BootstrapReplicate> results;
  double level = 0;
};

/// js/functions/resampling/bootstrap.ts documents the fields.
struct BootstrapEstimate {
  double estimate = 0;
  Interval interval{};
  double standardError = 0;
  double bias = 0;
  double biasCorrected = 0;
  std::vector<double> replicates;
};

struct BootstrapSummary {
  Named<BootstrapEstimate> parameters;
  Named<BootstrapEstimate> derived;
  std::vector<Warning> warnings;
};

BootstrapSummary summarizeBootstrap(const BootstrapSummaryRequest& request);

/// `replicates` must be finite, and not empty.
BootstrapEstimate summarizeReplicates(double estimate, std::vector<double> replicates, const Domain& domain,
                                      double level);

}  // namespace cladence
