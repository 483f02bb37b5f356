#pragma once

#include <vector>

#include "models/lineages/lineage_model.hpp"
#include "numeric/series.hpp"

namespace cladence::lineages {

/// Evidence on one branch that the class at its bottom is faster, or slower, than the class at its top.
struct ShiftEvidence {
  double probability = 0;
  /// Before the data: from `shiftRate` and the branch's length.
  double priorProbability = 0;
};

/// Posterior means and probabilities, by node. A node's branch is the one above it.
struct Reconstruction {
  /// Means along the branch. Where there is no branch, those at the node.
  Series speciation;
  Series extinction;
  /// At the node itself.
  Series nodeSpeciation;
  Series nodeExtinction;
  /// The probability that the classes at the two ends of the branch differ.
  Series shiftProbability;
  /// Changes by a factor of at least `minShiftFactor`.
  std::vector<ShiftEvidence> increases;
  std::vector<ShiftEvidence> decreases;
  /// For each node, one probability a state. Empty without a trait.
  std::vector<std::vector<double>> stateProbabilities;
};

inline constexpr double minShiftFactor = 1.5;

/// Computes the marginal posterior of the types along the one tree of `observations`, at the model's given values.
Reconstruction reconstructTypes(const LineageModel& model, const Observations& observations);

}  // namespace cladence::lineages
