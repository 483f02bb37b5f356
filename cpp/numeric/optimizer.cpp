#include "numeric/optimizer.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "numeric/cholesky.hpp"
#include "numeric/constants.hpp"

namespace cladence {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double maxRadius = 3;
constexpr double minSaddleCurvature = 0.1;

auto view(const Point& point) { return Eigen::Map<const VectorXd>(point.data(), std::ssize(point)); }

/// The quadratic model gradient . step - step' negativeHessian step / 2, with `negativeHessian` positive definite.
struct Quadratic {
  Point gradient;
  MatrixXd negativeHessian;
  /// A direction in which the objective is convex, as at a saddle point. Empty where there is none.
  Point convexDirection;

  /// Skips the columns of held coordinates.
  VectorXd multiply(const VectorXd& step) const {
    VectorXd product = VectorXd::Zero(step.size());
    for (int axis = 0; axis < step.size(); ++axis) {
      if (step[axis] != 0) product += negativeHessian.col(axis) * step[axis];
    }
    return product;
  }

  double predictIncrease(const VectorXd& step) const { return step.dot(view(gradient) - multiply(step) / 2); }

  /// Moves towards the model's maximum, and holds each coordinate that reaches a bound on the way.
  VectorXd solveStep(const VectorXd& lowest, const VectorXd& highest) const {
    std::vector<int> freeAxes;
    for (int axis = 0; axis < std::ssize(gradient); ++axis) {
      if (gradient[axis] > 0 ? highest[axis] > 0 : lowest[axis] < 0) freeAxes.push_back(axis);
    }
    const int size = std::ssize(freeAxes);
    const Cholesky cholesky(negativeHessian(freeAxes, freeAxes));
    VectorXd direction(size);
    for (int index = 0; index < size; ++index) direction[index] = gradient[freeAxes[index]];
    direction = cholesky.solve(std::move(direction));
    VectorXd step = VectorXd::Zero(std::ssize(gradient));
    // For each held coordinate, the displacement along which the others stay optimal as it changes by 1.
    std::vector<std::pair<int, VectorXd>> responses;
    for (;;) {
      double share = 1;
      int blocked = -1;
      for (int index = 0; index < size; ++index) {
        const int axis = freeAxes[index];
        const double distance = (direction[index] > 0 ? highest[axis] : lowest[axis]) - step[axis];
        if (direction[index] == 0 || !(distance / direction[index] < share)) continue;
        share = distance / direction[index];
        blocked = index;
      }
      for (int index = 0; index < size; ++index) step[freeAxes[index]] += share * direction[index];
      if (blocked < 0) return step;
      step[freeAxes[blocked]] = (direction[blocked] > 0 ? highest : lowest)[freeAxes[blocked]];
      VectorXd response = cholesky.solve(VectorXd::Unit(size, blocked));
      for (const auto& [held, earlier] : responses) response -= earlier * double{response[held]};
      response /= double{response[blocked]};
      direction = (1 - share) * (direction - response * double{direction[blocked]});
      responses.emplace_back(blocked, std::move(response));
    }
  }

