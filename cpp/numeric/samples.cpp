#include "numeric/samples.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "numeric/sorting.hpp"

namespace cladence {

double computeMean(std::span<const double> values) { return std::reduce(values.begin(), values.end()) / values.size(); }

double computeStandardDeviation(std::span<const double> values) {
  const double mean = computeMean(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return values.size() < 2 ? 0 : std::sqrt(squares / (values.size() - 1));
}

double computeQuantile(std::span<const double> sorted, double probability) {
  const double rank = probability * (sorted.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], rank - below);
}

std::vector<double> sortFinite(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  sortAscending(values);
  return values;
}

}  // namespace cladence
