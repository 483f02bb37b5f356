#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "models/branches.hpp"
#include "models/observation_scheme.hpp"
#include "tree/tree.hpp"

namespace cladence {

/// Trees, or else the ages of each tree's splits.
struct Data {
  std::vector<Tree> trees;
  std::vector<std::vector<double>> branchingTimes;
  /// Pool trees even though they have the same tips.
  bool independent = false;
};

/// A tree as the dated models see it.
struct DatedTree {
  double origin = 0;
  /// 2 at a crown, 1 at a stem.
  int founders = 2;
  /// The ages of the splits after the origin, in no order.
  std::vector<double> ages;

  double tips() const { return static_cast<double>(ages.size()) + founders; }
};

/// The immutable data of an analysis: trees, their sampling, stem ages and tip states. Each view is validated and
/// cached on first use; its argument `analysis` names the caller in an error.
class Observations {
 public:
  /// `tipStates` holds each tree's states in tip order. Where it is empty, they are looked up in `scheme.traits`.
  Observations(Data data, ObservationScheme scheme, std::vector<std::vector<int>> tipStates = {});

  std::size_t size() const { return tipCounts_.size(); }
  /// Empty where the data are branching times.
  std::span<const Tree> trees() const { return data_.trees; }
  const ObservationScheme& scheme() const { return scheme_; }
  Condition condition() const { return condition_; }
  int founders() const { return stemAges_.empty() ? 2 : 1; }

  // One entry for each tree.
  const std::vector<double>& tipCounts() const { return tipCounts_; }
  const std::vector<Sampling>& samplings() const { return samplings_; }
  /// Empty without traits.
  const std::vector<std::vector<int>>& tipStates() const { return tipStates_; }

  double countTips() const;
  /// The number of living species in all clades: their totals, or the tips over the sampled fraction.
  double countSpecies() const;
  bool isCompletelySampled() const;
  bool isDated() const;

  const std::vector<DatedTree>& getDatedTrees(std::string_view analysis) const;
  const Branches& getBranches(std::string_view analysis) const;
  /// The oldest crown or stem age.
  double getOldestOrigin(std::string_view analysis) const;

  /// Refuses a split at age 0, naming its tips.
  void requireOlderSplits(std::string_view analysis) const;

  /// Returns one part for each distinct sampled fraction, or nothing where all trees have the same.
  std::vector<Observations> partitionByFraction() const;

 private:
  void requireSplit(const Tree& tree, std::string_view analysis) const;
  Observations selectTrees(const std::vector<std::size_t>& indices) const;

  Data data_;
  ObservationScheme scheme_;
  Condition condition_;
  std::vector<double> tipCounts_;
  std::vector<Sampling> samplings_;
  std::vector<double> stemAges_;
  std::vector<std::vector<int>> tipStates_;
  mutable std::optional<bool> isDated_;
  mutable std::vector<DatedTree> datedTrees_;
  mutable std::optional<Branches> branches_;
};

}  // namespace cladence