  /// BFGS, with Powell's damping to stay positive definite.
  void applyBfgsUpdate(const VectorXd& step, Point nextGradient) {
    VectorXd change = view(gradient) - view(nextGradient);
    gradient = std::move(nextGradient);
    const VectorXd expected = multiply(step);
    const double expectedCurvature = step.dot(expected);
    const double observedCurvature = step.dot(change);
    if (!(expectedCurvature > 0)) return;
    if (observedCurvature < 0.2 * expectedCurvature) {
      const double damping = 0.8 * expectedCurvature / (expectedCurvature - observedCurvature);
      change = damping * change + (1 - damping) * expected;
    }
    const double dampedCurvature = step.dot(change);
    for (int axis = 0; axis < step.size(); ++axis) {
      negativeHessian.col(axis) +=
          change * (change[axis] / dampedCurvature) - expected * (expected[axis] / expectedCurvature);
    }
  }
};

/// Using the absolute value of each eigenvalue leads away from saddles.
Quadratic measureQuadratic(const Objective& objective, const Maximum& current) {
  const int size = std::ssize(current.point);
  std::vector<bool> onBound(size);
  for (int axis = 0; axis < size; ++axis) {
    onBound[axis] = current.point[axis] == objective.lower[axis] || current.point[axis] == objective.upper[axis];
  }
  Curvature curvature = computeCurvature(objective, current.point, current.value, onBound);
  const double minEigenvalue = 1e-7 + 1e-11 * view(curvature.eigenvalues).cwiseAbs().maxCoeff();
  Quadratic model{std::move(curvature.gradient), MatrixXd::Zero(size, size)};
  for (int index = 0; index < size; ++index) {
    const auto direction = view(curvature.eigenvectors[index]);
    if (curvature.eigenvalues[index] < -minSaddleCurvature && !onBound[index])
      model.convexDirection = curvature.eigenvectors[index];
    const double eigenvalue = std::max(std::abs(curvature.eigenvalues[index]), minEigenvalue);
    for (int axis = 0; axis < size; ++axis) {
      if (direction[axis] != 0) model.negativeHessian.col(axis) += direction * (eigenvalue * direction[axis]);
    }
  }
  return model;
}

/// At a saddle point the gradient gives no step, so this tries a fixed one each way along `direction`.
void leaveSaddle(const Objective& objective, Maximum& current, const Point& direction) {
  for (const double length : {0.1, -0.1}) {
    Point trial = current.point;
    for (std::size_t axis = 0; axis < trial.size(); ++axis) {
      trial[axis] = std::clamp(trial[axis] + length * direction[axis], objective.lower[axis], objective.upper[axis]);
    }
    const double value = objective.value(trial);
    if (!(value > current.value + 1e-6)) continue;
    current = {trial, value};
    return;
  }
}

/// Takes quasi-Newton steps from a freshly measured model, until the predicted increase is below `tolerance`.
void runTrustRegion(const Objective& objective, Maximum& current, Precision precision, double tolerance) {
  const int size = std::ssize(current.point);
  Quadratic model = measureQuadratic(objective, current);
  Point trial(size);
  Point gradient(size);
  double radius = 1;
  for (int attempt = 0; attempt < 20 + 8 * size; ++attempt) {
    const VectorXd toLower = view(objective.lower) - view(current.point);
    const VectorXd toUpper = view(objective.upper) - view(current.point);
    const VectorXd step = model.solveStep(toLower.cwiseMax(-radius), toUpper.cwiseMin(radius));
    const double predictedIncrease = model.predictIncrease(step);
    if (attempt == 0 && predictedIncrease < tolerance && !model.convexDirection.empty()) {
      return leaveSaddle(objective, current, model.convexDirection);
    }
    if (!(predictedIncrease > 0)) return;
    for (int axis = 0; axis < size; ++axis) {
      trial[axis] = step[axis] <= toLower[axis]   ? objective.lower[axis]
                    : step[axis] >= toUpper[axis] ? objective.upper[axis]
                                                  : current.point[axis] + step[axis];
    }
    const double value =
        objective.valueAndGradient ? objective.valueAndGradient(trial, gradient) : objective.value(trial);
    const double increase = std::isfinite(value) ? value - current.value : -infinity;
    const double length = step.lpNorm<Eigen::Infinity>();
    const bool isLast = predictedIncrease < tolerance && increase < tolerance;
    // Near the maximum the gradient is still accurate when differences of values are not.
    const bool accepted = increase > 0 || (isLast && length < 1e-4 && increase > -estimateRoundingError(current.value));
    if (accepted) current = {trial, value};
    if (isLast) return;
    if (increase < 0.2 * predictedIncrease) radius = length / (accepted ? 2 : 4);
    if (increase > 0.7 * predictedIncrease) radius = std::min(std::max(radius, 2 * length), maxRadius);
    if (!accepted) continue;
    model.applyBfgsUpdate(step,
                          objective.valueAndGradient ? gradient : computeGradient(objective, trial, value, precision));
  }
}

}  // namespace

double estimateRoundingError(double value) { return 1e-11 + 2e-14 * std::abs(value); }

Maximum maximize(const Objective& objective, Point start, Precision precision) {
  for (std::size_t axis = 0; axis < start.size(); ++axis) {
    start[axis] = std::clamp(start[axis], objective.lower[axis], objective.upper[axis]);
  }
  Maximum current{start, objective.value(start)};
  if (!std::isfinite(current.value)) return {start, -infinity};
  const bool isRough = precision == Precision::rough;
  current.converged = start.empty();
  for (int round = 0; round < (isRough ? 6 : 30) && !current.converged; ++round) {
    const double before = current.value;
    const double tolerance = isRough ? 1e-4 : estimateRoundingError(current.value);
    runTrustRegion(objective, current, precision, tolerance);
    current.converged = current.value - before < (isRough ? 3e-3 : 1e-7 + tolerance);
  }
  return current;
}

}  // namespace cladence
