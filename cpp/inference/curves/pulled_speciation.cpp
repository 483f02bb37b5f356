#include "inference/curves/pulled_speciation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "inference/curves/hazard_spline.hpp"
#include "numeric/distributions.hpp"

namespace cladence {

PulledSpeciation estimatePulledSpeciation(PulledSpeciationRequest request) {
  constexpr std::string_view analysis = "`estimatePulledSpeciation`";
  const Observations observations(std::move(request.data), std::move(request.scheme));
  const auto& trees = observations.getDatedTrees(analysis);
  if (std::ranges::all_of(trees, [](const DatedTree& tree) { return tree.ages.empty(); })) {
    fail(code::tooFewTips, formatText("{} needs a split after the origin, and so at least {} tips.", analysis,
                                      observations.founders() + 1));
  }
  PulledSpeciation result{.ages = request.grid.listAges(observations.getOldestOrigin(analysis)),
                          .level = request.level};
  const double quantile = std::sqrt(2 * computeLikelihoodDrop(request.level));
  for (const auto& [mean, deviation] : estimateLogHazard(trees, result.ages)) {
    result.rates.push_back(std::exp(mean));
    result.lower.push_back(std::exp(mean - quantile * deviation));
    result.upper.push_back(std::exp(mean + quantile * deviation));
  }
  return result;
}

}  // namespace cladence
