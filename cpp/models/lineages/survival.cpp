#include "models/lineages/survival.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "numeric/constants.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cladence::lineages {
namespace {

/// The survival's series starts at the step's start and the propagator's at its midpoint, so it needs more terms.
constexpr int extraOrder = 5;
constexpr int maxTermCount = maxSeriesOrder + extraOrder + 1;

using TypeVector = std::array<double, maxTypeCount>;

/// Entry [m][k] is the coefficient of x^m in ((1 + x) / 2)^k.
constexpr auto midpointWeights = [] {
  std::array<std::array<double, maxTermCount>, maxSeriesOrder> weights{};
  weights[0][0] = 1;
  for (int power = 1; power < maxTermCount; ++power) {
    for (int term = 0; term < maxSeriesOrder; ++term) {
      weights[term][power] = (weights[term][power - 1] + (term > 0 ? weights[term - 1][power - 1] : 0)) / 2;
    }
  }
  return weights;
}();

std::array<double, maxTermCount> listFractionPowers(Location location) {
  std::array<double, maxTermCount> powers{1};
  for (int power = 1; power < maxTermCount; ++power) powers[power] = powers[power - 1] * (1 + location.position) / 2;
  return powers;
}

/// Writes coefficient `term` of the square of `series`, for each type.
void squareSeries(const double* series, int term, int typeCount, double* square) {
  int type = 0;
  for (; type + 2 <= typeCount; type += 2) {
    Pair sum{};
    int low = type;
    int high = term * typeCount + type;
    for (; low < high; low += typeCount, high -= typeCount) sum += loadPair(series + low) * loadPair(series + high);
    sum += sum;
    if (low == high) sum += loadPair(series + low) * loadPair(series + low);
    storePair(square + type, sum);
  }
  if (type == typeCount) return;
  square[type] = 0;
  for (int low = 0; low <= term; ++low) {
    square[type] += series[low * typeCount + type] * series[(term - low) * typeCount + type];
  }
}

}  // namespace

void Survival::expandSeries(double* series, double scale, double unit) const {
  const Coefficients& coefficients = *coefficients_;
  TypeVector square;
  double* current = series;
  for (int term = 0; term < order_; ++term, current += typeCount_) {
    double* next = current + typeCount_;
    squareSeries(series, term, typeCount_, square.data());
    for (int type = 0; type < typeCount_; ++type) {
      next[type] = coefficients.growth[type] * current[type] - unit * coefficients.speciation[type] * square[type];
    }
    addTypeChanges(coefficients, false, current, 1, next);
    const double factor = scale / (term + 1);
    for (int type = 0; type < typeCount_; ++type) next[type] *= factor;
  }
}

double Survival::chooseWidth(const double* series, double scale, Step& step) const {
  const Coefficients& coefficients = *coefficients_;
  const int degree = accuracy_.order;
  // Bounds on the coefficients of D's matrix, from which those of a majorant of the propagator follow.
  std::array<double, maxSeriesOrder + 1> bounds{};
  double lowest = infinity;
  double highest = -infinity;
  double lastTerm = 0;
  double previousTerm = 0;
  for (int type = 0; type < typeCount_; ++type) {
    const double slope = 2 * step.unit * coefficients.speciation[type];
    const double diagonal = coefficients.growth[type] - slope * series[type];
    lowest = std::min(lowest, diagonal);
    highest = std::max(highest, diagonal);
    for (int term = 1; term <= degree; ++term) {
      bounds[term] = std::max(bounds[term], std::abs(slope * series[term * typeCount_ + type]));
    }
    const double magnitude = std::abs(series[type]) + 1e-200;
    lastTerm = std::max(lastTerm, std::abs(series[order_ * typeCount_ + type]) / magnitude);
    previousTerm = std::max(previousTerm, std::abs(series[(order_ - 1) * typeCount_ + type]) / magnitude);
  }
  // Lineages spend most of their time in the modes that decay slowest, so the shift is nearer to those.
  step.spectralShift = (lowest + 2 * highest) / 3 + coefficients.classCount * coefficients.mixingRate;
  bounds[0] = (highest - lowest) * 2 / 3 + changeRate_;
  std::array<double, maxSeriesOrder + 2> majorant{1};
  for (int term = 0; term <= degree; ++term) {
    for (int lag = 0; lag <= term; ++lag) majorant[term + 1] += bounds[lag] * majorant[term - lag];
    majorant[term + 1] *= scale / (term + 1);
  }
  const double tolerance = accuracy_.tolerance;
  // The last of two consecutive terms may pass through 0, so the one before it stands in, scaled by a typical ratio.
  const double survivalLimit = std::min(std::pow(tolerance / lastTerm, 1.0 / order_),
                                        std::pow(4 * tolerance / previousTerm, 1.0 / (order_ - 1)));
  const double propagatorLimit = 2 * std::pow(tolerance / majorant[degree + 1], 1.0 / (degree + 1));
  const double stabilityLimit = 0.3 * order_ / (std::max(-lowest, highest) + changeRate_);
  return std::min(scale * std::min(survivalLimit, propagatorLimit), stabilityLimit);
}

