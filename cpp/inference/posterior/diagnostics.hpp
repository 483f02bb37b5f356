#pragma once

#include <span>
#include <vector>

#include "numeric/series.hpp"

// Monte Carlo errors from many short chains of one kernel. A series runs chain after chain.
namespace cladence {

/// The effective sample size for the mean of `values`, from the variance between the chains' means. That variance
/// shows autocorrelation at every lag. The result falls to 1 as chains stop moving, and never exceeds the count.
double estimateEffectiveSize(std::span<const double> values, int chainCount);

/// Returns the number of `values` below each, which must be finite.
std::vector<double> computeRanks(std::span<const double> values);

struct ChainAssessmentRequest {
  int chainCount = 0;
  /// As in `ChainTrace`.
  Series quantities;
  Series logLikelihoods;
  Series logWeights;
  Series proposalLogWeights;
};

struct ChainAssessment {
  /// For each quantity, the lower of those of its values and of their ranks. NaN where it is constant or undefined.
  Series effectiveSizes;
  /// Over the quantities and the log-likelihood.
  double minEffectiveSize = 0;
  /// The largest z-score of the change in a quantity's mean rank from the first third of the chains to the last.
  double driftScore = 0;
  double logMarginalLikelihood = 0;
  double logMarginalLikelihoodError = 0;
};

ChainAssessment assessChains(const ChainAssessmentRequest& request);

}  // namespace cladence
