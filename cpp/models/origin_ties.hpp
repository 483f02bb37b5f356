#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "models/observations.hpp"

namespace cladence {

/// The splits of one tree that are as old as its origin, as in a polytomy at the crown. They make the likelihood
/// unbounded under a model whose speciation can be arbitrarily fast at the origin alone.
struct OriginTies {
  std::size_t count = 0;
  /// The time from the origin to the oldest other split, or else to the present.
  double gap = 0;
};

/// Returns one entry for each tree. A split is tied where it is within `tolerance` times the origin's age of it.
std::vector<OriginTies> findOriginTies(const Observations& observations, std::string_view analysis,
                                       double tolerance = 1e-9);

}  // namespace cladence
