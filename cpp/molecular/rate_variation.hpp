#pragma once

#include <array>
#include <vector>

#include "molecular/rate_contrasts.hpp"
#include "numeric/random.hpp"

// Inference on the variance components, with the contrasts taken as independent and normal.
namespace cladence {

struct RateVariation {
  /// Kishino's ν, per root age.
  double nu = 0;
  /// The 95% confidence interval.
  std::array<double, 2> interval{};
};

/// Maximizes the likelihood over all components. The interval is the profile interval of ν, widened by the error of
/// the root's age relative to the other ages.
RateVariation estimateRateVariation(const RateContrasts& contrasts);

/// Draws from the posterior distribution under weak half-normal priors on the standard deviations. The sampling
/// component is at least `minSampling`.
std::vector<VarianceComponents> sampleVarianceComponents(const RateContrasts& contrasts, double minSampling,
                                                         int drawCount, Random& random);

}  // namespace cladence
