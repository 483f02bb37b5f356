#include "models/waiting_time/sized_extinction_likelihood.hpp"

namespace cladence {

std::unique_ptr<Likelihood> createLongChainLikelihood(const ChainModel& model, const Observations& observations) {
  return std::make_unique<ExtinctionLikelihood<maxPhases>>(model, observations);
}

}  // namespace cladence
