#pragma once

#include "inference/estimator.hpp"

namespace cladence {

/// Multistart maximum likelihood, for a model with a fixed number of parameters.
class MaximumLikelihood final : public Estimator {
 public:
  Estimation estimate(const ModelSpec& spec, FitCache& cache, const EstimationOptions& options) const override;
};

/// Returns the name of the nearest constant-rate model that is nested in `declaration`, if there is one.
std::optional<std::string_view> findNestedConstantModel(const ModelDeclaration& declaration);

}  // namespace cladence
