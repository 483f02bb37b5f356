#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "inference/profile_curve.hpp"
#include "inference/search.hpp"
#include "models/model.hpp"

namespace cladence {

struct EstimationOptions {
  /// Random starts to try besides the model's own.
  int extraStarts = 0;
  /// Maxima of the same model on similar observations. An estimator may start from them in place of a full search.
  std::vector<Values> warmStarts;
  /// Where set, only the parameters are needed, and not to more than a twentieth of a standard error. A warm start may
  /// then maximize roughly at this level of compression, with no exact log-likelihood.
  std::optional<int> roughLevel;
};

struct Estimation {
  /// The model with the dimensions that the estimator chose. Its spec gives any discontinuous parameters.
  std::unique_ptr<Model> model;
  /// A search of `model`, at the compression that the maxima needed.
  std::unique_ptr<Search> search;
  /// Best first. The first has the exact log-likelihood.
  std::vector<Estimate> maxima;
  /// What each information criterion adds, besides its count of parameters, for a search over models.
  double criterionPenalty = 0;
};

/// A way to obtain point estimates. Fits and resampling both run it, so replicates err as the fit itself would.
class Estimator {
 public:
  virtual ~Estimator() = default;

  /// Ignores the values in `spec.parameters`. `cache` must outlive the result.
  virtual Estimation estimate(const ModelSpec& spec, FitCache& cache, const EstimationOptions& options) const = 0;

  /// Expresses the estimates of a replicate as values of the parameters of `fitted`; NaN where it has no counterpart.
  virtual Values alignReplicate(const Model& /*fitted*/, const Estimation& replicate) const {
    return replicate.maxima.front().values;
  }

  /// Returns the profile of the quantity `name` of `fitted`, or nothing to leave it to the general method, which holds
  /// discontinuous parameters at their estimates.
  virtual std::optional<QuantityProfile> profileQuantity(const Model& /*fitted*/, FitCache& /*cache*/,
                                                         const std::string& /*name*/, double /*level*/,
                                                         int /*pointCount*/) const {
    return {};
  }
};

/// Returns the estimator that the declaration of the model names.
const Estimator& getEstimator(const ModelSpec& spec);

/// Returns the maximum log-likelihood of `spec`.
inline double maximizeLikelihood(const ModelSpec& spec, FitCache& cache, const EstimationOptions& options = {}) {
  return getEstimator(spec).estimate(spec, cache, options).maxima.front().logLikelihood;
}

/// Returns the parameters of the best `count` local maxima.
inline std::vector<Values> selectWarmStarts(const Estimation& estimation, std::size_t count) {
  std::vector<Values> starts;
  for (const Estimate& maximum : estimation.maxima) {
    if (starts.size() < count) starts.push_back(maximum.values);
  }
  return starts;
}

}  // namespace cladence
