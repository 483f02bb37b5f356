#pragma once

#include <functional>
#include <span>
#include <vector>

#include "models/multitype/process.hpp"

namespace cladence {

/// The N sampled descendants of one lineage, where the probability of each outcome is multiplied by exp(tilt N). The
/// distribution of trees with a given N does not depend on the tilt.
struct Descendants {
  /// The probability that N is 0, which no tilt changes.
  double extinction = 0;
  /// The tilted weight of N > 0. Without tilt it is 1 - `extinction`.
  double survival = 0;
  /// The tilted mean and variance of N, given N > 0.
  double mean = 0;
  double variance = 0;
};

/// The descendants of a lineage of each type, by increasing age.
struct DescendantTable {
  std::size_t typeCount = 0;
  std::vector<double> ages;
  std::vector<Descendants> entries;

  std::size_t size() const { return ages.size(); }
  std::span<const Descendants> operator[](std::size_t row) const { return {&entries[row * typeCount], typeCount}; }
  std::span<const Descendants> back() const { return (*this)[size() - 1]; }
};

/// Tabulates the descendants from the present back, in steps over which `survival` changes by about 2% at most, until
/// `isComplete` accepts the table or the age reaches `maxAge`.
DescendantTable tabulateDescendants(const MultiTypeProcess& process, double tilt, double maxAge,
                                    const std::function<bool(const DescendantTable&)>& isComplete);

}  // namespace cladence
