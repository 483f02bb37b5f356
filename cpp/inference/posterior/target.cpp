#include "inference/posterior/target.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>

#include "models/registry.hpp"
#include "numeric/compression.hpp"
#include "support/error.hpp"
#include "support/heartbeat.hpp"

namespace cladence {

PosteriorTarget::PosteriorTarget(PosteriorProblem problem)
    : model_(createModel(problem.model)),
      observations_(std::move(problem.data), std::move(problem.scheme)),
      layout_(std::move(problem.layout)),
      space_(*model_, layout_),
      likelihood_(model_->createLikelihood(observations_)) {
  setCompressionLevel(problem.compressionLevel);
}

void PosteriorTarget::setCompressionLevel(int level) {
  compressionLevel_ = level;
  likelihood_->setLevel(std::min(level, finestLevel));
}

PosteriorTarget::Density PosteriorTarget::evaluate(std::span<const double> point) {
  sendHeartbeat();
  return compressionLevel_ > finestLevel ? evaluateExact(point) : evaluateWith(&Likelihood::evaluateApproximate, point);
}

PosteriorTarget::Density PosteriorTarget::evaluateExact(std::span<const double> point) {
  return evaluateWith(&Likelihood::evaluateExact, point);
}

PosteriorTarget::Density PosteriorTarget::evaluateWith(double (Likelihood::*evaluateLikelihood)(const Values&),
                                                       std::span<const double> point) {
  const double logPrior = space_.computeLogPrior(point);
  if (logPrior == -infinity) return {};
  space_.expandPoint(point, values_);
  try {
    // A probability of 0 that meets a negative compression weight, or another 0, gives infinity or NaN.
    const double logLikelihood = std::invoke(evaluateLikelihood, *likelihood_, values_);
    return {logPrior, logLikelihood < infinity ? logLikelihood : -infinity};
  } catch (const Error& error) {
    if (error.code != code::limit) throw;
    return {logPrior, notANumber};
  }
}

Series evaluateExactLikelihoods(PointsRequest request) {
  PosteriorTarget target(std::move(request.problem));
  const std::size_t dimension = target.space().size();
  Series logLikelihoods;
  for (std::size_t offset = 0; offset < request.points.size(); offset += dimension) {
    logLikelihoods.push_back(target.evaluateExact(std::span(request.points).subspan(offset, dimension)).logLikelihood);
  }
  return logLikelihoods;
}

}  // namespace cladence
