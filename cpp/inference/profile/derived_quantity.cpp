// A derived quantity is held by a penalty. The penalized maximum misses the target slightly, but it is the
// maximum among all parameters with its own value of the quantity, and so lies exactly on the profile.
#include <algorithm>
#include <cmath>
#include <utility>

#include "inference/profile/quantity.hpp"
#include "numeric/optimizer.hpp"
#include "numeric/samples.hpp"

namespace cladence {
namespace {

/// A quantity that is still supported this far from its estimate and its scale, a factor of e^14, has no limit.
constexpr double maxDistance = 14;
constexpr int maxTighteningCount = 3;
constexpr double differenceStep = 1e-5;

class DerivedQuantity final : public Quantity {
 public:
  DerivedQuantity(Search& search, std::string name, const Values& best, const std::vector<Values>& samples)
      : search_(search),
        name_(std::move(name)),
        samples_(samples),
        space_(search.createSpace(search.getHeldValues())),
        likelihood_(space_.createObjective(search.likelihood())),
        // Several times the curvature of most profiles.
        penaltyWeight_(20 + 2 * search.observations().countTips()) {
    std::vector<double> sizes{std::abs(evaluate(best))};
    for (const Values& sample : samples) sizes.push_back(std::abs(evaluate(sample)));
    std::erase(sizes, 0.0);
    sizes = sortFinite(std::move(sizes));
    double sampleScale = 0.05 * (sizes.empty() ? 1 : sizes[sizes.size() / 2]);
    // Far below the change in a small step of the search, the penalty would be too stiff for the optimizer.
    const double estimate = evaluate(best);
    double stepChange = 0;
    for (const double value : evaluateNeighbours(best)) stepChange = std::max(stepChange, std::abs(value - estimate));
    if (sampleScale < 1e-3 * stepChange) sampleScale = stepChange;
    // Far below the scale, the profile of a positive quantity can be too curved for the penalty.
    const bool isPositive = estimate > 0 && search.model().getDerivedDomain(name_).lower == 0 && !isAtSearchEdge(best);
    scale_ = isPositive ? std::min(sampleScale, std::max(estimate, stepChange)) : sampleScale;
    limitDistance_ = maxDistance + std::log(sampleScale / scale_);
    bestCoordinate_ = toCoordinate(estimate);
  }

  double evaluate(const Values& values) const override {
    const Derived derived = search_.model().computeDerived(values, search_.observations().tipCounts());
    const auto entry = derived.find(name_);
    return entry == derived.end() ? notANumber : entry->second;
  }

  double toCoordinate(double value) const override { return std::asinh(value / scale_); }

  double getLimit(int direction) const override {
    return direction * (std::max(direction * bestCoordinate_, 0.0) + limitDistance_);
  }

  ProfilePoint maximizeAt(double coordinate, const std::vector<Values>& starts) override {
    const Objective objective = createPenalizedObjective(coordinate);
    Maximum best{space_.toPoint(starts.front()), -infinity};
    for (std::size_t index = 0; index < starts.size() && starts.size() > 1; ++index) {
      Maximum candidate = maximize(objective, space_.toPoint(starts[index]), Precision::rough);
      if (candidate.value > best.value) best = std::move(candidate);
    }
    best = maximize(objective, best.point, search_.getRepeatPrecision());
    if (starts.size() == 1 && !samples_.empty() && isStalled(best.point, coordinate)) {
      std::vector<Values> allStarts = samples_;
      allStarts.push_back(starts.front());
      return maximizeAt(coordinate, allStarts);
    }
    const Values values = space_.toValues(best.point);
    const double logLikelihood = std::isfinite(best.value) ? search_.evaluateRepeatedly(values) : -infinity;
    return {evaluate(values), {values, logLikelihood, best.converged}};
  }

  std::optional<double> findRangeEnd(const ProfilePoint& point, double coordinate, int direction) const override {
    const bool isAtLimit = direction * (coordinate - getLimit(direction)) >= 0;
    // The gap is this large only where the parameters can go no further, or where the profile is steep.
    if (!isAtLimit && direction * (coordinate - toCoordinate(point.value)) < 0.5) return {};
    if (std::abs(point.value) < 1e-5 * scale_) return 0;
    const Domain domain = search_.model().getDerivedDomain(name_);
    if (isAtLimit || isAtSearchEdge(point.estimate.values)) return direction < 0 ? domain.lower : domain.upper;
    const auto advances = [&](double value) {
      return direction * (toCoordinate(value) - toCoordinate(point.value)) > 1e-9;
    };
    if (std::ranges::any_of(evaluateNeighbours(point.estimate.values), advances)) return {};
    return point.value;
  }

