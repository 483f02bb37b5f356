#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/observation_scheme.hpp"
#include "tree/tree.hpp"

namespace cladence {

class Random;

/// What every simulated tree has in common.
struct SimulationDesign {
  /// The number of living, sampled tips.
  std::optional<double> tips;
  /// The age of the origin.
  std::optional<double> age;
  /// Whether the origin is one lineage at a stem, and not two at a crown.
  bool fromStem = false;
  Sampling sampling;
  /// Uniform sampling by trait state, in place of `sampling.fraction`. Empty otherwise.
  std::vector<double> stateFractions;
  Condition condition = Condition::survival;
  /// 'simple' or 'general': how a forward simulation stops at `tips`.
  std::optional<std::string> approach;
  /// Whether to keep extinct and unsampled lineages.
  bool complete = false;
  /// Whether the tree is to be refitted. Stratified sampling then keeps every lineage alive at the cutoff age even if
  /// they are more than `tips`, since rejecting such trees would bias the estimates.
  bool isReplicate = false;
};

class Simulator {
 public:
  virtual ~Simulator() = default;

  /// Returns an unlabelled tree. The root's length is that of the stem, or NaN for a tree grown from its crown.
  virtual Tree drawTree(Random& random) = 0;

  /// The trait state of each tip of the last tree drawn, in pre-order. Empty for a model without a trait.
  virtual std::vector<int> getTipStates() const { return {}; }

  /// Returns the number of species of a tree of the design's age, capped at `maxSpecies`, at less cost than the tree.
  virtual double drawSpecies(Random& random, double maxSpecies) = 0;
};

}  // namespace cladence
