#pragma once

#include <memory>
#include <optional>

#include "models/model.hpp"

namespace cladence {

/// A result of `fit`, as a later analysis receives it.
struct FittedModel {
  /// Its `parameters` hold the estimates.
  ModelSpec model;
  ObservationScheme scheme;
  /// Empty for parameter values that did not come from a fit.
  std::optional<double> logLikelihood;
};

/// Creates the model of `fit`. Fails where it cannot take `observations`, or was fitted to other ones.
std::unique_ptr<Model> restoreModel(const FittedModel& fit, const Observations& observations);

}  // namespace cladence
