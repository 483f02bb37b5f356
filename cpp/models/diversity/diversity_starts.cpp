#include "models/diversity/diversity_starts.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "numeric/constants.hpp"
#include "numeric/sorting.hpp"

namespace cladence {
namespace {

/// A start that is this far below the best one rarely leads to the best maximum.
constexpr double maxStartGap = 4;
/// A small clade has more local maxima, and costs little, so every plausible point of the path is a start.
constexpr double maxSmallSpecies = 50;

/// What the largest clade suggests of the rates.
struct CladeScales {
  double origin = 0;
  double species = 0;
  /// The speciation rate near the present.
  double recentRate = 0;
};

CladeScales measureLargestClade(const Observations& observations) {
  CladeScales scales;
  for (std::size_t index = 0; const DatedTree& tree : observations.getDatedTrees("diversity-dependent")) {
    const Sampling& sampling = observations.samplings()[index++];
    const double species = sampling.totalSpecies.value_or(tree.tips() / sampling.fraction);
    if (species <= scales.species) continue;
    Values ages = tree.ages;
    ages.push_back(tree.origin);
    sortAscending(ages);
    // Among N species, k lineages coalesce at the speciation rate times k (k - 1) / N.
    double exposure = 0;
    double younger = 0;
    double lineages = tree.tips();
    for (const double age : ages) {
      exposure += (age - younger) * lineages * std::max(lineages - 1, 1.0) / species;
      younger = age;
      if (--lineages < 0.7 * tree.tips() && exposure > 0) break;
    }
    scales = {tree.origin, species, (tree.tips() - lineages) / exposure};
  }
  return scales;
}

}  // namespace

std::vector<Values> selectDiversityStarts(const StartContext& context, const Values& constantRates, double maxNetRate) {
  const auto [origin, species, recentRate] = measureLargestClade(context.observations);
  const auto evaluate = [&](const Values& values) {
    return std::fmax(tryEvaluate(context.likelihood, values), -infinity);
  };
  std::vector<Values> path{constantRates};
  Values heights{evaluate(constantRates)};
  const auto addPoint = [&](double net, double mu, double capacity) {
    path.push_back({net + mu, mu, capacity});
    heights.push_back(evaluate(path.back()));
  };

  // Logistic growth that reaches the number of species at the present. Given survival, early growth is faster by the
  // ratio of speciation to the net rate.
  double net = 0;
  for (const double filledShare : {0.3, 0.6, 0.85, 0.97}) {
    double mu = 0;
    net = std::log(species + 1) / origin;
    for (int round = 0; round < 3; ++round) {
      mu = std::max(recentRate - net * (1 - filledShare), 0.0);
      net = std::log1p(species / 2 * net / (net + mu) / (1 - filledShare)) / origin;
    }
    addPoint(net, mu, species / filledShare);
  }
  double rate = 2 * net;
  while (rate < 4 * recentRate * species + 100 * net && rate < maxNetRate) {
    addPoint(rate, recentRate, species - 0.5);
    rate *= 3;
    // Past its maximum the path falls steeply, unless the tree is like that of a constant number of species.
    if (heights.back() < std::ranges::max(heights) - 5 * maxStartGap && heights.back() < heights.rbegin()[1]) break;
  }
  // In the limit, each extinction is replaced at once and the clade always has the same number of species.
  addPoint(maxNetRate, recentRate, (species - 0.2) * maxNetRate / (maxNetRate + recentRate));

  const double highest = std::ranges::max(heights);
  const bool isSmall = context.observations.countSpecies() <= maxSmallSpecies;
  // The other starts would reach that limit too, but slowly: the likelihood has a kink at each whole capacity.
  if (!isSmall && heights.back() == highest && highest > heights.front()) return {path.back()};
  std::vector<Values> starts;
  for (std::size_t index = 0; index < path.size(); ++index) {
    const bool isPeak = (index == 0 || heights[index] > heights[index - 1]) &&
                        (index + 1 == path.size() || heights[index] >= heights[index + 1]);
    if ((isPeak || isSmall) && heights[index] >= highest - (isSmall ? 3 : 1) * maxStartGap)
      starts.push_back(path[index]);
  }
  if (starts.empty()) starts.push_back(constantRates);
  return starts;
}

}  // namespace cladence
