#pragma once

#include <vector>

#include "inference/posterior/chains.hpp"

namespace cladence {

struct AdaptationRequest {
  ModelSpec model;
  SamplerLayout layout;
  /// The kernel that produced `states` and `counts`.
  SamplerKernel kernel;
  ChainStates states;
  /// Of `states`; empty for draws from the prior.
  Series logWeights;
  MoveCounts counts;
  int chainCount = 0;
  /// From `selectModes`.
  std::vector<MixtureComponent> modes;
  double seed = 0;
  double stream = 0;
};

struct Adaptation {
  SamplerKernel kernel;
  ChainStates starts;
  /// Of the slowest parameter in the request's states, in records.
  double autocorrelationTime = 1;
};

/// One stage of sequential Monte Carlo: raises the inverse temperature as far as the states allow, fits the next
/// kernel to the reweighted states, and resamples the chains' starts from them. At an inverse temperature of 1 it
/// only refits the kernel, and each chain continues.
Adaptation adaptSampler(const AdaptationRequest& request);

}  // namespace cladence
