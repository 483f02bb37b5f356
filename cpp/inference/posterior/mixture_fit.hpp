#pragma once

#include <vector>

#include "inference/posterior/mixture.hpp"

namespace cladence {

struct WeightedPoints {
  /// As in `ParameterSpace`.
  std::vector<int> coordinateOffsets;
  std::vector<Coordinates> points;
  /// They sum to 1.
  std::vector<double> weights;
  /// The number of independent points that would carry the same information.
  double effectiveSize = 0;
};

/// Fits the components of a `StudentMixture`, and their charts, by expectation-maximization, as many as the effective
/// size supports. The last is a wide one over all points, which bounds the importance weights between and around the
/// others.
std::vector<MixtureComponent> fitMixture(const WeightedPoints& sample, Random& random);

}  // namespace cladence
