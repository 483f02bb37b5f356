#include "inference/posterior/prior.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "numeric/distributions.hpp"

namespace cladence {

TruncatedPrior::TruncatedPrior(const Prior& prior, const Domain& domain) : lower_(domain.lower), upper_(domain.upper) {
  if (prior.distribution == "uniform") {
    location_ = prior.lower.value_or(0);
    scale_ = prior.upper.value_or(1) - location_;
    lower_ = std::max(lower_, location_);
    upper_ = std::min(upper_, prior.upper.value_or(1));
  } else if (prior.distribution == "normal" || prior.distribution == "lognormal") {
    family_ = prior.distribution == "normal" ? Family::normal : Family::lognormal;
    location_ = prior.mean.value_or(prior.meanLog.value_or(0));
    scale_ = prior.sd.value_or(prior.sdLog.value_or(1));
    logNormalizer_ = 0.5 * std::log(2 * std::numbers::pi);
  } else {
    family_ = Family::gamma;
    shape_ = prior.shape.value_or(1);
    scale_ = 1 / prior.rate.value_or(1);
    logNormalizer_ = std::lgamma(shape_);
  }
  if (family_ == Family::gamma || family_ == Family::lognormal) lower_ = std::max(lower_, 0.0);
  massBelow_ = computeUntruncatedCdf(lower_);
  mass_ = computeUntruncatedCdf(upper_) - massBelow_;
  logNormalizer_ += std::log(scale_ * mass_);
}

double TruncatedPrior::computeLogDensity(double value) const {
  if (!(value > lower_ && value < upper_)) return -infinity;
  const auto computeLogKernel = [&](double normalValue) {
    const double score = (normalValue - location_) / scale_;
    return -0.5 * score * score;
  };
  switch (family_) {
    case Family::gamma:
      return (shape_ - 1) * std::log(value / scale_) - value / scale_ - logNormalizer_;
    case Family::lognormal:
      return computeLogKernel(std::log(value)) - std::log(value) - logNormalizer_;
    case Family::normal:
      return computeLogKernel(value) - logNormalizer_;
    case Family::uniform:
      return -logNormalizer_;
  }
  std::unreachable();
}

double TruncatedPrior::computeQuantile(double probability) const {
  // A gamma of small shape underflows to 0, which has no coordinate on a log scale.
  constexpr double minOffset = 1e-250;
  const double value = computeUntruncatedQuantile(std::min(massBelow_ + probability * mass_, 1 - 0x1p-53));
  return std::min(std::max(value, std::nextafter(lower_ + minOffset, infinity)), std::nextafter(upper_, -infinity));
}

double TruncatedPrior::computeUntruncatedCdf(double value) const {
  if (std::isinf(value)) return value > 0 ? 1 : 0;
  switch (family_) {
    case Family::gamma:
      return computeGammaCdf(shape_, value / scale_);
    case Family::lognormal:
      return computeNormalCdf((std::log(value) - location_) / scale_);
    case Family::normal:
      return computeNormalCdf((value - location_) / scale_);
    case Family::uniform:
      return std::clamp((value - location_) / scale_, 0.0, 1.0);
  }
  std::unreachable();
}

double TruncatedPrior::computeUntruncatedQuantile(double probability) const {
  switch (family_) {
    case Family::gamma:
      return scale_ * computeGammaQuantile(shape_, probability);
    case Family::lognormal:
      return std::exp(location_ + scale_ * computeNormalQuantile(probability));
    case Family::normal:
      return location_ + scale_ * computeNormalQuantile(probability);
    case Family::uniform:
      return location_ + scale_ * probability;
  }
  std::unreachable();
}

}  // namespace cladence
