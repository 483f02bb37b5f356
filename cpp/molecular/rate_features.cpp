#include "molecular/rate_features.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "numeric/random.hpp"
#include "numeric/sorting.hpp"

namespace cladence {
namespace {

/// Log rates this close are equal but for rounding, which a change of unit or of the order of sums would alter.
constexpr double tieTolerance = 1e-11;
constexpr int noRank = -1;

/// The index of each node's rate among the sorted distinct rates. One sort then serves every correlation.
struct DenseRanks {
  std::vector<int> byNode;
  int count = 0;
};

using RankPairs = std::vector<std::pair<int, int>>;

DenseRanks computeDenseRanks(const std::vector<double>& logRates) {
  DenseRanks ranks{.byNode = std::vector<int>(logRates.size(), noRank)};
  for (double previous = 0; const int node : orderByKey(logRates)) {
    if (std::isnan(logRates[node])) continue;
    ranks.count += ranks.count == 0 || logRates[node] - previous > tieTolerance;
    ranks.byNode[node] = ranks.count - 1;
    previous = logRates[node];
  }
  return ranks;
}

/// Replaces the count of each dense rank by twice its centered mid-rank, an integer. Returns the
/// sum of their squares.
double centerRanks(std::vector<int>& counts, int total) {
  double squares = 0;
  int lower = 0;
  for (int& entry : counts) {
    const int count = entry;
    entry = 2 * lower + count - total;
    squares += static_cast<double>(entry) * entry * count;
    lower += count;
  }
  return squares;
}

/// NaN where either side is constant.
double computeSpearman(const RankPairs& pairs, int rankCount) {
  std::vector<int> firstRanks(rankCount);
  std::vector<int> secondRanks(rankCount);
  for (const auto& [first, second] : pairs) {
    ++firstRanks[first];
    ++secondRanks[second];
  }
  const int total = static_cast<int>(pairs.size());
  const double scale = std::sqrt(centerRanks(firstRanks, total) * centerRanks(secondRanks, total));
  double products = 0;
  for (const auto& [first, second] : pairs) products += static_cast<double>(firstRanks[first]) * secondRanks[second];
  return products / scale;
}

double averageOverPermutations(RankPairs& pairs, int rankCount, double seed) {
  // The variance among permutations falls with the number of pairs.
  const int permutationCount = std::clamp(1'000'000 / static_cast<int>(pairs.size() + 1), 10, 1000);
  // The first streams belong to the replicates of the P-value.
  Random random(seed, std::uint64_t{1} << 40);
  double sum = 0;
  for (int permutation = 0; permutation < permutationCount; ++permutation) {
    for (auto& [first, second] : pairs) {
      if (random.below(2) == 1) std::swap(first, second);
    }
    sum += computeSpearman(pairs, rankCount);
  }
  return sum / permutationCount;
}

double computeSisterCorrelation(const Tree& tree, const DenseRanks& ranks, Sisters sisters, double seed) {
  RankPairs pairs;
  pairs.reserve(tree.size());
  for (int node = 1; node < tree.size(); ++node) {
    const int firstChild = tree.parents[node] + 1;
    const int first = ranks.byNode[firstChild];
    const int second = ranks.byNode[node];
    if (node == firstChild || first == noRank || second == noRank) continue;
    pairs.emplace_back(first, second);
    if (sisters == Sisters::symmetric) pairs.emplace_back(second, first);
  }
  return sisters == Sisters::resampled ? averageOverPermutations(pairs, ranks.count, seed)
                                       : computeSpearman(pairs, ranks.count);
}

double computeAncestorCorrelation(const Tree& tree, const DenseRanks& ranks, int root, int generations) {
  RankPairs pairs;
  pairs.reserve(tree.size());
  for (int node = root + 1; node < tree.size(); ++node) {
    if (ranks.byNode[node] == noRank) continue;
    int ancestor = node;
    for (int step = 0; step < generations && ancestor != root; ++step) ancestor = tree.parents[ancestor];
    if (ancestor != root) pairs.emplace_back(ranks.byNode[ancestor], ranks.byNode[node]);
  }
  return computeSpearman(pairs, ranks.count);
}

}  // namespace

std::optional<RateFeatures> computeRateFeatures(const Tree& tree, const RelativeRates& rates, Sisters sisters,
                                                double seed) {
  const DenseRanks ranks = computeDenseRanks(rates.logRates);
  const auto correlate = [&](int generations) {
    return computeAncestorCorrelation(tree, ranks, rates.root, generations);
  };
  const double direct = correlate(1);
  const RateFeatures features{.sisters = computeSisterCorrelation(tree, ranks, sisters, seed),
                              .ancestorDescendant = direct,
                              .decay1 = (direct - correlate(2)) / direct,
                              .decay2 = (direct - correlate(3)) / direct};
  if (!std::isfinite(computePublishedLogit(features))) return {};
  return features;
}

double computePublishedLogit(const RateFeatures& features) {
  return -0.07500227 + 6.02875922 * (features.sisters - 0.436462708) / 0.268015804 -
         0.29265746 * (features.ancestorDescendant - 0.828259994) / 0.087506404 +
         2.30731322 * (0.169515205 - features.decay1) / 0.103192689 -
         3.2276037 * (0.292940377 - features.decay2) / 0.163616884;
}

}  // namespace cladence
