#include "statistics/beta_likelihood.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "tree/splits.hpp"

// With c = beta + 1, a split of n tips into i and n - i has probability v(i) v(n - i) / (v(n) r(n)), where
//   v(1) = 1,               v(n + 1) = v(n) (n + c) / (n + 1)
//   r(3) = 6 / (beta + 3),  r(n + 1) = (r(n) (n + 2c) + 2) / (n + c).
// Unlike the closed form in gamma functions, these have no poles to cancel at beta = -1 and -1.5.
namespace cladence {
namespace {

/// From here the series below is exact to rounding for every beta up to 10, and replaces the recurrences.
constexpr int seriesThreshold = 160;
/// Each term of the series is then interpolated to about 1e-11.
constexpr int compressionLevel = 2;

/// (log Γ(x + step) - log Γ(x)) / step, expanded about the middle of the step, which may be 0.
double computeLogGammaSlope(double x, double step) {
  const double middle = x + (step - 1) / 2;
  const double inverse = 1 / (middle * middle);
  const double square = step * step;
  const double higher = (3 * square - 7) / 960 + inverse * (((3 * square - 18) * square + 31) / 8064);
  return std::log(middle) - (square - 1) * inverse * (1.0 / 24 + inverse * higher);
}

}  // namespace

void BetaLikelihood::addSplits(const Tree& tree, std::vector<CladeSize>& bySize) {
  struct NodeCounts {
    int tips = 0;
    int children = 0;
  };
  std::vector<NodeCounts> counts(tree.size());
  std::vector<int> largeNodes(tree.size());
  int largeNodeCount = 0;
  // This loop has no branch that depends on the topology, since those cannot be predicted.
  for (int node = tree.size() - 1; node >= 0; --node) {
    const int tips = counts[node].tips += counts[node].children == 0;
    polytomyCount_ += counts[node].children > 2;
    largeNodes[largeNodeCount] = node;
    largeNodeCount += tips >= minTipsForBeta;
    if (node == 0) break;
    counts[tree.parents[node]].tips += tips;
    ++counts[tree.parents[node]].children;
  }
  bySize.resize(std::max<std::size_t>(bySize.size(), counts[0].tips + 1));
  for (const int node : std::span(largeNodes).first(largeNodeCount)) {
    const auto [tips, children] = counts[node];
    if (children != 2) continue;
    const int first = counts[node + 1].tips;
    const int second = tips - first;
    ++splitCount_;
    nonCaterpillarSplitCount_ += std::min(first, second) > 1;
    ++bySize[tips].splits;
    --bySize[tips].weightPower;
    ++bySize[first].weightPower;
    ++bySize[second].weightPower;
  }
}

BetaLikelihood::BetaLikelihood(std::span<const Tree> trees) {
  std::vector<CladeSize> bySize;
  for (const Tree& tree : trees) {
    const auto simplified = removeSpuriousSplits(tree);
    if (simplified) sampledAncestorCount_ += tree.tipCount() - simplified->tipCount();
    addSplits(simplified ? *simplified : tree, bySize);
  }
  Compressor splits(compressionLevel, Compressor::Sparse::kept);
  Compressor weightPowers = splits;
  const double scale = std::bit_ceil(bySize.size());
  for (int tips = 3; tips < std::ssize(bySize); ++tips) {
    const CladeSize& size = bySize[tips];
    if (size.splits == 0 && size.weightPower == 0) continue;
    if (tips < seriesThreshold) {
      smallSizes_.push_back({tips, size.splits, size.weightPower});
      continue;
    }
    if (size.splits != 0) splits.add(tips / scale, size.splits);
    if (size.weightPower != 0) weightPowers.add(tips / scale, size.weightPower);
  }
  largeSplits_ = splits.terms(scale);
  largeWeightPowers_ = weightPowers.terms(scale);
}

double BetaLikelihood::operator()(double excess) const {
  const double c = excess - 1;
  // Every v(n) from n = 2 has the factor v(2) = excess / 2. It is factored out, and cancels where one side is a tip.
  double sum = nonCaterpillarSplitCount_ * std::log(excess / 2);
  double weight = (excess + 1) / 3;
  double ratio = 6 / (excess + 1);
  int tips = 3;
  const bool hasLargeSizes = !largeSplits_.empty() || !largeWeightPowers_.empty();
  for (auto size = smallSizes_.begin(); hasLargeSizes ? tips < seriesThreshold : size != smallSizes_.end(); ++tips) {
    if (size != smallSizes_.end() && size->tips == tips) {
      if (size->weightPower != 0) sum += size->weightPower * std::log(weight);
      sum -= size->splits * std::log(ratio);
      ++size;
    }
    const double inverse = 1 / (tips + c);
    weight *= (tips + c) / (tips + 1);
    ratio = ratio * ((tips + 2 * c) * inverse) + 2 * inverse;
  }
  if (!hasLargeSizes) return sum;
  const double logWeight = std::log(weight);
  const double ratioOrigin = computeLogGammaSlope(seriesThreshold + c, c);
  const double weightOrigin = computeLogGammaSlope(seriesThreshold + 1, c - 1);
  for (const auto& [size, splits] : largeSplits_) {
    const double slope = computeLogGammaSlope(size + c, c) - ratioOrigin;
    const double growth = c == 0 ? slope : std::expm1(c * slope) / c;
    sum -= splits * std::log(ratio + (c * ratio + 2) * growth);
  }
  for (const auto& [size, power] : largeWeightPowers_)
    sum += power * (logWeight + (c - 1) * (computeLogGammaSlope(size + 1, c - 1) - weightOrigin));
  return sum;
}

}  // namespace cladence
