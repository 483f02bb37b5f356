#pragma once

#include <memory>
#include <span>

#include "inference/posterior/parameter_space.hpp"
#include "numeric/series.hpp"

namespace cladence {

/// All that defines one posterior distribution.
struct PosteriorProblem {
  Data data;
  ModelSpec model;
  ObservationScheme scheme;
  SamplerLayout layout;
  /// Of the approximate likelihood. Above `finestLevel`, the exact likelihood is used.
  int compressionLevel = 0;
};

/// The prior and the likelihood as functions of a point of the `ParameterSpace`.
class PosteriorTarget {
 public:
  struct Density {
    double logPrior = -infinity;
    /// Minus infinity outside the prior's support, and NaN where the solver failed.
    double logLikelihood = -infinity;
  };

  explicit PosteriorTarget(PosteriorProblem problem);
  PosteriorTarget(const PosteriorTarget&) = delete;
  PosteriorTarget& operator=(const PosteriorTarget&) = delete;

  const Model& model() const { return *model_; }
  const Observations& observations() const { return observations_; }
  ParameterSpace& space() { return space_; }
  int compressionLevel() const { return compressionLevel_; }
  void setCompressionLevel(int level);

  Density evaluate(std::span<const double> point);
  Density evaluateExact(std::span<const double> point);

 private:
  Density evaluateWith(double (Likelihood::*evaluateLikelihood)(const Values&), std::span<const double> point);

  std::unique_ptr<Model> model_;
  Observations observations_;
  SamplerLayout layout_;
  ParameterSpace space_;
  std::unique_ptr<Likelihood> likelihood_;
  int compressionLevel_ = 0;
  Values values_;
};

struct PointsRequest {
  PosteriorProblem problem;
  /// End to end.
  Series points;
};

/// Returns the exact log-likelihood at each point, or NaN where the solver fails.
Series evaluateExactLikelihoods(PointsRequest request);

}  // namespace cladence