void Survival::solve(const Coefficients& coefficients, const Regime& regime, const Accuracy& accuracy) {
  coefficients_ = &coefficients;
  accuracy_ = accuracy;
  typeCount_ = coefficients.typeCount();
  order_ = accuracy.order + extraOrder;
  changeRate_ = 0;
  for (auto row = coefficients.transitions.begin(); row != coefficients.transitions.end();
       row += coefficients.stateCount) {
    const double rowSum = std::accumulate(row, row + coefficients.stateCount, 0.0);
    changeRate_ = std::max(changeRate_, rowSum + coefficients.classCount * coefficients.mixingRate);
  }

  TypeVector survival;
  double fastestRate = 1 / regime.horizon;
  for (int type = 0; type < typeCount_; ++type) {
    survival[type] = regime.fractions[type / coefficients.classCount];
    fastestRate = std::max({fastestRate, coefficients.speciation[type], std::abs(coefficients.growth[type])});
  }
  steps_.clear();
  Step step;
  for (double scale = 1 / fastestRate;; scale = step.width) {
    series_.resize(steps_.size() + 1, static_cast<std::size_t>(order_ + 1) * typeCount_);
    double* series = series_[steps_.size()];
    std::copy_n(survival.begin(), typeCount_, series);
    expandSeries(series, scale, step.unit);
    const double usableWidth = chooseWidth(series, scale, step);
    const double remaining = regime.horizon - step.start;
    // Widths may grow geometrically at first, so only later do they predict the number of steps.
    const double stepCount =
        static_cast<double>(steps_.size()) + (steps_.size() > 200 ? remaining / usableWidth / 2 : 0);
    if (!(usableWidth > 0 && stepCount < accuracy.maxStepCount)) {
      fail(code::limit,
           formatText(
               "The ODE solver needs more than {} steps for a rate of {} over an age of {}. Check the unit of time.",
               std::floor(accuracy.maxStepCount), fastestRate, regime.horizon));
    }
    // A step far wider than the age of a split would lose that split's small transition probabilities to its error.
    step.width = std::min({usableWidth, remaining, 1e3 * std::max(step.start, regime.youngestAge)});
    double power = 1;
    for (int term = 1; term <= order_; ++term) {
      power *= step.width / scale;
      for (int type = 0; type < typeCount_; ++type) series[term * typeCount_ + type] *= power;
    }
    steps_.push_back(step);
    if (step.width == remaining) return;

    combineRows<true>(series, {order_ + 1, typeCount_}, unitWeights.data(), survival.data());
    step.start += step.width;
    step.logFactor += step.spectralShift * step.width;
    const double largest = *std::max_element(survival.begin(), survival.begin() + typeCount_);
    if (largest > 1e-30) continue;
    for (int type = 0; type < typeCount_; ++type) survival[type] /= largest;
    step.logUnit += std::log(largest);
    step.unit = std::exp(step.logUnit);
  }
}

Location Survival::locate(double age) const {
  const auto later = std::ranges::lower_bound(steps_, age, {}, &Step::start);
  return locateFrom(std::max(static_cast<int>(later - steps_.begin()) - 1, 0), age);
}

