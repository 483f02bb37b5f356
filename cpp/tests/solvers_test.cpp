#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <complex>

#include "numeric/propagator.hpp"
#include "numeric/radau.hpp"
#include "numeric/small_solve.hpp"
#include "support/error.hpp"

namespace cladence {
namespace {

/// y' = -rate y + inflow.
class LinearDecay : public radau::ReversibleSystem {
 public:
  LinearDecay(double rate, double inflow) : rate_(rate), inflow_(inflow) {}

  bool advance(const radau::Step& step, radau::State& state, radau::Stages& stageValues) override {
    const double equilibrium = inflow_ / rate_ / step.unit;
    const radau::Stages gains = computeGains(step.width);
    for (int stage = 0; stage < radau::stages; ++stage) {
      stageValues[stage] = (inflow_ == 0 ? 0 : equilibrium * (1 - gains[stage])) + gains[stage] * state[0];
    }
    state[0] = stageValues.back();
    return true;
  }

  void stepBackward(const radau::Piece& piece, const radau::Stages& stageAdjoints, radau::State& adjoint) override {
    const radau::Stages gains = computeGains(piece.step.width);
    adjoint[0] *= gains.back();
    for (int stage = 0; stage < radau::stages; ++stage) adjoint[0] += stageAdjoints[stage] * gains[stage];
  }

 private:
  /// Returns the derivative of each stage value by the state at the start of the step.
  radau::Stages computeGains(double stepWidth) const {
    radau::Stages gains{};
    for (const radau::Mode& mode : radau::modes) {
      const radau::Complex modeGain = mode.eigenvalue / (mode.eigenvalue + rate_ * stepWidth);
      for (int stage = 0; stage < radau::stages; ++stage) gains[stage] += (mode.out[stage] * modeGain).real();
    }
    return gains;
  }

  double rate_;
  double inflow_;
};

radau::Trajectory solve(LinearDecay& system, double initialValue, double endTime, SolverOptions options = {}) {
  const std::array stops{endTime / 3, endTime};
  radau::Trajectory trajectory;
  radau::integrate(system, {initialValue}, {1e-9, 0.02, stops, options}, trajectory);
  return trajectory;
}

TEST(Radau, MatchesAnExponentialBeyondUnderflow) {
  LinearDecay system(2, 0);
  auto trajectory = solve(system, 3, 400);
  for (const double time : {0.0, 1e-3, 0.7, 31.4, 400.0}) {
    EXPECT_NEAR(trajectory.addLogTerm(time, 1), std::log(3) - 2 * time, 1e-9) << "time " << time;
  }
}

TEST(Radau, TakesFewStepsOnAStiffSystem) {
  LinearDecay system(1e6, 1e6);
  auto trajectory = solve(system, 5, 1000);
  // An explicit method would take about 1e9 steps.
  EXPECT_LT(trajectory.pieces.size(), 200u);
  for (const double time : {1e-6, 5e-6, 1.0, 1000.0}) {
    EXPECT_NEAR(trajectory.addLogTerm(time, 1), std::log1p(4 * std::exp(-1e6 * time)), 1e-9) << "time " << time;
  }
}

TEST(Radau, AdjointGivesTheGradientByTheInitialState) {
  LinearDecay system(2, 0);
  auto trajectory = solve(system, 3, 100);
  trajectory.addLogTerm(0.7, 2);
  trajectory.addLogTerm(90, 0.5);
  trajectory.addLogTerm(5, -1);
  // Each term is its weight times (log y(0) + a constant).
  EXPECT_NEAR(radau::integrateAdjoint(system, trajectory)[0], (2 + 0.5 - 1) / 3, 1e-9);
}

TEST(Radau, ThrowsBeyondMaxSteps) {
  LinearDecay system(2, 0);
  EXPECT_THROW(solve(system, 3, 400, {.maxSteps = 50}), Error);
}

double computeLogEntry(Propagator& propagator, double time, int index) {
  const auto row = propagator.at(time);
  return row.logScale + std::log(row.values[index]);
}

TEST(Propagator, MatchesTheErlangDistributionWhereRatesAreEqual) {
  Propagator propagator({1, 0, 0}, {{-2, 2, 0}, {0, -2, 2}, {0, 0, -2}});
  for (const double time : {1e-8, 0.3, 7.0, 2000.0}) {
    const double expected = 2 * std::log(2 * time) - std::log(2) - 2 * time;
    EXPECT_NEAR(computeLogEntry(propagator, time, 2), expected, 1e-10) << "time " << time;
  }
}

TEST(Propagator, KeepsRelativeAccuracyWhereRatesAreFarApart) {
  constexpr double fastRate = 1e9;
  constexpr double slowRate = 1e-3;
  Propagator propagator({1, 0}, {{-fastRate, fastRate}, {0, -slowRate}});
  for (const double time : {1e-9, 1.0, 5000.0}) {
    const double rateGap = fastRate - slowRate;
    const double expected = std::log(fastRate / rateGap * -std::expm1(-rateGap * time)) - slowRate * time;
    EXPECT_NEAR(computeLogEntry(propagator, time, 1), expected, 1e-11) << "time " << time;
  }
}

TEST(SmallSolve, SolvesTheTransposedSystem) {
  std::array<std::array<double, 3>, 3> matrix{{{4, 1, -1}, {1, 5, 2}, {-2, 2, 6}}};
  std::array<double, 3> vector{-4, -3, 13};
  factorWithoutPivoting(matrix);
  solveFactoredTransposed(matrix, vector);
  EXPECT_NEAR(vector[0], 1, 1e-14);
  EXPECT_NEAR(vector[1], -2, 1e-14);
  EXPECT_NEAR(vector[2], 3, 1e-14);
}

TEST(SmallSolve, SolvesADiagonallyDominantSystem) {
  const std::array<std::array<double, 3>, 3> matrix{{{4, 1, -2}, {1, 5, 2}, {-1, 2, 6}}};
  std::array<double, 3> vector{-4, -3, 13};
  solveWithoutPivoting(matrix, vector);
  EXPECT_NEAR(vector[0], 1, 1e-14);
  EXPECT_NEAR(vector[1], -2, 1e-14);
  EXPECT_NEAR(vector[2], 3, 1e-14);
}

}  // namespace
}  // namespace cladence
