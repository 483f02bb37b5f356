#include "statistics/spread.hpp"

#include <algorithm>
#include <numeric>

#include "numeric/samples.hpp"
#include "numeric/sorting.hpp"

namespace cladence {
namespace {

/// With equal weights it interpolates between order statistics. Otherwise it inverts the distribution function.
double computeWeightedQuantile(const WeightedColumn& column, double probability) {
  const auto& [values, weights] = column;
  if (std::ranges::min(weights) == std::ranges::max(weights)) return computeQuantile(sortFinite(values), probability);
  const std::vector<int> order = orderByKey(values);
  double remaining = probability * std::reduce(weights.begin(), weights.end());
  const auto reached =
      std::find_if(order.begin(), order.end() - 1, [&](int index) { return (remaining -= weights[index]) <= 0; });
  return values[*reached];
}

}  // namespace

std::map<std::string, Spread> computeSpreads(const std::map<std::string, WeightedColumn>& columns) {
  std::map<std::string, Spread> spreads;
  for (const auto& [name, column] : columns) {
    spreads[name] = {computeWeightedQuantile(column, 0.5),
                     {computeWeightedQuantile(column, 0.025), computeWeightedQuantile(column, 0.975)},
                     static_cast<int>(column.values.size())};
  }
  return spreads;
}

}  // namespace cladence
