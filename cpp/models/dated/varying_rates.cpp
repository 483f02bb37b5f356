#include "models/dated/varying_rates.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "models/dated/constant_rates.hpp"
#include "models/dated/piecewise_distribution.hpp"

namespace cladence {
namespace {

/// Whether constant rates should use their closed form. Quadrature is smooth in the parameters that make rates vary,
/// but its step count grows with the net rate, and a nested model's fit must never exceed the solver's limit.
bool prefersClosedForm(double lambda, double mu, double origin) { return std::abs(lambda - mu) * origin > 100; }

}  // namespace

std::unique_ptr<NodeAgeDistribution> createBurstDistribution(const Burst& burst, double origin,
                                                             const SolverOptions& solverOptions) {
  const double initialRate = burst.lambda0 + burst.lambda1;
  if ((burst.lambda1 == 0 || burst.alpha == 0) && prefersClosedForm(initialRate, burst.mu, origin)) {
    return std::make_unique<ConstantRates>(initialRate, burst.mu);
  }
  struct Knot {
    double age;
    double decayingRate;
  };
  const auto computeRates = [&](double decayingRate) {
    const Jet jet = createExponentialJet(decayingRate, burst.alpha);
    return LocalRates{{burst.lambda0 + jet[0], jet[1], jet[2], jet[3]},
                      {burst.lambda0 - burst.mu + jet[0], jet[1], jet[2], jet[3]}};
  };
  // Knots are placed from the origin down, so that steps lengthen as the burst decays.
  std::vector<Knot> knots;
  knots.reserve(32);
  for (double age = origin;;) {
    solverOptions.requireStepCount(std::ssize(knots));
    const double decayingRate = burst.lambda1 * std::exp(burst.alpha * (age - origin));
    knots.push_back({age, decayingRate});
    if (!(age > 0)) break;
    // The decaying rate needs short steps only while it contributes to the eighth derivative.
    const double share = decayingRate > 0 ? decayingRate / std::min(burst.lambda0 + decayingRate, burst.alpha) : 0;
    const double shapeFrequency = burst.alpha * std::sqrt(std::sqrt(std::sqrt(std::min(share, 1.0))));
    const double frequency = computeRates(decayingRate).computeGrowthFrequency() + shapeFrequency;
    age = std::max(age - getStride(solverOptions) / frequency, 0.0);
  }
  auto distribution = std::make_unique<PiecewiseDistribution>([mu = burst.mu](double) { return mu; }, knots.size());
  for (auto index = knots.size() - 1; index > 0; --index) {
    const Knot& old = knots[index - 1];
    distribution->addStep(old.age, computeRates(knots[index].decayingRate), computeRates(old.decayingRate));
  }
  return distribution;
}

std::unique_ptr<NodeAgeDistribution> createCurveDistribution(const Curve& lambda, const Curve& mu, double origin,
                                                             const SolverOptions& solverOptions) {
  const auto breakpoints = collectBreakpoints({&lambda, &mu}, origin);
  IntervalIntegrator integrator(mu, breakpoints.size(), solverOptions);
  for (const double oldAge : breakpoints) {
    const auto speciation = lambda.getSegment(oldAge);
    const auto extinction = mu.getSegment(oldAge);
    integrator.extend(
        oldAge, [](double /*age*/) { return 0.0; },
        [&](double age) {
          return LocalRates{{std::max(speciation(age), 0.0), speciation.slope},
                            {speciation(age) - extinction(age), speciation.slope - extinction.slope}};
        });
  }
  return integrator.release();
}

std::unique_ptr<NodeAgeDistribution> createExponentialDistribution(ExponentialRate speciation,
                                                                   ExponentialRate extinction,
                                                                   std::span<const CovariateSegment> segments,
                                                                   std::function<double(double)> extinctionRate,
                                                                   const SolverOptions& solverOptions) {
  for (ExponentialRate* rate : {&speciation, &extinction}) {
    if (rate->rate == 0) rate->exponent = 0;
  }
  const double largestExponent = std::max(std::abs(speciation.exponent), std::abs(extinction.exponent));
  if (largestExponent == 0 && prefersClosedForm(speciation.rate, extinction.rate, segments.back().oldAge)) {
    return std::make_unique<ConstantRates>(speciation.rate, extinction.rate);
  }
  IntervalIntegrator integrator(std::move(extinctionRate), segments.size(), solverOptions);
  for (const CovariateSegment& segment : segments) {
    const auto getShapeFrequency = [&](double /*age*/) { return largestExponent * std::abs(segment.line.slope); };
    integrator.extend(segment.oldAge, getShapeFrequency, [&](double age) {
      const auto computeJet = [&](const ExponentialRate& rate) {
        if (rate.exponent == 0) return Jet{rate.rate};
        const double meanValue = segment.line(age) + rate.exponent * segment.residualVariance / 2;
        return createExponentialJet(rate.rate * std::exp(rate.exponent * meanValue),
                                    rate.exponent * segment.line.slope);
      };
      const Jet birth = computeJet(speciation);
      const Jet death = computeJet(extinction);
      return LocalRates{birth, {birth[0] - death[0], birth[1] - death[1], birth[2] - death[2], birth[3] - death[3]}};
    });
  }
  return integrator.release();
}

}  // namespace cladence
