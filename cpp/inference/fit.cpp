#include "inference/fit.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "inference/solver_limit.hpp"
#include "models/registry.hpp"

namespace cladence {

Named<std::variant<bool, double>> listScalarSettings(const ModelSpec& spec) {
  Named<std::variant<bool, double>> settings;
  for (const auto& [name, value] : spec.settings) {
    if (value.flag) settings.emplace_back(name, *value.flag);
    if (value.number) settings.emplace_back(name, *value.number);
  }
  return settings;
}

Derived computeFiniteDerived(const Model& model, const Values& values, const std::vector<double>& tipCounts) {
  Derived derived = model.computeDerived(values, tipCounts);
  std::erase_if(derived, [](const auto& entry) { return !std::isfinite(entry.second); });
  return derived;
}

Fit summarizeEstimation(const Estimation& estimation, const FitCache& cache) {
  const Model& model = *estimation.model;
  const Observations& observations = cache.observations();
  const Estimate& best = estimation.maxima.front();
  Uncertainty uncertainty = estimateUncertainty(best.values, *estimation.search);
  const int freeCount = std::ranges::count(model.getFixedValues(), std::optional<double>());
  const double sampleSize = observations.countTips() - static_cast<double>(observations.size());
  const double deviance = estimation.criterionPenalty - 2 * best.logLikelihood;

  Fit fit{.settings = listScalarSettings(model.spec()),
          .parameters = model.parameters().groupByName({best.values.begin(), best.values.end()}),
          .logLikelihood = best.logLikelihood,
          .parameterCount = freeCount,
          .sampleSize = sampleSize,
          .aic = deviance + 2 * freeCount,
          .bic = deviance + freeCount * std::log(sampleSize),
          .standardErrors = model.parameters().groupByName(uncertainty.standardErrors),
          .covariance = std::move(uncertainty.covariance),
          .derived = computeFiniteDerived(model, best.values, observations.tipCounts()),
          .converged = best.converged,
          .warnings = model.getWarnings(best.values, observations),
          .tips = observations.countTips(),
          .starts = cache.startCount};
  if (sampleSize > freeCount + 1) fit.aicc = fit.aic + 2.0 * freeCount * (freeCount + 1) / (sampleSize - freeCount - 1);
  fit.warnings.append_range(uncertainty.warnings);
  if (const auto warning = checkSecondMaximum(estimation.maxima, *estimation.search)) fit.warnings.push_back(*warning);
  if (!fit.converged) {
    fit.warnings.push_back({"not-converged",
                            "The optimizer reached its limit of rounds while the log-likelihood was still increasing. "
                            "Try a model with fewer parameters."});
  } else if (std::ranges::contains(fit.warnings, "ridge", &Warning::code) &&
             isAtSolverLimit(*estimation.search, best.values)) {
    fit.converged = false;
    fit.warnings.push_back({"not-converged",
                            "The search ended on a ridge, at the highest rates that the solver can integrate. The "
                            "likelihood may be higher beyond. Try a model with fewer parameters."});
  }
  if (observations.isDated()) fit.origin = observations.getOldestOrigin(model.spec().model);
  return fit;
}

double computeLogLikelihood(LikelihoodRequest request) {
  const auto model = createModel(request.model);
  const Values values = model->getGivenValues();
  const Observations observations(std::move(request.data), std::move(request.scheme));
  model->requireSupported(observations);
  // A probability of 0 may meet a negative weight, or another 0 that it is conditioned on.
  const double value = model->createLikelihood(observations)->evaluateExact(values);
  return std::isfinite(value) ? value : -infinity;
}

Fit fit(FitRequest request) {
  const auto model = createModel(request.model);
  FitCache cache({std::move(request.data), std::move(request.scheme)});
  model->requireSupported(cache.observations());
  return summarizeEstimation(getEstimator(request.model).estimate(request.model, cache, {request.extraStarts}), cache);
}

}  // namespace cladence
