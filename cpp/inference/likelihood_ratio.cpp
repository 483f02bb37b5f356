#include "inference/likelihood_ratio.hpp"

#include <cmath>
#include <utility>

#include "inference/estimator.hpp"
#include "models/registry.hpp"

namespace cladence {
namespace {

/// Nested fits that agree differ by the tolerance of the solvers, and must give exactly 0.
double computeStatistic(double nullLogLikelihood, double alternativeLogLikelihood) {
  const double statistic = 2 * (alternativeLogLikelihood - nullLogLikelihood);
  const double tolerance = 1e-6 + 1e-8 * std::abs(nullLogLikelihood);
  return statistic < tolerance && statistic > -100 * tolerance ? 0 : statistic;
}

bool hasSameSampling(const SamplingOption& one, const SamplingOption& other) {
  return one.scheme == other.scheme && one.fraction == other.fraction && one.totalSpecies == other.totalSpecies &&
         one.cutoffAge == other.cutoffAge;
}

/// Returns the trees of `replicate` under another sampling scheme, with the replicate's own totals where it has them.
Observations changeSampling(const Observations& replicate, const SamplingOption& sampling) {
  ObservationScheme scheme = replicate.scheme();
  const auto totals = std::exchange(scheme.sampling, sampling).totalSpecies;
  if (totals && sampling.totalSpecies) scheme.sampling.totalSpecies = totals;
  return {{.trees = {replicate.trees().begin(), replicate.trees().end()}, .independent = true},
          std::move(scheme),
          replicate.tipStates()};
}

}  // namespace

RatioPlan planRatioTest(RatioPlanRequest request) {
  const Observations nullObservations(request.data, request.nullFit.scheme);
  const Observations alternativeObservations(std::move(request.data), request.alternativeFit.scheme);
  const auto nullModel = restoreModel(request.nullFit, nullObservations);
  const auto alternative = restoreModel(request.alternativeFit, alternativeObservations);
  return {request.conditionOn ? createDesign(nullObservations, *request.conditionOn)
                              : chooseRefitDesign(*nullModel, nullObservations, alternative->ratesChangeWithTime()),
          computeStatistic(
              nullModel->createLikelihood(nullObservations)->evaluateExact(nullModel->getGivenValues()),
              alternative->createLikelihood(alternativeObservations)->evaluateExact(alternative->getGivenValues()))};
}

ReplicateBatch<double> runRatioTest(const RatioRequest& request) {
  const auto& [nullFit, alternativeFit, design, replicates] = request;
  const auto model = createModel(nullFit.model);
  Resampler resampler(*model, model->getGivenValues(), nullFit.scheme, design);
  return runReplicates(replicates, [&](int /*replicate*/, Random& random) {
    FitCache cache(resampler.draw(random));
    const double nullLogLikelihood = maximizeLikelihood(nullFit.model, cache);
    if (!hasSameSampling(nullFit.scheme.sampling, alternativeFit.scheme.sampling)) {
      cache = FitCache(changeSampling(cache.observations(), alternativeFit.scheme.sampling));
    }
    return computeStatistic(nullLogLikelihood, maximizeLikelihood(alternativeFit.model, cache));
  });
}

}  // namespace cladence
