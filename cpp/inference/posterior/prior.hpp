#pragma once

#include <optional>
#include <string>

#include "models/parameters.hpp"

namespace cladence {

/// One entry of the option `priors`. Only the fields of its `distribution` are set.
struct Prior {
  std::string distribution;
  std::optional<double> rate;
  std::optional<double> shape;
  std::optional<double> meanLog;
  std::optional<double> sdLog;
  std::optional<double> mean;
  std::optional<double> sd;
  std::optional<double> lower;
  std::optional<double> upper;

  bool operator==(const Prior&) const = default;
};

/// A prior restricted to a parameter's domain, and normalized there.
class TruncatedPrior {
 public:
  TruncatedPrior(const Prior& prior, const Domain& domain);

  /// The bounds of the support.
  double lower() const { return lower_; }
  double upper() const { return upper_; }
  /// The probability that the untruncated prior gives to the domain.
  double mass() const { return mass_; }

  /// Minus infinity outside the open support.
  double computeLogDensity(double value) const;
  double computeQuantile(double probability) const;

 private:
  enum class Family { gamma, lognormal, normal, uniform };

  double computeUntruncatedCdf(double value) const;
  double computeUntruncatedQuantile(double probability) const;

  Family family_ = Family::uniform;
  double location_ = 0;
  double scale_ = 1;
  double shape_ = 1;
  double lower_;
  double upper_;
  double massBelow_ = 0;
  double mass_ = 1;
  double logNormalizer_ = 0;
};

}  // namespace cladence
