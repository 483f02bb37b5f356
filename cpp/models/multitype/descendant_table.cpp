// With the mean matrix A (the Jacobian of the first equation at S = 0), daughter type d and z = exp(tilt), in age:
//   S' = A S - lambda S_d^2                        S = rho            the probability of a tip
//   U' = A U - lambda U_d^2                        U = rho (1 - z)    1 - E[z^N]
//   T' = A T - lambda (S_d + U_d) T_d              T = rho z          S - U, without its cancellation
//   M' = A M - 2 lambda U_d M_d                    M = rho z          E[N z^N]
//   F' = A F - 2 lambda (U_d F_d - M_d^2)          F = 0              E[N (N - 1) z^N]
#include "models/multitype/descendant_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "numeric/matrix.hpp"
#include "numeric/small_solve.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

using Vector = std::vector<double>;

constexpr int maxSteps = 50'000;
constexpr double maxSurvivalChange = 0.02;
constexpr double maxMeanChange = 0.06;
constexpr double maxStepGrowth = 1.15;
/// Beyond this mean no tree can be simulated, so the moments are no longer followed.
constexpr double maxMean = 1e30;
constexpr double rosenbrockGamma = 1 - std::numbers::sqrt2 / 2;

struct State {
  Vector untiltedSurvival;
  Vector deficit;
  Vector survival;
  Vector mean;
  Vector factorialMoment;
};

class DescendantEquations {
 public:
  explicit DescendantEquations(const MultiTypeProcess& process)
      : process_(process), meanMatrix_(process.transitions), factors_(meanMatrix_), first_(size_), second_(size_) {
    for (int type = 0; type < size_; ++type) {
      Vector& row = meanMatrix_[type];
      row[type] = -process.speciation[type] - process.extinction[type];
      for (int target = 0; target < size_; ++target) row[type] -= target == type ? 0 : row[target];
      fastestRate_ = std::max(fastestRate_, process.speciation[type] - row[type]);
      row[process.getDaughterType(type)] += 2 * process.speciation[type];
    }
  }

  double getFastestRate() const { return fastestRate_; }

  /// One step of Verwer's L-stable Rosenbrock method of order 2, which keeps its order for any Jacobian.
  void advance(const State& start, double step, State& end) {
    step_ = step;
    const std::array states{&start, &std::as_const(end)};
    const auto square = [](int /*stage*/, int /*daughter*/, double value) { return value * value; };
    factorize(start.untiltedSurvival, start.untiltedSurvival);
    solveStep(start.untiltedSurvival, end.untiltedSurvival, square);
    factorize(start.deficit, start.deficit);
    solveStep(start.deficit, end.deficit, square);
    if (std::ranges::max(start.mean) > maxMean) {
      end.mean = start.mean;
      end.factorialMoment = start.factorialMoment;
    } else {
      solveStep(start.mean, end.mean,
                [&](int stage, int daughter, double value) { return 2 * states[stage]->deficit[daughter] * value; });
      solveStep(start.factorialMoment, end.factorialMoment, [&](int stage, int daughter, double value) {
        const double mean = states[stage]->mean[daughter];
        return 2 * (states[stage]->deficit[daughter] * value - mean * mean);
      });
    }
    if (start.survival == start.untiltedSurvival) {
      end.survival = end.untiltedSurvival;
      return;
    }
    factorize(start.untiltedSurvival, start.deficit);
    solveStep(start.survival, end.survival, [&](int stage, int daughter, double value) {
      return (states[stage]->untiltedSurvival[daughter] + states[stage]->deficit[daughter]) * value;
    });
  }

 private:
  /// Factors the step's matrix for the Jacobian A - lambda (`left` + `right`), an M-matrix at any accepted step.
  void factorize(const Vector& left, const Vector& right) {
    const double scale = rosenbrockGamma * step_;
    for (int type = 0; type < size_; ++type) {
      const int daughter = process_.getDaughterType(type);
      for (int column = 0; column < size_; ++column) factors_[type][column] = -scale * meanMatrix_[type][column];
      factors_[type][type] += 1;
      factors_[type][daughter] += scale * process_.speciation[type] * (left[daughter] + right[daughter]);
    }
    factorWithoutPivoting(factors_);
  }

