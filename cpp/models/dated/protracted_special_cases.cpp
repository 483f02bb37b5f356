#include "models/dated/protracted_special_cases.hpp"

#include <algorithm>
#include <cmath>

#include "models/dated/constant_rates.hpp"
#include "models/dated/piecewise_distribution.hpp"

namespace cladence {
namespace {

/// The limit of constant rates in which the incipient stage is far shorter than every other time scale: birth-death,
/// with a boundary layer at the present.
class FastCompletionDistribution final : public NodeAgeDistribution {
 public:
  explicit FastCompletionDistribution(const ProtractedConstants& rates)
      : exitRate_(rates.c + rates.mi),
        completedShare_(rates.c / (exitRate_ - rates.m)),
        initiation_(rates.b),
        birthDeath_(rates.b * completedShare_, rates.m) {}

  AgeOdds at(double age) const override {
    const double exponent = exitRate_ * age;
    const double exited = exponent > 40 ? 1 : -std::expm1(-exponent);
    const double effectiveAge = exponent < 1e-5 ? age * exponent * (0.5 - exponent / 6) : age - exited / exitRate_;
    AgeOdds odds = birthDeath_.at(effectiveAge);
    if (exited * completedShare_ != 1) odds.logGrowth += std::log(exited * completedShare_);
    odds.rate = initiation_;
    return odds;
  }

  double getExtinctionRate(double age) const override { return birthDeath_.getExtinctionRate(age); }
  double computeMeanGrowth(double age, double origin) const override {
    return birthDeath_.computeMeanGrowth(age, origin);
  }

 private:
  double exitRate_;
  /// Chosen so that the net rate is exact where both stages have the same extinction rate.
  double completedShare_;
  double initiation_;
  ConstantRates birthDeath_;
};

/// Where both stages have one extinction rate, H = W I. Here W = 1/g and f = -g' are those of birth-death at the
/// initiation rate, and I is the integral of (1 - exp(-c t)) f(t) from age 0.
class EqualExtinctionDistribution final : public NodeAgeDistribution {
 public:
  EqualExtinctionDistribution(const ProtractedConstants& rates, double origin, SolverOptions solverOptions)
      : rates_(rates), birthDeath_(rates.b, rates.m) {
    // I / b has the form of birth-death's odds, with 1 - exp(-c t) as the speciation rate and f'/f as the net rate.
    const auto computeRates = [&](double age) {
      const double netRate = rates.b - rates.m;
      const AgeOdds odds = birthDeath_.at(age);
      const double hazard = (rates.b * odds.unit + netRate * odds.odds) / (odds.unit + odds.odds);
      const double logSlope = netRate - 2 * hazard;
      const double first = 2 * hazard * (hazard - netRate);
      const double exponent = rates.c * age;
      const double completed = exponent < 0.5 ? -std::expm1(-exponent) : 0;
      Jet completion = createExponentialJet(exponent < 0.5 ? completed - 1 : -std::exp(-exponent), -rates.c);
      completion[0] = exponent < 0.5 ? completed : 1 + completion[0];
      return LocalRates{completion, {logSlope, first, logSlope * first, first * (first + logSlope * logSlope)}};
    };
    // The frequencies below overstate the error of this integrand.
    solverOptions.coarseness *= 1.5;
    IntervalIntegrator integrator({}, 24, solverOptions);
    integrator.extend(origin, [&](double age) { return rates.c * std::exp(-rates.c * age / 8); }, computeRates);
    integral_ = integrator.release();
  }

  AgeOdds at(double age) const override {
    const AgeOdds inner = integral_->at(age);
    const double integral = rates_.b * inner.odds;
    AgeOdds odds = birthDeath_.at(age);
    const double inverseTail = odds.unit + odds.odds;
    odds.odds = inverseTail * integral;
    odds.logGrowth += std::log(integral + inner.rate * odds.unit / inverseTail);
    return odds;
  }

  double getExtinctionRate(double /*age*/) const override { return rates_.m; }
  double computeMeanGrowth(double age, double origin) const override {
    return computeGoodSpeciesGrowth(rates_, origin - age);
  }

 private:
  ProtractedConstants rates_;
  ConstantRates birthDeath_;
  std::unique_ptr<NodeAgeDistribution> integral_;
};

}  // namespace

double computeGoodSpeciesGrowth(const ProtractedConstants& rates, double time) {
  const auto [b, c, m, mi] = rates;
  const double difference = c - b + mi - m;
  const double root = std::sqrt(difference * difference + 4 * b * c);
  const double eigenvalue = difference > 0 ? 2 * b * c / (root + difference) : (root - difference) / 2;
  const double transient = root > 0 ? eigenvalue * std::expm1(-root * time) / root : 0;
  return std::exp((eigenvalue - m) * time) * (1 + transient);
}

std::unique_ptr<NodeAgeDistribution> createProtractedSpecialCase(const ProtractedConstants& rates,
                                                                 bool isExtinctionSeparate, double origin,
                                                                 const SolverOptions& solverOptions) {
  // The relative error of the limit is then about 1e-10.
  if (rates.c > 1e10 * (rates.b + rates.m + 1 / origin)) return std::make_unique<FastCompletionDistribution>(rates);
  if (!isExtinctionSeparate) return std::make_unique<EqualExtinctionDistribution>(rates, origin, solverOptions);
  return nullptr;
}

}  // namespace cladence
