#pragma once

#include <span>
#include <vector>

#include "numeric/compression.hpp"
#include "tree/tree.hpp"

namespace cladence {

/// Splits of fewer tips have one possible shape.
inline constexpr int minTipsForBeta = 4;

/// The log-likelihood of Aldous' beta-splitting model, at a cost that grows with the log of the tips. The splits
/// are those that `removeSpuriousSplits` leaves.
class BetaLikelihood {
 public:
  explicit BetaLikelihood(std::span<const Tree> trees);

  /// Takes beta + 2, above 0, which keeps its precision where beta nears -2.
  double operator()(double excess) const;

  int splitCount() const { return splitCount_; }
  /// Splits with at least two tips on each side. Without one the tree is a caterpillar.
  int nonCaterpillarSplitCount() const { return nonCaterpillarSplitCount_; }
  int polytomyCount() const { return polytomyCount_; }
  int sampledAncestorCount() const { return sampledAncestorCount_; }

 private:
  struct CladeSize {
    int tips = 0;
    int splits = 0;
    int weightPower = 0;  // times it is one side of a split, less times it is split
  };

  void addSplits(const Tree& tree, std::vector<CladeSize>& bySize);

  /// Ascending, from 3 tips to below those for which the series holds.
  std::vector<CladeSize> smallSizes_;
  /// The larger sizes, compressed, with `splits` or `weightPower` as their weight.
  std::vector<Weighted> largeSplits_;
  std::vector<Weighted> largeWeightPowers_;
  int splitCount_ = 0;
  int nonCaterpillarSplitCount_ = 0;
  int polytomyCount_ = 0;
  int sampledAncestorCount_ = 0;
};

}  // namespace cladence
