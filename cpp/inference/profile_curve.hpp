#pragma once

#include <array>
#include <string>
#include <vector>

#include "support/error.hpp"

namespace cladence {

using Interval = std::array<double, 2>;

/// js/functions/fitting/profile.ts documents the fields.
struct ProfileCurve {
  std::vector<double> values;
  std::vector<double> logLikelihood;
};

/// The profile likelihood of one parameter or derived quantity.
struct QuantityProfile {
  std::string name;
  /// The pieces of the confidence set, in increasing order. There is at least one.
  std::vector<Interval> segments;
  ProfileCurve curve;
  std::vector<Warning> warnings;
};

}  // namespace cladence