  bool tightenConstraint() override {
    if (++tighteningCount_ > maxTighteningCount) return false;
    penaltyWeight_ *= 100;
    return true;
  }

 private:
  double locate(const Point& point) const { return toCoordinate(evaluate(space_.toValues(point))); }

  /// Whether `point` is still at the estimate, far from `target`. That is expected only below an estimate of 0.
  bool isStalled(const Point& point, double target) const {
    if (bestCoordinate_ == 0 && target < 0) return false;
    const double coordinate = locate(point);
    return std::abs(coordinate - bestCoordinate_) < 0.01 && std::abs(coordinate - target) >= 0.5;
  }

  /// Returns the quantity's finite values a small step from `values`, each way along each coordinate of the search.
  std::vector<double> evaluateNeighbours(const Values& values) const {
    const Point point = space_.toPoint(values);
    std::vector<double> neighbours;
    for (std::size_t axis = 0; axis < point.size(); ++axis) {
      for (const double step : {-0.05, 0.05}) {
        Point moved = point;
        moved[axis] = std::clamp(point[axis] + step, likelihood_.lower[axis], likelihood_.upper[axis]);
        const double value = evaluate(space_.toValues(moved));
        if (std::isfinite(value)) neighbours.push_back(value);
      }
    }
    return neighbours;
  }

  /// Quadratic in a small gap and exponential in a large one, so that it overcomes a profile of any steepness.
  double computePenalty(double gap) const {
    const double root = 2 * std::sinh(gap / 2);
    return penaltyWeight_ * root * root;
  }

  Objective createPenalizedObjective(double target) const {
    Objective objective = likelihood_;
    objective.value = [this, target](const Point& point) {
      const double gap = locate(point) - target;
      return std::isfinite(gap) ? likelihood_.value(point) - computePenalty(gap) : -infinity;
    };
    if (!objective.valueAndGradient) return objective;
    objective.valueAndGradient = [this, target](const Point& point, Point& gradient) {
      const double gap = locate(point) - target;
      if (!std::isfinite(gap)) return -infinity;
      const double value = likelihood_.valueAndGradient(point, gradient) - computePenalty(gap);
      Point moved = point;
      for (std::size_t axis = 0; axis < point.size(); ++axis) {
        const double step = point[axis] + differenceStep <= likelihood_.upper[axis] ? differenceStep : -differenceStep;
        moved[axis] += step;
        const double slope = (locate(moved) - target - gap) / step;
        if (std::isfinite(slope)) gradient[axis] -= 2 * penaltyWeight_ * std::sinh(gap) * slope;
        moved[axis] = point[axis];
      }
      return value;
    };
    return objective;
  }

  /// Whether a parameter is near a bound that is neither a constraint nor the bound of its domain.
  bool isAtSearchEdge(const Values& values) const {
    const Point point = space_.toPoint(values);
    for (std::size_t axis = 0; axis < point.size(); ++axis) {
      const std::size_t index = space_.getParameterIndex(axis);
      const SearchRange& range = space_.getRange(index);
      const Domain& domain = search_.model().parameters().getGroup(index).domain;
      const bool isLowerEdge = !range.isLowerConstraint && range.lower > domain.lower;
      const bool isUpperEdge = !range.isUpperConstraint && range.upper < domain.upper;
      if (isLowerEdge && point[axis] < likelihood_.lower[axis] + 1e-3) return true;
      if (isUpperEdge && point[axis] > likelihood_.upper[axis] - 1e-3) return true;
    }
    return false;
  }

  Search& search_;
  std::string name_;
  std::vector<Values> samples_;
  SearchSpace space_;
  Objective likelihood_;
  double penaltyWeight_;
  int tighteningCount_ = 0;
  double scale_ = 1;
  double limitDistance_ = maxDistance;
  double bestCoordinate_ = 0;
};

}  // namespace

std::unique_ptr<Quantity> createDerivedQuantity(Search& search, const std::string& name, const Values& best,
                                                const std::vector<Values>& samples) {
  return std::make_unique<DerivedQuantity>(search, name, best, samples);
}

}  // namespace cladence
