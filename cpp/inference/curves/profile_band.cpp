#include "inference/curves/profile_band.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "inference/estimator.hpp"
#include "models/dated/dated_model.hpp"
#include "numeric/distributions.hpp"
#include "numeric/optimizer.hpp"

namespace cladence {
namespace {

/// The relative error in the drop of the log-likelihood at which a point counts as on the region's boundary.
constexpr double dropTolerance = 0.02;
constexpr int maxRounds = 5;
constexpr std::size_t maxCentres = 3;

using Target = std::function<double(const Point&)>;

/// The points around `centre` whose log-likelihood is within `drop` of `maximum`, as a list of some of them.
class LikelihoodRegion {
 public:
  LikelihoodRegion(const Objective& likelihood, const Point& centre, double maximum, double drop)
      : likelihood_(likelihood), maximum_(maximum), drop_(drop), points_{centre} {
    // A point on the boundary along each axis gives every target a start and a scale.
    for (std::size_t axis = 0; axis < centre.size(); ++axis) {
      for (const double change : {-1.0, 1.0}) {
        Point point = centre;
        point[axis] = std::clamp(point[axis] + change, likelihood.lower[axis], likelihood.upper[axis]);
        addTowards(centre, point);
      }
    }
  }

  const std::vector<Point>& points() const { return points_; }

  /// Adds the point of the region at which `target` is greatest. It maximizes the target less a multiple of a power of
  /// the drop, which gives a point of the target's profile, and adjusts the multiple until that point is on the
  /// boundary.
  void addMaximum(const Target& target) {
    const double central = target(points_.front());
    const Point start = std::ranges::max(points_, {}, target);
    Point inside = start;
    Point point = start;
    double reach = std::max(target(start) - central, 1e-3);
    for (int round = 0; round < maxRounds; ++round) {
      // A low power is easier to maximize, and a high one ends nearer to the boundary.
      const double power = round == 0 ? 2 : 6;
      Objective objective{.lower = likelihood_.lower, .upper = likelihood_.upper};
      objective.value = [&](const Point& trial) {
        const double drop = std::max(measureDrop(trial), 0.0);
        return drop < infinity ? (target(trial) - central) / reach - std::pow(drop, power) / (2 * power) : -infinity;
      };
      point = maximize(objective, point, Precision::rough).point;
      const double drop = measureDrop(point);
      if (drop <= 1 + dropTolerance) {
        const bool hasStalled = round > 0 && target(point) - target(inside) < 1e-3 * reach;
        inside = point;
        if (drop >= 1 - dropTolerance || hasStalled) break;
      }
      // Where the drop is quadratic in the target, this is the reach that ends on the boundary.
      reach *= std::clamp(std::pow(drop, power - 0.5), 0.001, 1000.0);
    }
    addTowards(inside, point);
  }

 private:
  /// As a share of `drop_`.
  double measureDrop(const Point& point) const {
    const double value = likelihood_.value(point);
    return std::isfinite(value) ? (maximum_ - value) / drop_ : infinity;
  }

  /// Adds `outside` if it is in the region, and otherwise a point of the boundary between `inside` and it.
  void addTowards(Point inside, Point outside) {
    if (measureDrop(outside) <= 1 + dropTolerance) return points_.push_back(std::move(outside));
    for (int round = 0; round < 12; ++round) {
      Point middle(inside.size());
      std::ranges::transform(inside, outside, middle.begin(),
                             [](double one, double other) { return (one + other) / 2; });
      const double drop = measureDrop(middle);
      (drop <= 1 ? inside : outside) = middle;
      if (drop <= 1 && drop >= 1 - dropTolerance) break;
    }
    points_.push_back(std::move(inside));
  }

