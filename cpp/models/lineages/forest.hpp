#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "models/lineages/survival.hpp"
#include "models/observations.hpp"
#include "models/settings.hpp"

namespace cladence::lineages {

/// The branch from a split to one child. A chain of single-child nodes is one branch.
struct Link {
  /// The index of the child's split, or -1 for a tip.
  int split = -1;
  /// A tip's state, or the number of states where it is unknown; 0 without a trait.
  int tipKind = 0;
  int regime = 0;
  /// The tree's node at the bottom of the branch.
  int node = 0;
  bool hasLength = true;
  /// True where the child is only a part of the same polytomy.
  bool isPartial = false;
};

/// A binary split, or the start of a stem, which has one child. A polytomy is a chain of splits of one age.
struct Split {
  double age = 0;
  /// That of the branch above it.
  int regime = 0;
  int childCount = 2;
  /// Whether a branch of positive length lies above it.
  bool hasBranch = false;
  std::array<Link, 2> children;
};

/// Dated trees in the form that the pruning algorithm takes. Regime 0 is that outside any separately sampled clade.
struct Forest {
  std::vector<Regime> regimes;
  /// By increasing age, and children before their parents.
  std::vector<Split> splits;
  /// The index of each tree's oldest split.
  std::vector<int> origins;
};

struct ForestOptions {
  /// Names the caller in an error.
  std::string_view analysis;
  /// 1 ignores the tips' states.
  int stateCount = 1;
  std::span<const CladeFraction> clades;
};

/// Returns the sampled fraction of each state: `stateFractions`, or `fraction` for all where that is empty.
std::vector<double> resolveStateFractions(const std::vector<double>& stateFractions, double fraction, int stateCount);

/// Returns one forest for each distinct sampled fraction among the trees.
std::vector<Forest> createForests(const Observations& observations, const ForestOptions& options);

/// Returns, for each tree, its number of tips over the number of species that they stand for.
std::vector<double> computeSampledShares(const Observations& observations, const ForestOptions& options);

}  // namespace cladence::lineages
