#include "inference/posterior/adaptation.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>

#include "inference/posterior/diagnostics.hpp"
#include "inference/posterior/mixture_fit.hpp"
#include "models/registry.hpp"
#include "numeric/roots.hpp"
#include "numeric/samples.hpp"
#include "support/error.hpp"

namespace cladence {
namespace {

/// The share of the effective sample size that one rise of the inverse temperature keeps.
constexpr double retainedShare = 0.35;
/// Fewer prior draws with a positive likelihood cannot start the tempering.
constexpr std::ptrdiff_t minFeasibleCount = 16;
/// The weight of each Laplace approximation in the proposal and of all, and the inverse temperature at which they
/// enter.
constexpr double weightPerMode = 0.05;
constexpr double maxModeWeight = 0.2;
constexpr double minModeInverseTemperature = 0.03;
constexpr double targetLocalAcceptance = 0.35;

/// Returns the normalized importance weights for raising the inverse temperature by `increment`.
std::vector<double> computeWeights(std::span<const double> logLikelihoods, double increment) {
  double largest = -infinity;
  for (const double value : logLikelihoods) largest = std::fmax(largest, value);
  std::vector<double> weights(logLikelihoods.size());
  std::ranges::transform(logLikelihoods, weights.begin(),
                         [&](double value) { return value > -infinity ? std::exp(increment * (value - largest)) : 0; });
  const double total = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight /= total;
  return weights;
}

double computeWeightedSize(std::span<const double> weights) {
  return 1 / std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
}

double chooseIncrement(std::span<const double> logLikelihoods, double maxIncrement, double feasibleCount) {
  const auto computeSurplus = [&](double logIncrement) {
    const double size = computeWeightedSize(computeWeights(logLikelihoods, std::exp(logIncrement)));
    return std::log(size / (retainedShare * feasibleCount));
  };
  if (maxIncrement == 0) return 0;
  double upper = std::log(maxIncrement);
  if (computeSurplus(upper) >= 0) return maxIncrement;
  constexpr double bracketWidth = 4;
  while (computeSurplus(upper - bracketWidth) < 0) upper -= bracketWidth;
  return std::exp(findRoot(computeSurplus, upper - bracketWidth, upper, 0.05));
}

/// Systematic resampling. The indices are in increasing order.
std::vector<std::size_t> resampleIndices(std::span<const double> weights, std::size_t count, Random& random) {
  std::vector<double> cumulative(weights.size());
  std::partial_sum(weights.begin(), weights.end(), cumulative.begin());
  const double offset = random.uniform();
  std::vector<std::size_t> indices(count);
  for (std::size_t draw = 0; draw < count; ++draw) {
    const double quantile = (static_cast<double>(draw) + offset) / static_cast<double>(count);
    indices[draw] = std::ranges::lower_bound(cumulative, quantile * cumulative.back()) - cumulative.begin();
  }
  return indices;
}

std::span<const double> getPoint(const ChainStates& states, std::size_t index) {
  const std::size_t dimension = states.points.size() / states.logLikelihoods.size();
  return std::span(states.points).subspan(index * dimension, dimension);
}

/// Returns `weights` raised for the states that the last proposal covered poorly, which are those that chains are slow
/// to leave.
std::vector<double> emphasizeUncovered(std::vector<double> weights, std::span<const double> logWeights) {
  const auto sorted = sortFinite({logWeights.begin(), logWeights.end()});
  if (sorted.empty()) return weights;
  const double threshold = computeQuantile(sorted, 0.75);
  for (std::size_t index = 0; index < weights.size(); ++index) {
    weights[index] *= std::exp(0.5 * std::clamp(logWeights[index] - threshold, 0.0, 4.0));
  }
  return weights;
}

/// Resamples the states, merging repeats, so that the mixture's fit spends no time on negligible weights.
WeightedPoints selectFitPoints(const ChainStates& states, std::span<const double> weights, double effectiveSize,
                               ParameterSpace& space, Random& random) {
  const auto count = static_cast<std::size_t>(std::clamp(4 * effectiveSize, 1000.0, 8000.0));
  WeightedPoints sample{.coordinateOffsets = space.coordinateOffsets(), .effectiveSize = effectiveSize};
  std::span<const double> previous;
  for (const std::size_t index : resampleIndices(weights, count, random)) {
    const auto point = getPoint(states, index);
    if (!std::ranges::equal(point, previous)) {
      space.computeCoordinates(point, sample.points.emplace_back());
      sample.weights.push_back(0);
    }
    previous = point;
    sample.weights.back() += 1 / static_cast<double>(count);
  }
  return sample;
}

/// Returns that of each axis's ranks, in records and in increasing order.
std::vector<double> estimateAutocorrelationTimes(const ChainStates& states, int chainCount) {
  const std::size_t size = states.logLikelihoods.size();
  std::vector<double> times;
  std::vector<double> column(size);
  for (std::size_t axis = 0; axis < getPoint(states, 0).size(); ++axis) {
    for (std::size_t index = 0; index < size; ++index) column[index] = getPoint(states, index)[axis];
    times.push_back(static_cast<double>(size) / estimateEffectiveSize(computeRanks(column), chainCount));
  }
  return sortFinite(times);
}

void tuneMoves(SamplerKernel& kernel, const MoveCounts& counts) {
  if (counts.globalProposed > 0) {
    kernel.globalShare = std::clamp(2.5 * counts.globalAccepted / counts.globalProposed, 0.15, 0.9);
  }
  if (counts.localProposed > 0) {
    const double acceptance = counts.localAccepted / counts.localProposed;
    kernel.stepSize = std::clamp(kernel.stepSize * std::exp(2 * (acceptance - targetLocalAcceptance)), 1e-3, 0.8);
  }
}

void addModes(SamplerKernel& kernel, const std::vector<MixtureComponent>& modes) {
  if (modes.empty() || kernel.inverseTemperature < minModeInverseTemperature) return;
  const double modeWeight = std::min(weightPerMode * static_cast<double>(modes.size()), maxModeWeight);
  for (MixtureComponent& component : kernel.components) component.weight *= 1 - modeWeight;
  for (MixtureComponent mode : modes) {
    mode.weight *= modeWeight;
    for (double& entry : mode.cholesky) entry /= std::sqrt(kernel.inverseTemperature);
    kernel.components.push_back(mode);
  }
}

/// For priors so wide that the solver fails on nearly all their draws.
Adaptation startAtModes(const AdaptationRequest& request, ParameterSpace& space) {
  if (request.modes.empty()) {
    fail(code::unsuitableTree,
         "The model gives the data no probability at almost every draw from `priors`. Check the priors, any fixed "
         "values, and the unit of time.");
  }
  Adaptation adaptation{.kernel = {.inverseTemperature = 1, .components = request.modes}, .autocorrelationTime = 10};
  for (int chain = 0; chain < request.chainCount; ++chain) {
    adaptation.starts.points.append_range(computeCenter(request.modes[chain % request.modes.size()], space));
  }
  return adaptation;
}

}  // namespace

Adaptation adaptSampler(const AdaptationRequest& request) {
  const auto model = createModel(request.model);
  ParameterSpace space(*model, request.layout);
  const ChainStates& states = request.states;
  const auto feasibleCount =
      std::ranges::count_if(states.logLikelihoods, [](double value) { return value > -infinity; });
  if (feasibleCount < minFeasibleCount) return startAtModes(request, space);

  Random random = createChainRandom(request.seed, request.stream, -1);
  Adaptation adaptation{.kernel = request.kernel};
  SamplerKernel& kernel = adaptation.kernel;
  const auto times =
      kernel.components.empty() ? std::vector{1.0} : estimateAutocorrelationTimes(states, request.chainCount);
  adaptation.autocorrelationTime = times.back();

  const double maxIncrement = 1 - kernel.inverseTemperature;
  const double increment = chooseIncrement(states.logLikelihoods, maxIncrement, static_cast<double>(feasibleCount));
  kernel.inverseTemperature = increment == maxIncrement ? 1 : kernel.inverseTemperature + increment;
  const auto weights = computeWeights(states.logLikelihoods, increment);
  const std::size_t recordCount = weights.size() / request.chainCount;
  // Chains that have not mixed still differ by their starts.
  const double redundancy = std::min(times[(times.size() - 1) / 2], 1.5 * static_cast<double>(recordCount));
  kernel.components = fitMixture(selectFitPoints(states, emphasizeUncovered(weights, request.logWeights),
                                                 computeWeightedSize(weights) / redundancy, space, random),
                                 random);
  addModes(kernel, request.modes);
  tuneMoves(kernel, request.counts);

  auto startIndices = resampleIndices(weights, request.chainCount, random);
  for (std::size_t chain = 0; chain < startIndices.size(); ++chain) {
    const std::size_t last = (chain + 1) * recordCount - 1;
    const std::size_t index = maxIncrement == 0 && weights[last] > 0 ? last : startIndices[chain];
    adaptation.starts.points.append_range(getPoint(states, index));
    adaptation.starts.logLikelihoods.push_back(states.logLikelihoods[index]);
  }
  return adaptation;
}

}  // namespace cladence
