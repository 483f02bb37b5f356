#pragma once

#include "molecular/relative_rates.hpp"
#include "numeric/random.hpp"
#include "numeric/series.hpp"
#include "tree/tree.hpp"

// The Monte Carlo P-value of CorrTest: what the logit would be on this tree if branch rates were independent.
namespace cladence {

struct NullModel {
  /// Strictly binary, with lengths in relative time.
  Tree timeTree;
  /// The standard deviation of the log rate.
  double sd = 0;
  /// The sampling error of a branch of mean duration, as a share of its length.
  double noise = 0;
  /// With sisters entered both ways round, as in the replicates.
  double observedLogit = 0;
};

/// Dates a binary tree by its relative rates, and finds `sd` and `noise` under which sisters differ as they do in it.
NullModel fitNullModel(const Tree& tree, const RelativeRates& rates);

struct NullRequest {
  NullModel model;
  Replicates replicates;
};

Series simulateLogits(const NullRequest& request);

}  // namespace cladence
