#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

namespace cladence {

/// Finite values, at least one, each with the weight of its tree.
struct WeightedColumn {
  std::vector<double> values;
  std::vector<double> weights;
};

struct Spread {
  double median;
  /// The 2.5% and 97.5% quantiles.
  std::array<double, 2> range;
  int count;
};

std::map<std::string, Spread> computeSpreads(const std::map<std::string, WeightedColumn>& columns);

}  // namespace cladence
