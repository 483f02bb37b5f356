#include "numeric/optimizer.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "numeric/constants.hpp"
#include "numeric/derivatives.hpp"

namespace cladence {
namespace {

/// Its maximum is 0, at (1, 1).
double evaluateRosenbrock(const Point& x) { return -100 * std::pow(x[1] - x[0] * x[0], 2) - std::pow(1 - x[0], 2); }

double evaluateRosenbrockWithGradient(const Point& x, Point& gradient) {
  gradient = {400 * x[0] * (x[1] - x[0] * x[0]) + 2 * (1 - x[0]), -200 * (x[1] - x[0] * x[0])};
  return evaluateRosenbrock(x);
}

/// Returns Rosenbrock's function in a box. An evaluation outside the box fails the test.
Objective createRosenbrock(const Point& lower, const Point& upper) {
  const auto evaluate = [lower = lower, upper = upper](const Point& x) {
    for (std::size_t axis = 0; axis < x.size(); ++axis) {
      EXPECT_TRUE(x[axis] >= lower[axis] && x[axis] <= upper[axis]) << "x[" << axis << "] = " << x[axis];
    }
    return evaluateRosenbrock(x);
  };
  return {.value = evaluate, .lower = lower, .upper = upper};
}

TEST(Optimizer, FollowsACurvedRidgeWithAndWithoutAGradient) {
  for (const bool hasGradient : {false, true}) {
    Objective objective = createRosenbrock({-5, -5}, {5, 5});
    if (hasGradient) objective.valueAndGradient = evaluateRosenbrockWithGradient;
    const Maximum maximum = maximize(objective, {-1.2, 1}, Precision::full);
    EXPECT_TRUE(maximum.converged);
    EXPECT_NEAR(maximum.value, 0, 1e-8);
    EXPECT_NEAR(maximum.point[0], 1, 1e-4);
    EXPECT_NEAR(maximum.point[1], 1, 2e-4);
  }
}

TEST(Optimizer, ReturnsAnActiveBoundExactly) {
  const Maximum maximum = maximize(createRosenbrock({-5, -5}, {0.5, 5}), {-1.2, 1}, Precision::full);
  EXPECT_TRUE(maximum.converged);
  EXPECT_EQ(maximum.point[0], 0.5);
  EXPECT_NEAR(maximum.point[1], 0.25, 1e-5);
}

TEST(Optimizer, MovesAwayFromANearbySaddlePoint) {
  const auto evaluate = [](const Point& x) { return -x[0] * x[0] - std::pow(x[1] * x[1] - 1, 2); };
  const Maximum maximum = maximize({.value = evaluate, .lower = {-3, -3}, .upper = {3, 3}}, {0, 0}, Precision::full);
  EXPECT_NEAR(maximum.value, 0, 1e-8);
}

TEST(Optimizer, AvoidsPointsWhereTheObjectiveIsNotFinite) {
  for (const double invalidValue : {-infinity, std::nan("")}) {
    const auto evaluate = [=](const Point& x) { return x[0] > 0.3 ? invalidValue : -50 * std::pow(x[0] - 0.25, 2); };
    const Maximum maximum = maximize({.value = evaluate, .lower = {-10}, .upper = {10}}, {-4}, Precision::full);
    EXPECT_NEAR(maximum.point[0], 0.25, 1e-5);
  }
}

TEST(Optimizer, SolvesAnIllConditionedQuadratic) {
  const auto evaluate = [](const Point& x) {
    double sum = 0;
    for (std::size_t axis = 0; axis < x.size(); ++axis) {
      sum -= std::pow(10, axis) * std::pow(x[axis] - (axis > 0 ? x[axis - 1] : 1), 2);
    }
    return sum;
  };
  const Objective objective{.value = evaluate, .lower = Point(6, -10), .upper = Point(6, 10)};
  for (const double coordinate : maximize(objective, {3, -2, 0, 4, -1, 2}, Precision::full).point) {
    EXPECT_NEAR(coordinate, 1, 1e-4);
  }
}

TEST(FiniteDifferences, MatchTheGradientInsideTheBoxAndOnItsBounds) {
  const Objective objective = createRosenbrock({-1, -1}, {2, 2});
  for (const Point& point : {Point{0.3, 0.7}, Point{-1, 0.7}, Point{2, 2}}) {
    Point expected;
    const double value = evaluateRosenbrockWithGradient(point, expected);
    const Point gradient = computeGradient(objective, point, value, Precision::full);
    for (std::size_t axis = 0; axis < 2; ++axis) {
      EXPECT_NEAR(gradient[axis], expected[axis], 1e-5 * std::abs(expected[axis]));
    }
  }
}

TEST(FiniteDifferences, MatchTheEigenvaluesOfTheHessian) {
  // The negative Hessian is {{3, 1}, {1, 3}}.
  const auto evaluate = [](const Point& x) { return -1.5 * x[0] * x[0] - x[0] * x[1] - 1.5 * x[1] * x[1]; };
  const Point point{0.2, -0.4};
  const Objective objective{.value = evaluate, .lower = {-1, -1}, .upper = {1, 1}};
  const Curvature curvature = computeCurvature(objective, point, evaluate(point), {false, false});
  EXPECT_NEAR(std::ranges::min(curvature.eigenvalues), 2, 1e-5);
  EXPECT_NEAR(std::ranges::max(curvature.eigenvalues), 4, 1e-5);
}

}  // namespace
}  // namespace cladence
