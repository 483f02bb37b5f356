#include "inference/fitted_model.hpp"

#include <cmath>

#include "models/registry.hpp"
#include "support/text.hpp"

namespace cladence {

std::unique_ptr<Model> restoreModel(const FittedModel& fit, const Observations& observations) {
  auto model = createModel(fit.model);
  model->requireSupported(observations);
  const auto likelihood = model->createLikelihood(observations);
  if (!fit.logLikelihood) return model;
  const double actual = likelihood->evaluateExact(model->getGivenValues());
  if (std::abs(actual - *fit.logLikelihood) < 1e-3 + 1e-7 * std::abs(*fit.logLikelihood)) return model;
  failOption(
      "fit", {},
      formatText("is not a maximum for these data: its log-likelihood is {}, and on them its parameters give {}. "
                 "Pass the trees that it was fitted to.",
                 *fit.logLikelihood, actual));
}

}  // namespace cladence
