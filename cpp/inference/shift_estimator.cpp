#include "inference/shift_estimator.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <numeric>
#include <vector>

#include "inference/shift_search.hpp"
#include "models/registry.hpp"

namespace cladence {
namespace {

/// The pieces of the set where `curve` is above `level`. Pieces that are a few splits apart are joined, since the
/// profile is a sawtooth. A piece that reaches the last candidate extends to `bounds`.
std::vector<Interval> findSegments(const ProfileCurve& curve, double level, const Interval& bounds,
                                   const ShiftScanner& scanner) {
  const auto& [ages, heights] = curve;
  const auto findCrossing = [&](std::size_t inside, std::size_t outside) {
    return std::lerp(ages[inside], ages[outside], (heights[inside] - level) / (heights[inside] - heights[outside]));
  };
  std::vector<Interval> segments;
  for (std::size_t index = 0; index < ages.size(); ++index) {
    if (heights[index] < level) continue;
    if (index == 0 || heights[index - 1] < level) {
      const double start = index == 0 ? bounds[0] : findCrossing(index, index - 1);
      if (segments.empty() || scanner.countYoungerSplits(start) - scanner.countYoungerSplits(segments.back()[1]) >=
                                  ShiftScanner::minEpochSplits) {
        segments.push_back({start, start});
      }
    }
    if (index + 1 == ages.size()) {
      segments.back()[1] = bounds[1];
    } else if (heights[index + 1] < level) {
      segments.back()[1] = findCrossing(index, index + 1);
    }
  }
  return segments;
}

}  // namespace

Estimation ShiftEstimator::estimate(const ModelSpec& spec, FitCache& cache, const EstimationOptions& options) const {
  const auto model = createModel(spec);
  ShiftSearch shiftSearch(*model, cache);
  const ShiftFit fit = shiftSearch.findBestFit();

  Estimation estimation{createModel(dynamic_cast<const ShiftModel&>(*model).createSpec(fit))};
  Search& search = *(estimation.search = std::make_unique<Search>(*estimation.model, cache));
  std::vector<Values> starts{joinValues(fit)};
  if (options.extraStarts > 0 || !spec.fixed.empty())
    starts.push_back(search.findMaxima(options.extraStarts).front().values);
  estimation.maxima = search.findMaximaFrom(starts, search.getHeldValues());

  // The criteria already charge 2 for each parameter of a shift. A search that found none is charged for one, so that
  // it takes no weight from constant rates.
  const auto parametersPerShift = static_cast<double>(model->parameters().groups().size());
  const OptionalValues fixed = estimation.model->getFixedValues();
  const auto searchedAges = std::count(fixed.end() - std::ssize(fit.ages), fixed.end(), std::nullopt);
  estimation.criterionPenalty =
      fit.ages.empty() && spec.fixed.empty()
          ? shiftSearch.getThreshold()
          : static_cast<double>(searchedAges) * (shiftSearch.getThreshold() - 2 * parametersPerShift);
  return estimation;
}

Values ShiftEstimator::alignReplicate(const Model& fitted, const Estimation& replicate) const {
  const ShiftFit target = splitValues(fitted, fitted.getGivenValues());
  const ShiftFit source = splitValues(*replicate.model, replicate.maxima.front().values);
  if (source.ages.size() == target.ages.size()) return joinValues(source);

  const double origin = replicate.search->observations().getOldestOrigin(fitted.spec().model);
  ShiftFit aligned;
  for (std::size_t first = 0; first < source.rates.size(); first += source.ages.size() + 1) {
    for (std::size_t epoch = 0; epoch <= target.ages.size(); ++epoch) {
      const double middle = std::midpoint(epoch > 0 ? target.ages[epoch - 1] : 0,
                                          epoch < target.ages.size() ? target.ages[epoch] : origin);
      aligned.rates.push_back(
          source.rates[first + (std::ranges::lower_bound(source.ages, middle) - source.ages.begin())]);
    }
  }
  for (const double age : target.ages) {
    const auto computeDistance = [&](double other) { return std::abs(other - age); };
    aligned.ages.push_back(source.ages.empty() ? notANumber : std::ranges::min(source.ages, {}, computeDistance));
  }
  return joinValues(aligned);
}

std::optional<QuantityProfile> ShiftEstimator::profileQuantity(const Model& fitted, FitCache& cache,
                                                               const std::string& name, double level,
                                                               int /*pointCount*/) const {
  const ShiftFit fit = splitValues(fitted, fitted.getGivenValues());
  std::size_t index = 0;
  while (index < fit.ages.size() && fitted.parameters().getLabel(fit.rates.size() + index) != name) ++index;
  if (index == fit.ages.size()) return {};

  // The likelihood ratio of a change point is the larger of two exponential variates, one for each side.
  const double drop = -std::log(1 - std::sqrt(level));
  ShiftSearch search(fitted, cache);
  QuantityProfile profile{.name = name};
  for (const ShiftFit& point : search.profileAge(fit, index, drop)) {
    profile.curve.values.push_back(point.ages[index]);
    profile.curve.logLikelihood.push_back(point.logLikelihood);
  }
  const Interval bounds{index > 0 ? fit.ages[index - 1] : 0,
                        index + 1 < fit.ages.size() ? fit.ages[index + 1] : search.scanner().origin()};
  profile.segments =
      profile.curve.values.empty()
          ? std::vector{bounds}
          : findSegments(profile.curve, std::ranges::max(profile.curve.logLikelihood) - drop, bounds, search.scanner());
  return profile;
}

}  // namespace cladence
