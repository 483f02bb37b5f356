#include "models/dated/duration.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "models/parameters.hpp"

namespace cladence {
namespace {

/// Returns -Li2(-x). Two identities reduce the argument of the series to at most 1/2.
double computeNegativeDilogarithm(double x) {
  if (x > 1)
    return std::numbers::pi * std::numbers::pi / 6 + std::pow(std::log(x), 2) / 2 - computeNegativeDilogarithm(1 / x);
  double sum = 0;
  for (int power = 60; power > 0; --power) sum = x / (1 + x) * (sum + 1.0 / (power * power));
  return sum + std::pow(std::log1p(x), 2) / 2;
}

}  // namespace

Duration::Duration(double initiation, double completion, double incipientExtinction) {
  const double phi = completion - initiation + incipientExtinction;
  const double product = 4 * initiation * completion;
  root_ = std::hypot(phi, std::sqrt(product));
  sum_ = phi >= 0 ? root_ + phi : product / (root_ - phi);
  ratio_ = product / sum_ / sum_;
}

double Duration::mean() const { return 2 / sum_ * (ratio_ > 0 ? std::log1p(ratio_) / ratio_ : 1); }

double Duration::variance() const {
  return 4 / (root_ * sum_) * (ratio_ > 0 ? computeNegativeDilogarithm(ratio_) / ratio_ : 1) - mean() * mean();
}

double Duration::mode() const { return std::max(std::log(ratio_) / root_, 0.0); }

double Duration::quantile(double probability) const {
  return (std::log1p(probability * ratio_) - std::log1p(-probability)) / root_;
}

double Duration::density(double time) const {
  const double decay = std::exp(-root_ * time);
  return 2 * root_ * root_ * decay / sum_ / std::pow(1 + decay * ratio_, 2);
}

DurationSummary speciationDuration(const DurationRequest& request) {
  std::vector<ParameterGroup> groups{{"initiation", "", {1}}, {"completion", "", {1}, positiveNumbers}};
  const bool isSeparate = request.parameters.contains("incipientExtinction");
  if (!isSeparate || request.parameters.contains("extinction")) groups.push_back({"extinction", "", {1}});
  if (isSeparate) groups.push_back({"incipientExtinction", "", {1}});
  const Values values = Parameters("speciationDuration", groups).flattenValues(request.parameters);
  const Duration duration(values[0], values[1], values.back());
  DurationSummary summary{duration.mean(), duration.variance(), duration.mode()};
  for (const double probability : request.probabilities) summary.quantiles.push_back(duration.quantile(probability));
  for (const double time : request.times) summary.density.push_back(duration.density(time));
  return summary;
}

}  // namespace cladence