  const Objective& likelihood_;
  double maximum_;
  double drop_;
  std::vector<Point> points_;
};

/// The ages at which the band is exact: some over the whole tree, and the middle of each epoch between breakpoints.
std::vector<double> listAnchorAges(const Model& model, double origin) {
  const auto* dated = dynamic_cast<const DatedModel*>(&model);
  if (!dated) return {0, origin / 2, origin};
  std::vector<double> ages{0, 0.03 * origin, 0.1 * origin, 0.25 * origin, 0.5 * origin, 0.75 * origin, origin};
  const std::vector<double> breakpoints = dated->getBreakpoints();
  for (std::size_t index = 1; index < breakpoints.size() && breakpoints.size() < model.parameters().size(); ++index) {
    ages.push_back(std::midpoint(breakpoints[index - 1], breakpoints[index]));
  }
  return ages;
}

void addExtremeRates(LikelihoodRegion& region, const SearchSpace& space, const Model& model, const CladeFrame& frame) {
  for (const double age : listAnchorAges(model, frame.origin)) {
    const CurveSet fitted = computeCurves(model, model.getGivenValues(), frame, {age});
    for (std::size_t rate = 0; rate < curve::rateCount; ++rate) {
      if (fitted[rate].empty()) continue;
      for (const double sign : {-1.0, 1.0}) {
        region.addMaximum([&](const Point& point) {
          // On this scale a rate may be 0 or negative, and grows slowly along a ridge.
          try {
            return sign *
                   std::asinh(computeCurves(model, space.toValues(point), frame, {age})[rate].front() * frame.origin);
          } catch (const Error& error) {
            if (error.code != code::limit) throw;
            return -infinity;
          }
        });
      }
    }
  }
}

/// Adds copies of `extremes` with each discontinuous parameter, such as the age of a shift, at the ends of its
/// interval.
void varyDiscontinuous(std::vector<Values>& extremes, const Model& model, FitCache& cache, double level) {
  const std::size_t count = extremes.size();
  for (std::size_t index = 0; index < model.parameters().size(); ++index) {
    if (!model.parameters().getGroup(index).isDiscontinuous || model.getFixedValues()[index]) continue;
    const auto profile =
        getEstimator(model.spec()).profileQuantity(model, cache, model.parameters().getLabel(index), level, 0);
    if (!profile) continue;
    for (const double end : {profile->segments.front()[0], profile->segments.back()[1]}) {
      for (std::size_t original = 0; original < count; ++original) {
        Values values = extremes[original];
        // An end may be the value of a neighbour, which it must not reach.
        values[index] = std::lerp(values[index], end, 0.9999);
        extremes.push_back(std::move(values));
      }
    }
  }
}

}  // namespace

std::vector<Values> findExtremeValues(const Model& model, FitCache& cache, const CladeFrame& frame, double level) {
  Search search(model, cache);
  std::vector<Values> candidates{model.getGivenValues()};
  const std::vector<Estimate> maxima = search.findMaxima();
  // The first start is the fit of a nested model, which may lie in another part of the region.
  candidates.push_back(search.getDefaultStarts().front());
  for (const Estimate& maximum : maxima) candidates.push_back(maximum.values);

  const SearchSpace space = search.createSpace(search.getHeldValues());
  const Objective likelihood = space.createObjective(search.likelihood());
  const double maximum = likelihood.value(space.toPoint(candidates.front()));
  const double drop = computeLikelihoodDrop(level);
  std::vector<Point> centres;
  std::vector<Values> extremes;
  for (const Values& candidate : candidates) {
    const Point centre = space.toPoint(candidate);
    const auto isNear = [&](const Point& other) {
      return std::ranges::equal(centre, other, [](double one, double another) { return std::abs(one - another) < 2; });
    };
    if (centres.size() == maxCentres || std::ranges::any_of(centres, isNear)) continue;
    if (!(likelihood.value(centre) > maximum - drop)) continue;
    centres.push_back(centre);
    LikelihoodRegion region(likelihood, centre, maximum, drop);
    addExtremeRates(region, space, model, frame);
    for (const Point& point : region.points()) extremes.push_back(space.toValues(point));
  }
  varyDiscontinuous(extremes, model, cache, level);
  return extremes;
}

}  // namespace cladence
