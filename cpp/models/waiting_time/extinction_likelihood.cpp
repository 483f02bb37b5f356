#include "models/waiting_time/extinction_likelihood.hpp"

#include "models/waiting_time/sized_extinction_likelihood.hpp"

namespace cladence {

std::unique_ptr<Likelihood> createExtinctionLikelihood(const ChainModel& model, const Observations& observations) {
  const int phaseCount = getPhaseCount(model.spec());
  if (phaseCount <= 2) return std::make_unique<ExtinctionLikelihood<2>>(model, observations);
  if (phaseCount <= 4) return std::make_unique<ExtinctionLikelihood<4>>(model, observations);
  return createLongChainLikelihood(model, observations);
}

}  // namespace cladence
