#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "inference/fitted_model.hpp"
#include "inference/replicates.hpp"
#include "inference/resampling.hpp"
#include "support/named.hpp"

namespace cladence {

struct LeftOutStatistic {
  std::string statistic;
  std::string message;
};

/// The summaries of one set of trees. A statistic is NaN where it is undefined.
struct TreeSummaries {
  double gamma = notANumber;
  double tipCount = notANumber;
  double treeAge = notANumber;
  double beta = notANumber;
  double colless = notANumber;
  /// The largest distance of `lengthShares` from their mean over all sets; 0 until that mean is known.
  double branchLengths = notANumber;
  /// The share of branches up to each length of the plan.
  Series lengthShares;
  /// The number of lineages at each age of the plan.
  Series lineages;
};

/// What the replicates and the summary need of the observed trees.
struct AdequacyPlan {
  ResamplingDesign design;
  /// Where the branch-length distribution and the lineages are evaluated.
  Series lengths;
  Series ages;
  TreeSummaries observed;
  std::vector<LeftOutStatistic> leftOut;
};

struct AdequacyPlanRequest {
  Data data;
  FittedModel fit;
};

AdequacyPlan planAdequacy(AdequacyPlanRequest request);

struct AdequacyRequest {
  FittedModel fit;
  /// Posterior draws by parameter label, one of which each replicate takes at random. Empty for a fit.
  std::map<std::string, Series> draws;
  AdequacyPlan plan;
  Replicates replicates;
};

ReplicateBatch<TreeSummaries> runAdequacy(const AdequacyRequest& request);

/// js/functions/resampling/adequacy.ts documents the fields.
struct AdequacyStatistic {
  double observed = 0;
  std::vector<double> simulated;
  double pValue = 1;
  bool pValueIsUpperBound = false;
  std::optional<bool> rejected;
  std::string conditionOn;
};

struct LineageEnvelope {
  std::vector<double> ages;
  std::vector<double> observed;
  std::vector<double> lower;
  std::vector<double> median;
  std::vector<double> upper;
};

struct Adequacy {
  Named<AdequacyStatistic> statistics;
  std::optional<LineageEnvelope> envelope;
  std::vector<LeftOutStatistic> leftOut;
  std::vector<Warning> warnings;
};

struct AdequacySummaryRequest {
  AdequacyPlan plan;
  std::vector<TreeSummaries> results;
  double level = 0;
};

Adequacy summarizeAdequacy(AdequacySummaryRequest request);

}  // namespace cladence
