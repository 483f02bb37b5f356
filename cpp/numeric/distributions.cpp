#include "numeric/distributions.hpp"

#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numbers>

#include "numeric/roots.hpp"

namespace cladence {

double computeNormalCdf(double score) { return std::erfc(-score / std::numbers::sqrt2) / 2; }

double computeNormalQuantile(double probability) {
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * probability);
}

double computeGammaCdf(double shape, double value) { return value <= 0 ? 0 : boost::math::gamma_p(shape, value); }

double computeGammaQuantile(double shape, double probability) {
  if (shape == 1) return -std::log1p(-probability);
  const auto computeExcess = [&](double logValue) { return computeGammaCdf(shape, std::exp(logValue)) - probability; };
  // The CDF is below value^shape / Gamma(shape + 1), and at the upper end it is 1 to the last bit.
  const double lower = std::fmax((std::log(probability) + std::lgamma(shape + 1)) / shape, -700);
  if (computeExcess(lower) >= 0) return std::exp(lower);
  return std::exp(findRoot(computeExcess, lower, std::log(shape + 10 * std::sqrt(shape) + 50), 1e-14));
}

double computeLikelihoodDrop(double level) {
  const double root = boost::math::erf_inv(level);
  return root * root;
}

}  // namespace cladence
