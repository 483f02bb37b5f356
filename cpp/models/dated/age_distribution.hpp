#pragma once

#include <cmath>

#include "numeric/solver_options.hpp"

namespace cladence {

/// The distribution of node ages at one age. With tail probability g, the odds are H = 1/g - 1. They overflow in a
/// fast-growing clade, so they are stored as H = odds exp(scale), with unit = exp(-scale).
struct AgeOdds {
  double scale = 0;
  double unit = 1;
  double odds = 0;
  /// H' = rate exp(logGrowth), where `rate` is that of speciation or initiation at this age.
  double logGrowth = 0;
  double rate = 0;

  /// Sampling each species with probability `fraction` multiplies the odds by it.
  AgeOdds sampled(double fraction) const { return {scale, unit, odds * fraction, logGrowth, rate * fraction}; }

  /// log g
  double logTail() const { return -scale - std::log(unit + odds); }
  /// 1 - g
  double younger() const { return odds / (unit + odds); }
  /// log(1 - g)
  double logYounger() const { return -std::log1p(unit / odds); }
  /// log(-g')
  double logDensity() const { return getDensityExponent() + std::log(getDensityFactor()); }
  // The density is the factor times exp of the exponent.
  double getDensityExponent() const { return logGrowth - 2 * scale; }
  double getDensityFactor() const { return rate / ((unit + odds) * (unit + odds)); }

  /// Returns the odds at the end of an adjoining interval, whose own odds `older` are measured from this age.
  AgeOdds followedBy(const AgeOdds& older) const {
    const double olderScale = logGrowth + older.scale;
    const double factor = std::exp(-std::abs(olderScale - scale));
    const double growth = logGrowth + older.logGrowth;
    if (olderScale <= scale) return {scale, unit, odds + older.odds * factor, growth, older.rate};
    return {olderScale, unit * factor, odds * factor + older.odds, growth, older.rate};
  }
};

/// The derivatives of a log-likelihood by the fields of one `AgeOdds`, with its `scale` held constant.
struct OddsSensitivity {
  double byOdds = 0;
  double byLogGrowth = 0;
  double byLogRate = 0;
};

/// The distribution that defines a dated model. It is valid from age 0 to the origin for which it was created.
class NodeAgeDistribution {
 public:
  virtual ~NodeAgeDistribution() = default;

  virtual AgeOdds at(double age) const = 0;
  virtual double getExtinctionRate(double age) const = 0;

  /// Returns the age, at most `origin`, at which H equals `odds`.
  virtual double invertOdds(double odds, double origin) const;

  /// Returns the expected number of species at `age` for each one at `origin`.
  virtual double computeMeanGrowth(double age, double origin) const {
    return std::exp(at(origin).logGrowth - at(age).logGrowth);
  }

  /// Accumulates one term of a gradient, for `DatedModel::addGradient`. `odds` is the result of `at(age)`.
  virtual void addSensitivity(double /*age*/, const AgeOdds& /*odds*/, const OddsSensitivity& /*sensitivity*/) {}
};

}  // namespace cladence
