#pragma once

#include <memory>

#include "models/waiting_time/chain_likelihood.hpp"

namespace cladence {

/// Returns the likelihood of Coxian speciation with constant extinction, for trees with one sampling fraction. Its
/// values are those of `flattenChain`, followed by mu.
std::unique_ptr<Likelihood> createExtinctionLikelihood(const ChainModel& model, const Observations& observations);

}  // namespace cladence
