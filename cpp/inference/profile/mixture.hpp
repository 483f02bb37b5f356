#pragma once

#include <vector>

#include "inference/profile_curve.hpp"

namespace cladence {

/// The profile likelihood of one quantity on one tree of a sample.
struct TreeProfile {
  double weight = 1;
  double estimate = 0;
  /// The log-likelihood at `estimate`.
  double logLikelihood = 0;
  /// The two ends at the level of the request.
  std::vector<double> interval;
  ProfileCurve curve;
};

struct MixtureRequest {
  std::vector<TreeProfile> profiles;
  double level = 0;
};

/// js/functions/fitting/combine.ts documents the fields.
struct CombinedEstimate {
  double estimate = 0;
  Interval interval{};
  double betweenTreeShare = 0;
};

/// Mixes the trees' confidence distributions, each the normal distribution function of its profile's signed root.
CombinedEstimate mixProfiles(const MixtureRequest& request);

}  // namespace cladence
