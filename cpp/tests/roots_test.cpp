#include "numeric/roots.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "numeric/distributions.hpp"
#include "support/error.hpp"

namespace cladence {
namespace {

double evaluateSquareMinusTwo(double x) { return x * x - 2; }

TEST(FindRoot, ReachesMachinePrecisionWithAToleranceOfZero) {
  EXPECT_DOUBLE_EQ(findRoot(evaluateSquareMinusTwo, 0, 10, 0), std::numbers::sqrt2);
  EXPECT_DOUBLE_EQ(findRoot([](double x) { return 1e-200 - x; }, 0, 1, 0), 1e-200);
}

TEST(FindRoot, MeetsItsToleranceAtADiscontinuity) {
  EXPECT_NEAR(findRoot([](double x) { return x < 0.3 ? -1.0 : 1.0; }, 0, 1, 1e-9), 0.3, 1e-9);
}

TEST(FindRoot, AcceptsARootAtAnEndpoint) {
  const auto evaluateLine = [](double x) { return x - 1; };
  EXPECT_EQ(findRoot(evaluateLine, 1, 2, 0), 1);
  EXPECT_EQ(findRoot(evaluateLine, 0, 1, 0), 1);
  EXPECT_EQ(findRoot(evaluateLine, 1, 1, 0), 1);
}

TEST(FindRoot, ThrowsWithoutABracket) { EXPECT_THROW(findRoot(evaluateSquareMinusTwo, 2, 3, 0), Error); }

TEST(LikelihoodDrop, IsHalfTheChiSquaredQuantile) {
  EXPECT_NEAR(computeLikelihoodDrop(0.95), 3.841458820694124 / 2, 1e-12);
  EXPECT_NEAR(computeLikelihoodDrop(std::erf(1 / std::numbers::sqrt2)), 0.5, 1e-12);
}

}  // namespace
}  // namespace cladence
