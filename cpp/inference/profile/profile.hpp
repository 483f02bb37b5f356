#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inference/fitted_model.hpp"
#include "inference/profile_curve.hpp"
#include "inference/search.hpp"

namespace cladence {

struct ProfilePlanRequest {
  Data data;
  FittedModel fit;
  /// Parameters, entries of lists or derived quantities. Empty for all.
  std::optional<std::vector<std::string>> names;
  double level = 0;
};

/// What the profiles of all quantities share, so that the full search runs once.
struct ProfilePlan {
  /// The labels of the parameters to profile, and the names of the derived quantities.
  std::vector<std::string> parameters;
  std::vector<std::string> derived;
  /// The local maxima in or near the confidence set, best first, with their exact log-likelihoods.
  std::vector<Estimate> maxima;
  std::vector<Values> starts;
};

/// Fails where the fit is not a maximum for the data.
ProfilePlan planProfile(ProfilePlanRequest request);

struct QuantityRequest {
  Data data;
  FittedModel fit;
  ProfilePlan plan;
  std::string name;
  double level = 0;
  int points = 0;
};

QuantityProfile profileQuantity(QuantityRequest request);

struct SurfaceRequest {
  Data data;
  FittedModel fit;
  /// Its two parameters are those of `x` and `y`.
  ProfilePlan plan;
  std::vector<double> x;
  std::vector<double> y;
};

/// Returns a row for each `x`, with no value where a point is outside the model.
std::vector<OptionalValues> profileSurface(SurfaceRequest request);

}  // namespace cladence
