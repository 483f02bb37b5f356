#include "models/search_hints.hpp"

#include <algorithm>

namespace cladence {

double ExponentialFactor::computeMoment(const Values& values, int power) const {
  const double multiplier = values[exponent];
  double sum = 0;
  for (const auto& [value, weight] : covariate) {
    sum += weight * (power == 0 ? 1 : value) * (multiplier == 0 ? 1 : std::exp(multiplier * value));
  }
  return sum;
}

std::vector<Values> StartContext::selectMostLikely(const std::vector<Values>& starts, std::size_t count) const {
  std::vector<double> scores;
  scores.reserve(starts.size());
  for (const Values& start : starts) scores.push_back(std::fmax(tryEvaluate(likelihood, start), -infinity));
  std::vector<Values> selected;
  while (selected.size() < std::min(count, starts.size())) {
    const auto highest = std::ranges::max_element(scores);
    selected.push_back(starts[highest - scores.begin()]);
    *highest = -infinity;
  }
  return selected;
}

}  // namespace cladence
