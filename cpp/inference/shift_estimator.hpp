#pragma once

#include "inference/estimator.hpp"

namespace cladence {

/// Penalized maximum likelihood for a ShiftModel: it chooses the number of shifts and their ages as well as the rates.
class ShiftEstimator final : public Estimator {
 public:
  Estimation estimate(const ModelSpec& spec, FitCache& cache, const EstimationOptions& options) const override;

  /// With another number of shifts, each age is the replicate's nearest, and each epoch's rates are those at its
  /// middle.
  Values alignReplicate(const Model& fitted, const Estimation& replicate) const override;

  /// Profiles the age of a shift, with the other ages held.
  std::optional<QuantityProfile> profileQuantity(const Model& fitted, FitCache& cache, const std::string& name,
                                                 double level, int pointCount) const override;
};

}  // namespace cladence
