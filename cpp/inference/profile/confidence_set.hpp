#pragma once

#include <map>
#include <vector>

#include "inference/profile/quantity.hpp"
#include "inference/profile_curve.hpp"

namespace cladence {

/// The values of one quantity whose profile log-likelihood is within `drop` of the maximum, over all local maxima.
class ConfidenceSet {
 public:
  /// `maxima` are the local maxima, best first. At each end, the search is repeated from them and from `starts`.
  /// `firstStep` is about the smallest standard error that the quantity's coordinate can have.
  ConfidenceSet(Quantity& quantity, const std::vector<Estimate>& maxima, std::vector<Values> starts, double drop,
                double firstStep, Precision precision);

  /// The pieces of the set, in increasing order.
  std::vector<Interval> getSegments() const;

  /// Whether the set extends to the end of the quantity's range in `direction`, which is -1 or 1.
  bool reachesRangeEnd(int direction) const;

  /// Evaluates the profile at the estimate and at `pointCount` - 1 values that reach beyond the set.
  ProfileCurve traceCurve(int pointCount);

 private:
  struct End {
    double coordinate;
    double value;
    bool isRangeEnd = false;
  };
  struct Segment {
    End lower;
    End upper;
  };

  /// Stores `point` unless a better one is known at `coordinate`, and returns the better.
  const ProfilePoint& record(double coordinate, ProfilePoint point);
  /// Maximizes from the nearest known points on both sides.
  const ProfilePoint& interpolate(double coordinate);
  /// Follows the profile from the known point at `start`, which is in the set, to the end of its segment.
  End findEnd(double start, int direction);
  /// Whether `crossing` is short of both its coordinate and the threshold. A weak penalty gives that by jumping over a
  /// part of the profile that is steep and convex.
  bool isPremature(const End& crossing) const;
  /// Returns the coordinate between `inside` and `outside` at which the profile falls to the threshold.
  double findCrossing(double inside, double outside);

  Quantity& quantity_;
  std::vector<Values> starts_;
  double maximum_;
  double threshold_;
  double firstStep_;
  double rootTolerance_;
  double bestCoordinate_;
  std::map<double, ProfilePoint> points_;
  std::vector<Segment> segments_;
};

}  // namespace cladence
