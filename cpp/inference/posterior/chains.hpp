#pragma once

#include <vector>

#include "inference/posterior/mixture.hpp"
#include "inference/posterior/target.hpp"
#include "numeric/random.hpp"
#include "numeric/series.hpp"

namespace cladence {

/// A Metropolis-Hastings kernel for the prior times the likelihood to the power `inverseTemperature`.
struct SamplerKernel {
  double inverseTemperature = 0;
  /// Of the proposal mixture. With none, each step is an independent draw from the prior.
  std::vector<MixtureComponent> components;
  /// The probability that a step proposes an independent draw from the mixture, and not a local move.
  double globalShare = 0.8;
  /// The median size of a local move.
  double stepSize = 0.5;
};

/// States, chain after chain.
struct ChainStates {
  /// End to end.
  Series points;
  Series logLikelihoods;
};

struct MoveCounts {
  double globalProposed = 0;
  double globalAccepted = 0;
  double localProposed = 0;
  double localAccepted = 0;
  double solverFailures = 0;
};

struct ChainRequest {
  PosteriorProblem problem;
  SamplerKernel kernel;
  /// One state for each chain. Without log-likelihoods, they are evaluated.
  ChainStates starts;
  double seed = 0;
  /// Distinct for each request of one seed.
  double stream = 0;
  int firstChain = 0;
  int chainCount = 0;
  int recordCount = 0;
  int stepsPerRecord = 1;
  bool recordsQuantities = false;
};

/// Each series runs chain after chain. A log weight is the log density of the target over that of the mixture.
struct ChainTrace {
  ChainStates states;
  /// One for each record.
  Series logWeights;
  /// `ParameterSpace::computeQuantities` of each record, end to end.
  Series quantities;
  /// One for each step; NaN for a local move.
  Series proposalLogWeights;
  /// Each chain's first proposal at which the solver failed, and its log weight without the likelihood.
  Series failedPoints;
  Series failedLogWeights;
  MoveCounts counts;
};

/// Each chain has its own random stream, so the result does not depend on how chains are divided among requests.
ChainTrace advanceChains(ChainRequest request);

struct PriorDrawRequest {
  ModelSpec model;
  SamplerLayout layout;
  Replicates replicates;
};

/// Returns the quantities of draws from the prior, end to end.
Series drawPriorQuantities(const PriorDrawRequest& request);

/// The random stream of one chain. Chain -1 is that of the adaptation between requests.
Random createChainRandom(double seed, double stream, int chain);

}  // namespace cladence