void Survival::evaluate(Location location, double* survival) const {
  combineRows<true>(series_[location.step], {order_ + 1, typeCount_}, listFractionPowers(location).data(), survival);
}

void Survival::expandDiagonal(int step, double* diagonal) const {
  const int degree = accuracy_.order;
  TypeVector centered;
  for (int term = 0; term < degree; ++term) {
    combineRows<true>(series_[step], {order_ + 1, typeCount_}, midpointWeights[term].data(), centered.data());
    for (int type = 0; type < typeCount_; ++type) {
      const double constant = term == 0 ? coefficients_->growth[type] - steps_[step].spectralShift : 0;
      diagonal[type * degree + term] =
          constant - 2 * steps_[step].unit * coefficients_->speciation[type] * centered[type];
    }
  }
}

void Survival::resetAdjoint() {
  bySeries_.assignZeros(steps_.size(), static_cast<std::size_t>(order_ + 1) * typeCount_);
}

void Survival::addEvaluationAdjoint(Location location, const double* bySurvival) {
  addOuterProduct(bySeries_[location.step], {order_ + 1, typeCount_}, listFractionPowers(location).data(), bySurvival);
}

void Survival::addDiagonalAdjoint(int step, const double* byDiagonal, Coefficients& gradient) {
  const int degree = accuracy_.order;
  const Shape shape{order_ + 1, typeCount_};
  TypeVector centered;
  TypeVector byCentered;
  for (int term = 0; term < degree; ++term) {
    combineRows<true>(series_[step], shape, midpointWeights[term].data(), centered.data());
    for (int type = 0; type < typeCount_; ++type) {
      const double adjoint = byDiagonal[type * degree + term];
      if (term == 0) gradient.growth[type] += adjoint;
      const double byProduct = -2 * steps_[step].unit * adjoint;
      gradient.speciation[type] += byProduct * centered[type];
      byCentered[type] = byProduct * coefficients_->speciation[type];
    }
    addOuterProduct(bySeries_[step], shape, midpointWeights[term].data(), byCentered.data());
  }
}

void Survival::integrateAdjoint(Coefficients& gradient) {
  const Coefficients& coefficients = *coefficients_;
  TypeVector square;
  TypeVector bySlope;
  TypeVector bySquare;
  for (int index = static_cast<int>(steps_.size()) - 1; index >= 0; --index) {
    const Step& step = steps_[index];
    const double* series = series_[index];
    double* bySeries = bySeries_[index];
    for (int term = order_ - 1; term >= 0; --term) {
      const int offset = term * typeCount_;
      const double factor = step.width / (term + 1);
      squareSeries(series, term, typeCount_, square.data());
      for (int type = 0; type < typeCount_; ++type) {
        bySlope[type] = factor * bySeries[offset + typeCount_ + type];
        gradient.growth[type] += bySlope[type] * series[offset + type];
        gradient.speciation[type] -= bySlope[type] * step.unit * square[type];
        bySeries[offset + type] += bySlope[type] * coefficients.growth[type];
        bySquare[type] = -2 * step.unit * coefficients.speciation[type] * bySlope[type];
      }
      int type = 0;
      for (; type + 2 <= typeCount_; type += 2) {
        const Pair weights = loadPair(&bySquare[type]);
        for (int low = 0; low <= offset; low += typeCount_) {
          double* target = bySeries + low + type;
          storePair(target, loadPair(target) + weights * loadPair(series + offset - low + type));
        }
      }
      for (int low = 0; type < typeCount_ && low <= offset; low += typeCount_) {
        bySeries[low + type] += bySquare[type] * series[offset - low + type];
      }
      addTypeChangesAdjoint(coefficients, false, series + offset, 1, bySlope.data(), bySeries + offset, gradient);
    }
    if (index == 0) return;
    std::array<double, maxTermCount> weights;
    const double logRatio = steps_[index - 1].logUnit - step.logUnit;
    weights.fill(logRatio == 0 ? 1 : std::exp(logRatio));
    addOuterProduct(bySeries_[index - 1], {order_ + 1, typeCount_}, weights.data(), bySeries);
  }
}

}  // namespace cladence::lineages
