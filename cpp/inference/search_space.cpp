#include "inference/search_space.hpp"

#include <algorithm>
#include <cmath>

namespace cladence {
namespace {

double toInteriorValue(const SearchRange& range, double coordinate) {
  if (range.isSigned()) return std::clamp(range.offset * std::sinh(coordinate), range.lower, range.upper);
  const double raised = std::exp(coordinate);
  return std::clamp((raised - range.offset) / (1 - range.bend * raised), range.lower, range.upper);
}

// Beside a partner p, the coordinate of x is compressGap(x - p) + compressGap(p), which is 0 where x is.
double compressGap(double gap, double offset) { return std::copysign(std::log1p(std::abs(gap) / offset), gap); }

double toPartneredValue(double partner, double offset, double coordinate) {
  const double gap = coordinate - compressGap(partner, offset);
  return coordinate <= 0 ? 0 : std::max(partner + std::copysign(offset * std::expm1(std::abs(gap)), gap), 0.0);
}

}  // namespace

double toValue(const SearchRange& range, double coordinate) {
  if (coordinate <= range.toCoordinate(range.lower)) return range.lower;
  return coordinate >= range.toCoordinate(range.upper) ? range.upper : toInteriorValue(range, coordinate);
}

SearchSpace::SearchSpace(std::vector<SearchRange> ranges, OptionalValues fixed)
    : ranges_(std::move(ranges)), fixed_(std::move(fixed)) {
  for (std::size_t index = 0; index < ranges_.size(); ++index) {
    // A fixed coefficient has no fixed mean for its partner to follow.
    if (auto& partner = ranges_[index].partner; partner && ranges_[index].factor && (fixed_[index] || fixed_[*partner]))
      partner.reset();
    const auto anchor = ranges_[index].anchor();
    if (!anchor || !fixed_[index] || fixed_[*anchor]) continue;
    SearchRange& below = ranges_[*anchor];
    if (below.anchor()) continue;
    if (ranges_[index].partner) {
      below.partner = index;
      below.offset = ranges_[index].offset;
      continue;
    }
    below.upper = *fixed_[index];
    below.isUpperConstraint = true;
    below.offset = std::min(below.offset, below.upper);
    below.bend = -1 / (below.upper + ranges_[index].offset);
    if (below.upper == 0) fixed_[*anchor] = 0;
  }
  for (std::size_t index = 0; index < ranges_.size(); ++index) {
    if (fixed_[index]) continue;
    parameters_.push_back(index);
    const SearchRange& range = ranges_[index];
    lower_.push_back(range.partner ? 0 : range.toCoordinate(range.lower));
    upper_.push_back(range.partner ? 2 * compressGap(range.upper, range.offset) : range.toCoordinate(range.upper));
  }
}

Values SearchSpace::toValues(const Point& point) const {
  Values values = toScaledValues(point);
  for (const std::size_t index : parameters_) {
    if (const auto& factor = ranges_[index].factor) values[index] /= factor->computeMoment(values);
  }
  return values;
}

Values SearchSpace::toScaledValues(const Point& point) const {
  Values values(fixed_.size());
  std::ranges::transform(fixed_, values.begin(), [](const auto& value) { return value.value_or(0); });
  for (std::size_t axis = 0; axis < size(); ++axis) {
    const SearchRange& range = ranges_[parameters_[axis]];
    values[parameters_[axis]] = point[axis] <= lower_[axis]   ? range.lower
                                : point[axis] >= upper_[axis] ? range.upper
                                                              : toInteriorValue(range, point[axis]);
  }
  for (std::size_t axis = 0; axis < size(); ++axis) {
    const SearchRange& range = ranges_[parameters_[axis]];
    double& value = values[parameters_[axis]];
    if (range.floor) value += values[*range.floor];
    if (range.partner) value = toPartneredValue(values[*range.partner], range.offset, point[axis]);
  }
  return values;
}

Point SearchSpace::toPoint(const Values& given) const {
  Values values = given;
  for (std::size_t index = 0; index < ranges_.size(); ++index) {
    if (const auto& factor = ranges_[index].factor) values[index] *= factor->computeMoment(given);
    if (fixed_[index]) values[index] = *fixed_[index];
    const auto anchor = ranges_[index].anchor();
    if (!anchor || fixed_[index].has_value() == fixed_[*anchor].has_value()) continue;
    const auto [held, free] = fixed_[index] ? std::pair(index, *anchor) : std::pair(*anchor, index);
    const double gap = given[free] - given[held];
    if (std::abs(gap) < std::min(given[free], given[held])) values[free] = *fixed_[held] + gap;
  }
  Point point;
  for (const std::size_t index : parameters_) {
    const SearchRange& range = ranges_[index];
    const double value = std::max(values[index] - (range.floor ? values[*range.floor] : 0), range.lower);
    const double partner = range.partner ? std::max(values[*range.partner], 0.0) : 0;
    // A value follows its partner past its own upper bound.
    point.push_back(range.partner ? compressGap(value - partner, range.offset) + compressGap(partner, range.offset)
                                  : range.toCoordinate(std::min(value, range.upper)));
  }
  return point;
}

SearchSpace::Slopes SearchSpace::computeSlopes(std::size_t axis, const Point& point, const Values& values) const {
  const SearchRange& range = ranges_[parameters_[axis]];
  if (range.partner) {
    const double slope = range.offset + std::abs(values[parameters_[axis]] - values[*range.partner]);
    return {slope, 1 - slope / (range.offset + values[*range.partner])};
  }
  if (range.isSigned()) return {range.offset * std::cosh(point[axis]), 1};
  const double raised = std::exp(point[axis]);
  const double straightened = 1 - range.bend * raised;
  return {raised * (1 - range.bend * range.offset) / (straightened * straightened), 1};
}

Values SearchSpace::mapDirection(const Point& point, const Point& direction) const {
  const Values values = toScaledValues(point);
  Values change(fixed_.size());
  for (std::size_t axis = 0; axis < size(); ++axis)
    change[parameters_[axis]] = computeSlopes(axis, point, values).byCoordinate * direction[axis];
  for (std::size_t axis = 0; axis < size(); ++axis) {
    if (const auto anchor = ranges_[parameters_[axis]].anchor())
      change[parameters_[axis]] += computeSlopes(axis, point, values).byAnchor * change[*anchor];
  }
  for (const std::size_t index : parameters_) {
    const auto& factor = ranges_[index].factor;
    if (!factor) continue;
    const double mean = factor->computeMoment(values);
    const double logSlope = factor->computeMoment(values, 1) / mean;
    change[index] = (change[index] - values[index] * logSlope * change[factor->exponent]) / mean;
  }
  return change;
}

Objective SearchSpace::createObjective(Likelihood& likelihood) const {
  Objective objective{.lower = lower_, .upper = upper_};
  objective.value = [this, &likelihood](const Point& point) { return tryEvaluate(likelihood, toValues(point)); };
  if (!likelihood.hasGradient()) return objective;
  objective.valueAndGradient = [this, &likelihood, byValue = Values(fixed_.size())](const Point& point,
                                                                                    Point& gradient) mutable {
    const Values values = toValues(point);
    const double value = tryEvaluate(likelihood, values, &byValue);
    for (std::size_t axis = 0; axis < size(); ++axis) {
      if (const auto anchor = ranges_[parameters_[axis]].anchor())
        byValue[*anchor] += computeSlopes(axis, point, values).byAnchor * byValue[parameters_[axis]];
    }
    for (std::size_t axis = 0; axis < size(); ++axis)
      gradient[axis] = byValue[parameters_[axis]] * computeSlopes(axis, point, values).byCoordinate;
    return value;
  };
  return objective;
}

}  // namespace cladence
