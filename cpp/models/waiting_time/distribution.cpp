#include "models/waiting_time/distribution.hpp"

#include <cmath>

#include "models/registry.hpp"
#include "models/waiting_time/phase_type.hpp"
#include "models/waiting_time/waiting_time_model.hpp"
#include "support/text.hpp"

namespace cladence {

std::unique_ptr<Clock> createClock(const ClockSpec& spec) {
  if (!spec.model) return createPhaseTypeClock(GeneralForm{spec.initial, spec.generator});
  const auto model = createModel({.model = *spec.model, .parameters = spec.parameters});
  if (const auto* waiting = dynamic_cast<const WaitingTimeModel*>(model.get()))
    return waiting->createClock(model->getGivenValues());
  fail(code::invalidOption,
       formatText("{} is not a waiting time. Use exponential, weibull or one of the Coxians.", *spec.model));
}

WaitingTime waitingTime(const WaitingTimeRequest& request) {
  const auto clock = createClock(request.clock);
  WaitingTime distribution{clock->mean(), clock->variance()};
  for (const double time : request.times) {
    distribution.density.push_back(std::exp(clock->logDensity(time)));
    distribution.survival.push_back(std::exp(clock->logSurvival(time)));
    distribution.hazard.push_back(clock->hazard(time));
  }
  for (const double probability : request.probabilities) distribution.quantiles.push_back(clock->quantile(probability));
  if (auto form = clock->generalForm()) {
    distribution.initial = std::move(form->initial);
    distribution.generator = std::move(form->generator);
  }
  return distribution;
}

}  // namespace cladence
