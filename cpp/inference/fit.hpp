#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "inference/estimator.hpp"
#include "inference/uncertainty.hpp"
#include "models/model.hpp"

namespace cladence {

struct LikelihoodRequest {
  Data data;
  ObservationScheme scheme;
  ModelSpec model;
};

/// Minus infinity where the model gives the data no probability.
double computeLogLikelihood(LikelihoodRequest request);

struct FitRequest {
  Data data;
  ObservationScheme scheme;
  ModelSpec model;
  int extraStarts = 0;
};

/// js/models.ts documents the fields.
struct Fit {
  /// The model's flags and numbers, with the defaults that it filled in.
  Named<std::variant<bool, double>> settings;
  Named<OptionalValue> parameters;
  double logLikelihood = 0;
  int parameterCount = 0;
  double sampleSize = 0;
  double aic = 0;
  std::optional<double> aicc;
  double bic = 0;
  Named<OptionalValue> standardErrors;
  Covariance covariance;
  Derived derived;
  bool converged = false;
  std::vector<Warning> warnings;
  double tips = 0;
  std::optional<double> origin;
  int starts = 0;
};

Fit fit(FitRequest request);

/// Adds criteria, standard errors, derived quantities and warnings to the estimates.
Fit summarizeEstimation(const Estimation& estimation, const FitCache& cache);

/// Returns the flags and numbers among the settings of `spec`.
Named<std::variant<bool, double>> listScalarSettings(const ModelSpec& spec);

/// Returns the derived quantities, omitting non-finite values.
Derived computeFiniteDerived(const Model& model, const Values& values, const std::vector<double>& tipCounts);

}  // namespace cladence
