#include "models/shifts/age_summary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "numeric/sorting.hpp"

namespace cladence {
namespace {

/// A block's error is at most about 0.001 times its count times the fourth power of its relative width.
constexpr double maxErrorMeasure = 2;
constexpr std::size_t maxLeafSize = 3;

}  // namespace

AgeSummary::AgeSummary(std::vector<double> ages) : ages_(std::move(ages)), blocks_(ages_.size() + 2) {
  sortAscending(ages_);
  summarize(1, 0, ages_.size());
}

void AgeSummary::summarize(std::size_t block, std::size_t begin, std::size_t end) {
  if (end - begin <= maxLeafSize) return;
  const auto ages = std::span(ages_).subspan(begin, end - begin);
  const auto count = static_cast<double>(ages.size());
  const double mean = std::accumulate(ages.begin(), ages.end(), 0.0) / count;
  double squares = 0;
  double cubes = 0;
  for (const double age : ages) {
    squares += (age - mean) * (age - mean);
    cubes += (age - mean) * (age - mean) * (age - mean);
  }
  const double centre = squares > 0 ? cubes / (2 * squares) : 0;
  const double radius = std::sqrt(centre * centre + squares / count);
  const double firstWeight = count * (radius > 0 ? (radius + centre) / (2 * radius) : 1);
  blocks_[block] = {{std::max(mean + centre - radius, ages.front()), firstWeight},
                    {std::max(mean + centre + radius, ages.front()), count - firstWeight}};
  summarize(2 * block, begin, std::midpoint(begin, end));
  summarize(2 * block + 1, std::midpoint(begin, end), end);
}

void AgeSummary::appendTerms(double younger, double older, std::vector<Weighted>& terms) const {
  // The youngest epoch includes age 0.
  const auto isAbove = [&](double age) { return age > younger || younger == 0; };
  const auto visit = [&](this const auto& self, std::size_t block, std::size_t begin, std::size_t end) -> void {
    if (end - begin <= maxLeafSize) {
      for (const double age : std::span(ages_).subspan(begin, end - begin)) {
        if (isAbove(age) && age <= older) terms.push_back({age - younger, 1});
      }
      return;
    }
    const double first = ages_[begin];
    const double last = ages_[end - 1];
    if (!isAbove(last) || first > older) return;
    const double ratio = last > first ? (last - first) / std::min(first - younger, (older - younger) / 2) : 0;
    if (isAbove(first) && last <= older &&
        static_cast<double>(end - begin) * ratio * ratio * ratio * ratio < maxErrorMeasure) {
      for (const auto& [age, weight] : {blocks_[block].first, blocks_[block].second}) {
        terms.push_back({age - younger, weight});
      }
      return;
    }
    self(2 * block, begin, std::midpoint(begin, end));
    self(2 * block + 1, std::midpoint(begin, end), end);
  };
  visit(1, 0, ages_.size());
}

}  // namespace cladence
