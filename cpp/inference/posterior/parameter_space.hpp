#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "inference/posterior/prior.hpp"
#include "models/model.hpp"
#include "numeric/objective.hpp"
#include "numeric/random.hpp"

namespace cladence {

/// A free parameter as the sampler sees it.
struct SamplerAxis {
  int parameterIndex = 0;
  Prior prior;
  /// The index of a parameter with which this one forms a ridge, such as extinction for speciation.
  std::optional<int> anchorIndex;
  /// The unit of the linear coordinate, and the width of that ridge.
  double scale = 1;
};

/// What the sampler keeps fixed for all trees of a call.
struct SamplerLayout {
  /// An anchor precedes the axes that refer to it.
  std::vector<SamplerAxis> axes;
  /// Whether draws are reported in the model's canonical form.
  bool isCanonicalized = false;
  std::vector<std::string> derivedNames;
};

/// Every coordinate of one point, and the logarithm of its derivative by the value of its axis.
struct Coordinates {
  std::vector<double> values;
  std::vector<double> logSlopes;
};

/// A choice of one coordinate for each axis, as indices into `Coordinates`.
using Chart = std::vector<int>;

/// The free parameters and their priors. A point holds their values, in the order of the axes. No one scale makes a
/// posterior nearly normal everywhere, so each axis offers up to three coordinates, in this order:
///   ridge   for an axis with an anchor: as the next, but after the warp exp(asinh((value - anchor) / scale)), which
///           gives the ridge one width at every turnover
///   log     the logarithm of the distance from the lower bound, or the logit between two bounds
///   linear  the value itself, on which sums of rates are straight; the only coordinate of a signed parameter
class ParameterSpace {
 public:
  /// `model` and `layout` must outlive the space.
  ParameterSpace(const Model& model, const SamplerLayout& layout);

  std::size_t size() const { return priors_.size(); }
  /// The index of each axis's first coordinate, and then the number of coordinates.
  const std::vector<int>& coordinateOffsets() const { return coordinateOffsets_; }
  /// The first coordinate of each axis. This chart covers the support and nothing else.
  Chart getDefaultChart() const { return {coordinateOffsets_.begin(), coordinateOffsets_.end() - 1}; }

  /// Adds the fixed parameters to `point`.
  void expandPoint(std::span<const double> point, Values& values) const;
  Point extractPoint(const Values& values) const;

  /// Minus infinity outside the support.
  double computeLogPrior(std::span<const double> point) const;
  /// `point` must be inside the support.
  void computeCoordinates(std::span<const double> point, Coordinates& coordinates);
  /// Replaces the coordinates in `point`, which are those of `chart`, by values.
  void invertCoordinates(const Chart& chart, std::span<double> point);

  Values drawFromPrior(Random& random) const;
  /// Moves each free value between the quantiles `tailProbability` and 1 - `tailProbability` of its prior.
  Values clampToPrior(Values values, double tailProbability) const;
  /// Whether `values` has the fixed values, and free ones within the bounds of their priors.
  bool contains(const Values& values) const;

  /// Returns the reported parameters followed by the derived quantities, with NaN for one that is undefined.
  Values computeQuantities(Values values) const;

 private:
  const Model& model_;
  const SamplerLayout& layout_;
  OptionalValues fixedValues_;
  /// `fixedValues_`, with 0 for a free parameter.
  Values baseValues_;
  std::vector<TruncatedPrior> priors_;
  std::vector<int> coordinateOffsets_{0};
  Values workspace_;
};

/// The derived quantities of a draw, or none where their solver exceeds its limit.
Derived computeDrawDerived(const Model& model, const Values& values);

}  // namespace cladence