  /// Advances y' = A y - lambda `getLoss`(stage, d, y_d), where stage 0 is the start of the step and 1 its end.
  void solveStep(const Vector& start, Vector& end, const std::function<double(int, int, double)>& getLoss) {
    end = start;
    for (const int stage : {0, 1}) {
      Vector& slopes = stage == 0 ? first_ : second_;
      for (int type = 0; type < size_; ++type) {
        const int daughter = process_.getDaughterType(type);
        double slope = -process_.speciation[type] * getLoss(stage, daughter, end[daughter]);
        for (int column = 0; column < size_; ++column) slope += meanMatrix_[type][column] * end[column];
        slopes[type] = stage == 0 ? slope : slope - 2 * first_[type];
      }
      solveFactored(factors_, slopes);
      for (int type = 0; type < size_; ++type)
        end[type] += step_ * (stage == 0 ? first_[type] : (first_[type] + second_[type]) / 2);
    }
  }

  const MultiTypeProcess& process_;
  int size_ = process_.typeCount();
  Matrix meanMatrix_;
  Matrix factors_;
  Vector first_;
  Vector second_;
  double fastestRate_ = 0;
  double step_ = 0;
};

/// The largest relative change, or NaN. An entry far below the largest one counts as if it were at that floor.
double measureChange(const Vector& before, const Vector& after) {
  const double floor = 1e-8 * std::ranges::max(before);
  double largest = 0;
  for (std::size_t type = 0; type < before.size() && !std::isnan(largest); ++type)
    largest = std::max(std::abs(after[type] - before[type]) / (std::abs(before[type]) + floor), largest);
  return largest;
}

void appendRow(DescendantTable& table, double age, const State& state) {
  table.ages.push_back(age);
  for (std::size_t type = 0; type < table.typeCount; ++type) {
    const double survival = std::max(state.survival[type], 1e-290);
    const double mean = std::max(state.mean[type] / survival, 1.0);
    table.entries.push_back({std::clamp(1 - state.untiltedSurvival[type], 0.0, 1.0), survival, mean,
                             std::max(state.factorialMoment[type] / survival + mean - mean * mean, 0.0)});
  }
}

}  // namespace

DescendantTable tabulateDescendants(const MultiTypeProcess& process, double tilt, double maxAge,
                                    const std::function<bool(const DescendantTable&)>& isComplete) {
  DescendantEquations equations(process);
  const auto scaleFractions = [&](double factor) {
    Vector scaled = process.fractions;
    for (double& fraction : scaled) fraction *= factor;
    return scaled;
  };
  const Vector tilted = scaleFractions(std::exp(tilt));
  State state{process.fractions, scaleFractions(-std::expm1(tilt)), tilted, tilted, scaleFractions(0)};
  State next = state;
  DescendantTable table{.typeCount = tilted.size()};
  appendRow(table, 0, state);
  double step = 0.05 * maxSurvivalChange / equations.getFastestRate();
  for (int attempt = 0; table.ages.back() < maxAge && !isComplete(table); ++attempt) {
    if (attempt == maxSteps || !(std::ranges::max(state.survival) > 1e-250)) {
      fail(code::limit, formatText("With these rates a lineage from age {} almost never leaves the tips asked for. "
                                   "Check their unit.",
                                   table.ages.back()));
    }
    const double age = std::min(table.ages.back() + step, maxAge);
    step = age - table.ages.back();
    equations.advance(state, step, next);
    const double excess = std::max({measureChange(state.survival, next.survival) / maxSurvivalChange,
                                    measureChange(state.untiltedSurvival, next.untiltedSurvival) / maxSurvivalChange,
                                    measureChange(state.mean, next.mean) / maxMeanChange});
    if (!(excess < 1.5)) {
      step /= 2;
      continue;
    }
    step *= std::min(1 / excess, maxStepGrowth);
    std::swap(state, next);
    appendRow(table, age, state);
  }
  return table;
}

}  // namespace cladence
