#include "inference/profile/mixture.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <numbers>
#include <numeric>
#include <ranges>
#include <span>

#include "numeric/distributions.hpp"
#include "numeric/roots.hpp"
#include "numeric/sorting.hpp"

namespace cladence {
namespace {

/// The signed root of twice the decrease in log-likelihood, linear between knots. The probability beyond the first and
/// the last knot lies on them.
class ConfidenceDistribution {
 public:
  ConfidenceDistribution(const TreeProfile& profile, double level) : weight(profile.weight) {
    const auto& [values, logLikelihoods] = profile.curve;
    const double endRoot = std::sqrt(2 * computeLikelihoodDrop(level));
    for (std::size_t point = 0; point < values.size(); ++point) {
      const double root = std::sqrt(2 * std::max(profile.logLikelihood - logLikelihoods[point], 0.0));
      const bool isOutside = values[point] < profile.interval[0] || values[point] > profile.interval[1];
      roots[values[point]] = isOutside ? std::max(root, endRoot) : std::min(root, endRoot);
    }
    roots[profile.estimate] = 0;
    // An end beyond which the curve has no point is a bound, and keeps the root of the nearest point.
    const auto [first, firstRoot] = *roots.begin();
    const auto [last, lastRoot] = *roots.rbegin();
    roots.try_emplace(profile.interval[0], first < profile.interval[0] ? endRoot : firstRoot);
    roots.try_emplace(profile.interval[1], last > profile.interval[1] ? endRoot : lastRoot);

    // With several local maxima, a value is as well supported as the best one further from the estimate.
    double smallest = roots.begin()->second;
    for (auto& [value, root] : std::ranges::subrange(roots.begin(), roots.find(profile.estimate))) {
      root = -(smallest = std::min(smallest, root));
    }
    smallest = roots.rbegin()->second;
    for (auto knot = roots.rbegin(); knot->first > profile.estimate; ++knot) {
      knot->second = smallest = std::min(smallest, knot->second);
    }
  }

  double evaluate(double value) const {
    const auto above = roots.upper_bound(value);
    if (above == roots.begin()) return 0;
    if (above == roots.end()) return 1;
    const auto& [lowValue, lowRoot] = *std::prev(above);
    const double width = above->first - lowValue;
    const double root = std::isinf(width) ? lowRoot : std::lerp(lowRoot, above->second, (value - lowValue) / width);
    return computeNormalCdf(root);
  }

  double weight;
  std::map<double, double> roots;
};

/// The smallest value at which the mixture's distribution function reaches `probability`. In the upper tail, where
/// that function is flat at `probability`, the largest such value.
double computeMixtureQuantile(std::span<const ConfidenceDistribution> distributions, double probability) {
  std::vector<double> knots;
  double totalWeight = 0;
  for (const ConfidenceDistribution& distribution : distributions) {
    knots.append_range(std::views::keys(distribution.roots));
    totalWeight += distribution.weight;
  }
  sortAscending(knots);
  const auto isBelow = [&](double value) {
    double sum = 0;
    for (const ConfidenceDistribution& distribution : distributions)
      sum += distribution.weight * distribution.evaluate(value);
    return sum < (probability + (probability > 0.5 ? 1e-12 : -1e-12)) * totalWeight;
  };
  const auto above = std::ranges::partition_point(knots.begin(), knots.end() - 1, isBelow);
  if (above == knots.begin()) return *above;
  double low = *std::prev(above);
  double high = *above;
  for (int step = 0; step < 50 && std::isfinite(high - low); ++step) {
    const double middle = std::midpoint(low, high);
    (isBelow(middle) ? low : high) = middle;
  }
  return high;
}

}  // namespace

CombinedEstimate mixProfiles(const MixtureRequest& request) {
  std::vector<ConfidenceDistribution> distributions;
  double totalWeight = 0;
  double meanOffset = 0;
  const double origin = request.profiles.front().estimate;
  for (const TreeProfile& profile : request.profiles) {
    distributions.emplace_back(profile, request.level);
    totalWeight += profile.weight;
    meanOffset += profile.weight * (profile.estimate - origin);
  }
  double betweenVariance = 0;
  double withinVariance = 0;
  for (std::size_t tree = 0; tree < distributions.size(); ++tree) {
    const TreeProfile& profile = request.profiles[tree];
    const auto own = std::span(distributions).subspan(tree, 1);
    const double halfWidth = (computeMixtureQuantile(own, 0.8413) - computeMixtureQuantile(own, 0.1587)) / 2;
    betweenVariance += profile.weight * std::pow(profile.estimate - origin - meanOffset / totalWeight, 2);
    withinVariance += profile.weight * halfWidth * halfWidth;
  }
  return {computeMixtureQuantile(distributions, 0.5),
          {computeMixtureQuantile(distributions, (1 - request.level) / 2),
           computeMixtureQuantile(distributions, (1 + request.level) / 2)},
          betweenVariance > 0 ? betweenVariance / (betweenVariance + withinVariance) : 0};
}

}  // namespace cladence
