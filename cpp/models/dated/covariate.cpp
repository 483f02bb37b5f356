#include "models/dated/covariate.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cladence {

Curve smoothCovariate(Curve covariate, double windowWidth) {
  const auto& [ages, values] = covariate;
  // A narrower window changes nothing but the rounding error.
  if (ages.size() < 2 || windowWidth <= 1e-9 * ages.back()) return covariate;
  const double offset = values.front();
  std::vector<double> integrals(ages.size());
  for (std::size_t index = 1; index < ages.size(); ++index) {
    const double mean = (values[index - 1] + values[index]) / 2 - offset;
    integrals[index] = integrals[index - 1] + mean * (ages[index] - ages[index - 1]);
  }
  const auto integrateTo = [&](double age) {
    const std::size_t index = std::ranges::upper_bound(ages, age) - ages.begin() - 1;
    return integrals[index] + ((values[index] + covariate(age)) / 2 - offset) * (age - ages[index]);
  };
  Curve smoothed{.ages = ages};
  for (const double age : ages) {
    const double youngAge = std::max(age - windowWidth / 2, ages.front());
    const double oldAge = std::min(age + windowWidth / 2, ages.back());
    smoothed.values.push_back(offset + (integrateTo(oldAge) - integrateTo(youngAge)) / (oldAge - youngAge));
  }
  return smoothed;
}

std::vector<CovariateSegment> listSegments(const Curve& covariate, double origin) {
  std::vector<CovariateSegment> segments;
  for (std::size_t index = 0; index < covariate.ages.size() && covariate.ages[index] < origin; ++index) {
    if (covariate.ages[index] > 0) segments.push_back({covariate.ages[index], covariate.getSegmentBefore(index)});
  }
  segments.push_back({origin, covariate.getSegment(origin)});
  return segments;
}

std::vector<CovariateSegment> approximateSegments(const std::vector<CovariateSegment>& segments, std::size_t count) {
  std::vector<CovariateSegment> approximations;
  auto segment = segments.begin();
  double age = 0;
  for (std::size_t index = 1; index <= count; ++index) {
    const double position = static_cast<double>(index) / static_cast<double>(count);
    const double oldAge = segments.back().oldAge * position * std::sqrt(position);
    const double centre = (age + oldAge) / 2;
    const double width = oldAge - age;
    const double offset = segment->line(age);
    double mean = 0;
    double meanSquare = 0;
    double covariance = 0;
    while (age < oldAge) {
      // Gauss's rule with two points is exact for the product of two lines.
      const double end = std::min(segment->oldAge, oldAge);
      const double weight = (end - age) / width / 2;
      for (const double node : {-std::numbers::inv_sqrt3, std::numbers::inv_sqrt3}) {
        const double nodeAge = (age + end + node * (end - age)) / 2;
        const double value = segment->line(nodeAge) - offset;
        mean += weight * value;
        meanSquare += weight * value * value;
        covariance += weight * value * (nodeAge - centre) / width;
      }
      age = end;
      if (age == segment->oldAge && segment + 1 != segments.end()) ++segment;
    }
    const double residualVariance = std::max(meanSquare - mean * mean - 12 * covariance * covariance, 0.0);
    approximations.push_back({oldAge, {centre, offset + mean, 12 * covariance / width}, residualVariance});
  }
  return approximations;
}

CovariateSummary summarizeCovariate(std::span<const CovariateSegment> segments, double oldestAge) {
  CovariateSummary summary{segments.front().line(0), segments.front().line(0)};
  for (const CovariateSegment& segment : segments) {
    const double value = segment.line(std::min(segment.oldAge, oldestAge));
    summary.lowest = std::min(summary.lowest, value);
    summary.highest = std::max(summary.highest, value);
    if (segment.oldAge >= oldestAge) break;
  }
  const double span = summary.highest - summary.lowest;
  if (!(span > 0)) return {summary.lowest, summary.highest, {{summary.lowest, 1}}};
  // Each sample is shared between its two neighbours on a grid, which preserves the mean.
  constexpr int sampleCount = 256;
  constexpr int intervalCount = 7;
  for (int node = 0; node <= intervalCount; ++node) {
    summary.distribution.push_back({summary.lowest + span * node / intervalCount, 0});
  }
  auto segment = segments.begin();
  for (int sample = 0; sample < sampleCount; ++sample) {
    const double age = oldestAge * (sample + 0.5) / sampleCount;
    while (segment->oldAge < age) ++segment;
    const double position = std::max((segment->line(age) - summary.lowest) / span * intervalCount, 0.0);
    const int node = std::min(static_cast<int>(position), intervalCount - 1);
    summary.distribution[node].weight += std::max(node + 1 - position, 0.0) / sampleCount;
    summary.distribution[node + 1].weight += (position - node) / sampleCount;
  }
  return summary;
}

}  // namespace cladence
