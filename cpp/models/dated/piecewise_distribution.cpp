#include "models/dated/piecewise_distribution.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/lagrange.hpp"

namespace cladence {
namespace {

/// Returns the polynomial in the fraction of a step of `width` that matches both jets.
std::array<double, 8> interpolateHermite(const Jet& young, const Jet& old, double width) {
  const double second = width * width * 0.5;
  const double third = second * width * (1.0 / 3);
  const Jet start{young[0], young[1] * width, young[2] * second, young[3] * third};
  const double r0 = old[0] - start[0] - start[1] - start[2] - start[3];
  const double r1 = old[1] * width - start[1] - 2 * start[2] - 3 * start[3];
  const double r2 = old[2] * second - start[2] - 3 * start[3];
  const double r3 = old[3] * third - start[3];
  return {start[0],
          start[1],
          start[2],
          start[3],
          35 * r0 - 15 * r1 + 5 * r2 - r3,
          -84 * r0 + 39 * r1 - 14 * r2 + 3 * r3,
          70 * r0 - 34 * r1 + 13 * r2 - 3 * r3,
          -20 * r0 + 10 * r1 - 4 * r2 + r3};
}

/// Returns the antiderivative of `factor` times `polynomial` that starts at 0.
std::array<double, 9> integratePolynomial(const std::array<double, 8>& polynomial, double factor) {
  static constexpr std::array reciprocals{1.0, 1.0 / 2, 1.0 / 3, 1.0 / 4, 1.0 / 5, 1.0 / 6, 1.0 / 7, 1.0 / 8};
  std::array<double, 9> integral{};
  for (std::size_t power = 0; power < 8; ++power) integral[power + 1] = polynomial[power] * factor * reciprocals[power];
  return integral;
}

/// Returns the jet of H' where exp(integral of the net rate) equals `growth`.
Jet differentiateIntegrand(const LocalRates& rates, double growth) {
  const auto& [rate, net] = rates;
  const double second = net[1] + net[0] * net[0];
  const double third = net[2] + net[0] * (2 * net[1] + second);
  return {growth * rate[0], growth * (rate[1] + net[0] * rate[0]),
          growth * (rate[2] + 2 * net[0] * rate[1] + second * rate[0]),
          growth * (rate[3] + 3 * net[0] * rate[2] + 3 * second * rate[1] + third * rate[0])};
}

}  // namespace

PiecewiseDistribution::PiecewiseDistribution(std::function<double(double)> extinctionRate,
                                             std::size_t expectedStepCount)
    : extinctionRate_(std::move(extinctionRate)) {
  edges_.reserve(expectedStepCount + 1);
  steps_.reserve(expectedStepCount);
}

bool PiecewiseDistribution::isStepNegligible(double width, const LocalRates& young, const LocalRates& old) const {
  // Growth must recover in resolved steps. Their limit bounds the depth of the decline, and so its quadrature error.
  if (young.net[0] > 0 || old.net[0] > 0) return false;
  return weight_ * width * std::max(young.speciation[0], old.speciation[0]) <= 1e-18 * last_.odds;
}

void PiecewiseDistribution::addStep(double oldAge, const LocalRates& young, const LocalRates& old) {
  const double width = oldAge - edges_.back();
  const bool isNegligible = hasDecayed() && isStepNegligible(width, young, old);
  edges_.push_back(oldAge);
  Step& step = steps_.emplace_back(width > 0 ? 1 / width : 0, last_.scale, last_.unit);
  step.rate = interpolateHermite(young.speciation, old.speciation, width);
  step.logGrowth = integratePolynomial(interpolateHermite(young.net, old.net, width), width);
  step.logGrowth[0] = last_.logGrowth;
  last_.logGrowth = evaluatePolynomial(step.logGrowth, 1);
  const double youngWeight = std::exchange(weight_, std::exp(last_.logGrowth - last_.scale));
  if (!isNegligible) {
    step.odds = integratePolynomial(
        interpolateHermite(differentiateIntegrand(young, youngWeight), differentiateIntegrand(old, weight_), width),
        width);
  }
  step.odds[0] = last_.odds;
  last_.odds = evaluatePolynomial(step.odds, 1);
  if (weight_ < 1e9) return;
  last_ = last_.followedBy({});
  weight_ = 1;
}

AgeOdds PiecewiseDistribution::at(double age) const {
  const std::size_t index = std::lower_bound(edges_.begin() + 1, edges_.end() - 1, age) - edges_.begin() - 1;
  const Step& step = steps_[index];
  const double fraction = (age - edges_[index]) * step.inverseWidth;
  return {step.scale, step.unit, std::max(evaluatePolynomial(step.odds, fraction), 0.0),
          evaluatePolynomial(step.logGrowth, fraction), std::max(evaluatePolynomial(step.rate, fraction), 0.0)};
}

double PiecewiseDistribution::invertOdds(double odds, double origin) const {
  const auto startsBelow = [&](const Step& step) { return step.odds[0] < odds * step.unit; };
  const std::size_t index = std::partition_point(steps_.begin() + 1, steps_.end(), startsBelow) - steps_.begin() - 1;
  const Step& step = steps_[index];
  // Newton's method, with bisection where it leaves the bracket.
  double low = 0;
  double high = 1;
  double fraction = 0;
  for (int iteration = 0; iteration < 100; ++iteration) {
    double residual = 0;
    double slope = 0;
    for (auto power = step.odds.size(); power-- > 0;) {
      slope = slope * fraction + residual;
      residual = residual * fraction + step.odds[power];
    }
    residual -= odds * step.unit;
    (residual < 0 ? low : high) = fraction;
    const double next = fraction - residual / slope;
    const bool isBracketed = next >= low && next <= high;
    const double previous = std::exchange(fraction, isBracketed ? next : (low + high) / 2);
    if (isBracketed && std::abs(next - previous) <= 1e-9 * next) break;
  }
  return std::min(std::lerp(edges_[index], edges_[index + 1], fraction), origin);
}

}  // namespace cladence
