#pragma once

#include <optional>
#include <vector>

namespace cladence {

/// A birth-death process whose constant rates depend on a lineage's type. Every vector has one entry for each type.
struct MultiTypeProcess {
  std::vector<double> speciation;
  std::vector<double> extinction;
  /// The probability that a living species is a tip.
  std::vector<double> fractions;
  /// `transitions[i][j]` is the rate of changing from type i to type j. The diagonal is ignored.
  std::vector<std::vector<double>> transitions;
  /// The type of both daughters of a split, and of the first lineage. Where it is empty, daughters inherit their
  /// mother's type, and the first lineage has any type with equal probability.
  std::optional<int> daughterType;

  int typeCount() const { return static_cast<int>(speciation.size()); }
  int getDaughterType(int motherType) const { return daughterType.value_or(motherType); }
};

}  // namespace cladence
