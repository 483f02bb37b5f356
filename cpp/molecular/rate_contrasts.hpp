#pragma once

#include <array>
#include <vector>

#include "tree/tree.hpp"

// Differences in depth between sister lineages. They do not depend on the unknown node ages, only on three sources of
// variance, which scale differently with a split's age and can therefore be separated.
namespace cladence {

/// The indices of `VarianceComponents`.
namespace component {
/// Kishino's ν: the variance that the log rate gains over the root's age.
inline constexpr int autocorrelated = 0;
/// The variance of each branch's own log rate.
inline constexpr int independent = 1;
/// The length of one substitution (1 / sites), in units of `RateContrasts::rootDepth`.
inline constexpr int sampling = 2;
inline constexpr int count = 3;
}  // namespace component

using VarianceComponents = std::array<double, component::count>;

struct RateContrast {
  /// The squared log ratio of the two depths.
  double square = 0;
  /// The expectation of `square` is the dot product of these with the variance components, to first order.
  VarianceComponents coefficients{};
};

struct RateContrasts {
  /// One for each split. Of a large tree, only those of the oldest splits.
  std::vector<RateContrast> splits;
  /// The weighted mean distance from the root to the tips.
  double rootDepth = 0;
  /// The coefficients of the variance of log `rootDepth`.
  VarianceComponents rootCoefficients{};
};

/// `tree` has its crown at node 0 and no negative length. The contrasts of a polytomy depend on its child order.
RateContrasts computeRateContrasts(const Tree& tree);

}  // namespace cladence
