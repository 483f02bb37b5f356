#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inference/search.hpp"
#include "models/model.hpp"

namespace cladence {

/// The inverse observed information, over the parameters that have a standard error.
struct Covariance {
  std::vector<std::string> labels;
  std::vector<std::vector<double>> matrix;
};

struct Uncertainty {
  /// Empty for a parameter that is fixed, on a bound or undetermined.
  OptionalValues standardErrors;
  Covariance covariance;
  std::vector<Warning> warnings;
};

/// From the observed information at the maximum `values`.
Uncertainty estimateUncertainty(const Values& values, Search& search);

/// Reports a second maximum that the data do not rule out, where an interpretable quantity differs much there.
std::optional<Warning> checkSecondMaximum(const std::vector<Estimate>& maxima, Search& search);

}  // namespace cladence
