#include "inference/posterior/parameter_space.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "support/error.hpp"

namespace cladence {
namespace {

/// The log or logit coordinate of a value, after the ridge's warp if there is an anchor. The formulas avoid
/// cancellation near the lower bound.
class LogTransform {
 public:
  LogTransform(const TruncatedPrior& prior, double scale, std::optional<double> anchor)
      : lower_(prior.lower()), scale_(scale), anchor_(anchor) {
    if (anchor) warpedLower_ = warpValue(lower_, *anchor);
    if (std::isfinite(prior.upper())) width_ = toDistance(prior.upper());
  }

  /// Returns the coordinate and the logarithm of its derivative.
  std::pair<double, double> toCoordinate(double value) const {
    const double distance = std::max(toDistance(value), std::numeric_limits<double>::min());
    const double logDistance = std::log(distance);
    const double logRest = width_ == infinity ? 0 : std::log(std::max(1 - distance / width_, 0x1p-53));
    const double warped = warpedLower_ + distance;
    const double logWarpSlope = anchor_ ? -std::log(0.5 * scale_ * (1 + 1 / (warped * warped))) : 0;
    const double logWidth = width_ == infinity ? 0 : std::log(width_);
    return {logDistance - logWidth - logRest, logWarpSlope - logDistance - logRest};
  }

  double toValue(double coordinate) const {
    const double distance = width_ == infinity ? std::exp(coordinate) : width_ / (1 + std::exp(-coordinate));
    if (!anchor_) return lower_ + distance;
    return lower_ + 0.5 * scale_ * distance * (1 + 1 / ((warpedLower_ + distance) * warpedLower_));
  }

 private:
  double warpValue(double value, double anchor) const {
    const double gap = (value - anchor) / scale_;
    const double magnitude = std::abs(gap) + std::sqrt(1 + gap * gap);
    return gap < 0 ? 1 / magnitude : magnitude;
  }

  /// From the lower bound, after the warp.
  double toDistance(double value) const {
    if (!anchor_) return value - lower_;
    return 2 * (value - lower_) / (scale_ * (1 + 1 / (warpValue(value, *anchor_) * warpedLower_)));
  }

  double lower_;
  double scale_;
  std::optional<double> anchor_;
  double warpedLower_ = 0;
  double width_ = infinity;
};

/// Returns the transform of a coordinate that is not linear. `position` counts from the axis's first coordinate.
LogTransform createTransform(const SamplerAxis& axis, const TruncatedPrior& prior, int position, const Values& values) {
  const bool isRidge = axis.anchorIndex && position == 0;
  return {prior, axis.scale, isRidge ? std::optional(values[*axis.anchorIndex]) : std::nullopt};
}

}  // namespace

ParameterSpace::ParameterSpace(const Model& model, const SamplerLayout& layout)
    : model_(model), layout_(layout), fixedValues_(model.getFixedValues()) {
  for (const auto& value : fixedValues_) baseValues_.push_back(value.value_or(0));
  for (const SamplerAxis& axis : layout.axes) {
    priors_.emplace_back(axis.prior, model.parameters().getGroup(axis.parameterIndex).domain);
    const int coordinateCount =
        std::isinf(priors_.back().lower()) ? 1 : 2 + static_cast<int>(axis.anchorIndex.has_value());
    coordinateOffsets_.push_back(coordinateOffsets_.back() + coordinateCount);
  }
}

void ParameterSpace::expandPoint(std::span<const double> point, Values& values) const {
  values = baseValues_;
  for (std::size_t index = 0; index < size(); ++index) values[layout_.axes[index].parameterIndex] = point[index];
}

Point ParameterSpace::extractPoint(const Values& values) const {
  Point point(size());
  for (std::size_t index = 0; index < size(); ++index) point[index] = values[layout_.axes[index].parameterIndex];
  return point;
}

double ParameterSpace::computeLogPrior(std::span<const double> point) const {
  double logDensity = 0;
  for (std::size_t index = 0; index < size(); ++index) logDensity += priors_[index].computeLogDensity(point[index]);
  return std::isfinite(logDensity) ? logDensity : -infinity;
}

void ParameterSpace::computeCoordinates(std::span<const double> point, Coordinates& coordinates) {
  expandPoint(point, workspace_);
  auto& [values, logSlopes] = coordinates;
  values.resize(coordinateOffsets_.back());
  logSlopes.resize(values.size());
  for (std::size_t index = 0; index < size(); ++index) {
    const SamplerAxis& axis = layout_.axes[index];
    const int first = coordinateOffsets_[index];
    const int linear = coordinateOffsets_[index + 1] - 1;
    for (int coordinate = first; coordinate < linear; ++coordinate) {
      std::tie(values[coordinate], logSlopes[coordinate]) =
          createTransform(axis, priors_[index], coordinate - first, workspace_).toCoordinate(point[index]);
    }
    values[linear] = point[index] / axis.scale;
    logSlopes[linear] = -std::log(axis.scale);
  }
}

void ParameterSpace::invertCoordinates(const Chart& chart, std::span<double> point) {
  workspace_ = baseValues_;
  for (std::size_t index = 0; index < size(); ++index) {
    const SamplerAxis& axis = layout_.axes[index];
    const int position = chart[index] - coordinateOffsets_[index];
    const bool isLinear = chart[index] == coordinateOffsets_[index + 1] - 1;
    point[index] = isLinear ? axis.scale * point[index]
                            : createTransform(axis, priors_[index], position, workspace_).toValue(point[index]);
    workspace_[axis.parameterIndex] = point[index];
  }
}

Values ParameterSpace::drawFromPrior(Random& random) const {
  Values values = baseValues_;
  for (std::size_t index = 0; index < size(); ++index) {
    values[layout_.axes[index].parameterIndex] = priors_[index].computeQuantile(random.uniform());
  }
  return values;
}

Values ParameterSpace::clampToPrior(Values values, double tailProbability) const {
  for (std::size_t index = 0; index < size(); ++index) {
    double& value = values[layout_.axes[index].parameterIndex];
    value = std::min(std::max(value, priors_[index].computeQuantile(tailProbability)),
                     priors_[index].computeQuantile(1 - tailProbability));
  }
  return values;
}

bool ParameterSpace::contains(const Values& values) const {
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (fixedValues_[index] && values[index] != baseValues_[index]) return false;
  }
  for (std::size_t index = 0; index < size(); ++index) {
    const double value = values[layout_.axes[index].parameterIndex];
    if (value <= priors_[index].lower() || value > priors_[index].upper()) return false;
  }
  return true;
}

Values ParameterSpace::computeQuantities(Values values) const {
  if (layout_.isCanonicalized) values = model_.canonicalize(std::move(values));
  const Derived derived = computeDrawDerived(model_, values);
  for (const std::string& name : layout_.derivedNames) {
    const auto entry = derived.find(name);
    values.push_back(entry == derived.end() ? notANumber : entry->second);
  }
  return values;
}

Derived computeDrawDerived(const Model& model, const Values& values) {
  try {
    // A draw is no estimate from a tree: a tip count of 0 leaves out bias corrections.
    return model.computeDerived(values, {0});
  } catch (const Error& error) {
    if (error.code != code::limit) throw;
    return {};
  }
}

}  // namespace cladence
