#pragma once

#include <algorithm>
#include <cmath>

#include "models/dated/age_distribution.hpp"

namespace cladence {

/// Birth and death at constant rates: H = lambda (exp(r t) - 1) / r, with r = lambda - mu.
class ConstantRates final : public NodeAgeDistribution {
 public:
  ConstantRates(double lambda, double mu) : lambda_(lambda), mu_(mu) {}

  AgeOdds at(double age) const override {
    const double growth = (lambda_ - mu_) * age;
    const double magnitude = std::abs(growth);
    const bool isSmall = magnitude < 0.1;
    const double decay = isSmall ? std::expm1(-magnitude) : std::exp(-magnitude);
    const double odds = lambda_ * age * (magnitude == 0 ? 1 : (isSmall ? -decay : 1 - decay) / magnitude);
    if (growth <= 0) return {0, 1, odds, growth, lambda_};
    return {growth, isSmall ? 1 + decay : decay, odds, growth, lambda_};
  }

  double getExtinctionRate(double /*age*/) const override { return mu_; }

  double invertOdds(double odds, double origin) const override {
    const double netRate = lambda_ - mu_;
    return std::fmin(netRate == 0 ? odds / lambda_ : std::log1p(netRate * odds / lambda_) / netRate, origin);
  }

  void addSensitivity(double age, const AgeOdds& odds, const OddsSensitivity& sensitivity) override {
    // The integrals of exp(-magnitude u) and u exp(-magnitude u) over u from 0 to 1.
    const double magnitude = std::abs(odds.logGrowth);
    const double zerothMoment = odds.odds > 0   ? odds.odds / (lambda_ * age)
                                : magnitude > 0 ? -std::expm1(-magnitude) / magnitude
                                                : 1;
    const double firstMoment = magnitude < 1e-3 ? 0.5 - magnitude * (1.0 / 3 - magnitude / 8)
                                                : (zerothMoment * (1 + magnitude) - 1) / magnitude;
    const double moment = odds.logGrowth > 0 ? zerothMoment - firstMoment : firstMoment;
    byNetRate_ += age * (sensitivity.byLogGrowth + sensitivity.byOdds * lambda_ * age * moment);
    byLambdaAtFixedNetRate_ += sensitivity.byOdds * age * zerothMoment;
    byLogRate_ += sensitivity.byLogRate;
  }

  // Of the accumulated sensitivities.
  double getLambdaDerivative() const {
    return byNetRate_ + byLambdaAtFixedNetRate_ + (byLogRate_ == 0 ? 0 : byLogRate_ / lambda_);
  }
  double getMuDerivative() const { return -byNetRate_; }

 private:
  double lambda_;
  double mu_;
  double byNetRate_ = 0;
  double byLambdaAtFixedNetRate_ = 0;
  double byLogRate_ = 0;
};

}  // namespace cladence
