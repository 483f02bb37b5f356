#pragma once

#include <optional>
#include <span>
#include <vector>

#include "molecular/rate_contrasts.hpp"
#include "numeric/random.hpp"
#include "tree/tree.hpp"

// Relative ages by RelTime (Tamura, Tao and Kumar 2018), and their sampling distribution.
namespace cladence {

struct ZeroLengths {
  /// The number of lengths that were replaced.
  int count = 0;
  double replacement = 0;
};

/// Replaces each length of 0, or placeholder for 0 such as 1e-6, by half a substitution: 0.5 / `sites`, or half the
/// shortest other length. Consecutive internal branches, as in a resolved polytomy, share that length.
/// Requires a positive length.
ZeroLengths replaceZeroLengths(Tree& tree, std::optional<double> sites);

/// Dates one topology under any positive branch lengths. `tree` has no single-child nodes, and must outlive this.
class RelativeDating {
 public:
  explicit RelativeDating(const Tree& tree);

  /// Returns each node's age as a share of the root's: its parent's age × G / (G + its length), where G is the
  /// geometric mean of its children's depths.
  std::vector<double> computeAges(std::span<const double> lengths) const;

  /// The ages under the tree's own lengths.
  const std::vector<double>& getAges() const { return ages_; }

  /// Returns the ages under lengths that are perturbed by random rates and sampling noise. `lengthUnit` is the unit of
  /// the sampling component of `variances`.
  std::vector<double> drawAges(const VarianceComponents& variances, double lengthUnit, Random& random) const;

 private:
  const Tree& tree_;
  std::vector<int> childCounts_;
  std::vector<double> ages_;
};

}  // namespace cladence
