#include "inference/profile/confidence_set.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>

#include "numeric/roots.hpp"
#include "numeric/sorting.hpp"

namespace cladence {
namespace {

constexpr double maxStep = 1.5;
/// After this many changes of local maximum on one side, the next ones are passed in growing strides.
constexpr int maxCloseRestarts = 3;
/// The curve extends by this factor beyond the set.
constexpr double curveMargin = 1.5;

}  // namespace

ConfidenceSet::ConfidenceSet(Quantity& quantity, const std::vector<Estimate>& maxima, std::vector<Values> starts,
                             double drop, double firstStep, Precision precision)
    : quantity_(quantity),
      starts_(std::move(starts)),
      maximum_(maxima.front().logLikelihood),
      threshold_(maximum_ - drop),
      firstStep_(firstStep),
      rootTolerance_(precision == Precision::full ? 1e-7 : 3e-4),
      bestCoordinate_(quantity.toCoordinate(quantity.evaluate(maxima.front().values))) {
  for (const Estimate& maximum : maxima) starts_.push_back(maximum.values);
  for (const Estimate& maximum : maxima) {
    const double value = quantity.evaluate(maximum.values);
    const double coordinate = std::clamp(quantity.toCoordinate(value), quantity.getLimit(-1), quantity.getLimit(1));
    if (maximum.logLikelihood < threshold_ || std::isnan(coordinate)) continue;
    record(coordinate, {value, maximum});
    const auto contains = [&](const Segment& segment) {
      return segment.lower.coordinate <= coordinate && coordinate <= segment.upper.coordinate;
    };
    if (std::ranges::any_of(segments_, contains)) continue;
    Segment found{findEnd(coordinate, -1), findEnd(coordinate, 1)};
    std::erase_if(segments_, [&](const Segment& other) {
      if (other.lower.value > found.upper.value || other.upper.value < found.lower.value) return false;
      found = {std::ranges::min(found.lower, other.lower, {}, &End::value),
               std::ranges::max(found.upper, other.upper, {}, &End::value)};
      return true;
    });
    segments_.push_back(found);
  }
  sortByKey(segments_, [](const Segment& segment) { return segment.lower.value; });
}

std::vector<Interval> ConfidenceSet::getSegments() const {
  std::vector<Interval> intervals;
  intervals.reserve(segments_.size());
  for (const auto& [lower, upper] : segments_) intervals.push_back({lower.value, upper.value});
  return intervals;
}

bool ConfidenceSet::reachesRangeEnd(int direction) const {
  return (direction < 0 ? segments_.front().lower : segments_.back().upper).isRangeEnd;
}

const ProfilePoint& ConfidenceSet::record(double coordinate, ProfilePoint point) {
  ProfilePoint& known = points_.try_emplace(coordinate, point).first->second;
  if (point.estimate.logLikelihood > known.estimate.logLikelihood) known = std::move(point);
  return known;
}

const ProfilePoint& ConfidenceSet::interpolate(double coordinate) {
  const auto above = points_.lower_bound(coordinate);
  if (above != points_.end() && above->first == coordinate) return above->second;
  std::vector<Values> starts;
  if (above != points_.begin()) starts.push_back(std::prev(above)->second.estimate.values);
  if (above != points_.end()) starts.push_back(above->second.estimate.values);
  // Within one segment both neighbours lie on the same ridge, so the nearer one is enough.
  if (starts.size() == 2 && segments_.size() == 1) {
    starts.erase(starts.begin() + (coordinate - std::prev(above)->first < above->first - coordinate ? 1 : 0));
  }
  return record(coordinate, quantity_.maximizeAt(coordinate, starts));
}

double ConfidenceSet::findCrossing(double inside, double outside) {
  // The root of the decrease is nearly linear in the coordinate, so few steps find its zero.
  const auto computeExcess = [&](double coordinate) {
    auto known = points_.find(coordinate);
    const ProfilePoint& point =
        known != points_.end()
            ? known->second
            : record(coordinate, quantity_.maximizeAt(coordinate, {points_.at(inside).estimate.values}));
    const double decrease = std::clamp(maximum_ - point.estimate.logLikelihood, 0.0, 100.0);
    const double excess = std::sqrt(decrease) - std::sqrt(maximum_ - threshold_);
    if (excess <= 0) inside = coordinate;
    return std::abs(excess) < rootTolerance_ ? 0 : excess;
  };
  const auto [low, high] = std::minmax({inside, outside});
  const double root = findRoot(computeExcess, low, high, 1e-5 * (high - low));
  return points_.contains(root) ? root : inside;
}

bool ConfidenceSet::isPremature(const End& crossing) const {
  return points_.at(crossing.coordinate).estimate.logLikelihood > threshold_ + 0.01 &&
         std::abs(quantity_.toCoordinate(crossing.value) - crossing.coordinate) > 0.01;
}

ConfidenceSet::End ConfidenceSet::findEnd(double start, int direction) {
  const double limit = quantity_.getLimit(direction);
  const auto advance = [&](double from, double step) {
    return direction * std::min(direction * from + step, direction * limit);
  };
  double inside = start;
  int restartCount = 0;
  for (double step = firstStep_;; step = std::min(2 * step, maxStep)) {
    const ProfilePoint& current = points_.at(inside);
    if (const auto end = quantity_.findRangeEnd(current, inside, direction)) {
      return {direction * std::min(direction * inside, direction * quantity_.toCoordinate(current.value)), *end, true};
    }
    const double next = advance(inside, step);
    if (record(next, quantity_.maximizeAt(next, {current.estimate.values})).estimate.logLikelihood > threshold_) {
      inside = next;
      continue;
    }
    inside = findCrossing(inside, next);
    // Another local maximum may still be above the threshold here; the segment then continues along that one.
    const End crossing{inside, points_.at(inside).value};
    if (isPremature(crossing) && quantity_.tightenConstraint()) {
      // The point lies on the profile at its own value, so the search continues from that coordinate.
      const ProfilePoint last = points_.at(inside);
      inside = direction * std::max(direction * quantity_.toCoordinate(last.value), direction * start);
      std::erase_if(points_, [&](const auto& entry) {
        return direction * entry.first > direction * inside && entry.first != bestCoordinate_;
      });
      record(inside, last);
      continue;
    }
    if (++restartCount > maxCloseRestarts) {
      inside = advance(inside, 0.01 * std::ldexp(step, restartCount - maxCloseRestarts));
    }
    std::vector<Values> starts = starts_;
    starts.push_back(points_.at(crossing.coordinate).estimate.values);
    const ProfilePoint other = quantity_.maximizeAt(inside, starts);
    const bool isBehind =
        direction * (quantity_.toCoordinate(other.value) - quantity_.toCoordinate(crossing.value)) < -0.1;
    if (other.estimate.logLikelihood < threshold_ + 1e-3 || isBehind) return crossing;
    std::erase_if(points_, [&](const auto& entry) {
      return direction * entry.first >= direction * inside && entry.second.estimate.logLikelihood <= threshold_;
    });
    points_.insert_or_assign(inside, other);
  }
}

ProfileCurve ConfidenceSet::traceCurve(int pointCount) {
  const std::array ends{segments_.front().lower, segments_.back().upper};
  std::array<double, 2> widths{};
  for (const int side : {0, 1}) {
    const double width = std::abs(ends[side].coordinate - bestCoordinate_) * (ends[side].isRangeEnd ? 1 : curveMargin);
    widths[side] = std::min(width, std::abs(quantity_.getLimit(2 * side - 1) - bestCoordinate_));
  }
  // The estimate is one of the points, and each side that has any width gets some.
  const int stepCount = pointCount - 1;
  const double lowerShare = widths[0] > 0 ? widths[0] / (widths[0] + widths[1]) : 0;
  const int lowerCount =
      std::clamp<int>(std::lround(stepCount * lowerShare), widths[0] > 0, stepCount - (widths[1] > 0));
  std::map<double, double> logLikelihoods{{points_.at(bestCoordinate_).value, maximum_}};
  for (const int side : {0, 1}) {
    const int count = side == 0 ? lowerCount : stepCount - lowerCount;
    for (int step = 1; step <= count && widths[side] > 0; ++step) {
      const auto& [value, estimate] = interpolate(bestCoordinate_ + (2 * side - 1) * widths[side] * step / count);
      if (std::isfinite(value + estimate.logLikelihood)) logLikelihoods.emplace(value, estimate.logLikelihood);
    }
  }
  ProfileCurve curve;
  for (const auto& [value, logLikelihood] : logLikelihoods) {
    curve.values.push_back(value);
    curve.logLikelihood.push_back(logLikelihood);
  }
  return curve;
}

}  // namespace cladence
