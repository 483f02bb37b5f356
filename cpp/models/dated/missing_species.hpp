#pragma once

#include <span>
#include <vector>

#include "numeric/compression.hpp"

// Count and stratified sampling sum over the positions of the missing species. The sum is the coefficient of
// z^missingCount in the product of (1 - y z)^-weight over `terms`. A term's value is 1/y - 1, the reciprocal of the
// odds, which keeps its precision at both ends. Both functions return the logarithm of the coefficient.
namespace cladence {

/// Accurate to about 1e-10, in a time that does not grow with `missingCount` beyond about 1,500.
double computeLogPlacements(std::span<const Weighted> terms, double missingCount);

/// The saddle-point approximation with its first correction. Unless it is null, `byLogY` receives the derivative by
/// the log y of each term.
double approximateLogPlacements(std::span<const Weighted> terms, double missingCount, std::vector<double>* byLogY);

}  // namespace cladence
