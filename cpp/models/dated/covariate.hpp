#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "numeric/compression.hpp"
#include "numeric/curve.hpp"

namespace cladence {

/// A covariate from the previous segment's `oldAge`, or from age 0, up to its own.
struct CovariateSegment {
  double oldAge = 0;
  Curve::Line line;
  /// The variance of the covariate about `line`.
  double residualVariance = 0;
};

/// Returns the moving average of `covariate` at each of its ages, over a centred window of `windowWidth` that is
/// truncated at both ends of the series.
Curve smoothCovariate(Curve covariate, double windowWidth);

/// Returns the exact segments from age 0 to `origin`.
std::vector<CovariateSegment> listSegments(const Curve& covariate, double origin);

/// Returns least-squares lines over `count` intervals, which are shorter towards the present, where lineages are many.
std::vector<CovariateSegment> approximateSegments(const std::vector<CovariateSegment>& segments, std::size_t count);

/// The values of a covariate over the age of a tree.
struct CovariateSummary {
  double lowest = 0;
  double highest = 0;
  /// A few values, whose weights sum to 1, that approximate the share of the time spent at each.
  std::vector<Weighted> distribution;
};

/// Summarizes the ages from 0 to `oldestAge`.
CovariateSummary summarizeCovariate(std::span<const CovariateSegment> segments, double oldestAge);

}  // namespace cladence
