#include "models/multitype/origin.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numeric/constants.hpp"
#include "support/error.hpp"

namespace cladence {
namespace {

constexpr int maxTiltIterations = 40;
/// A positive tilt under which a lineage expects this many times the tips is near its singularity, or past it.
constexpr double maxMeanRatio = 1e3;

struct TiltedTable {
  DescendantTable table;
  /// The typical number of tips under the tilt, or infinity.
  double typicalTips = infinity;
  /// How far `typicalTips` may be from the design's `tips` at little cost in rejections.
  double tolerance = 0;
};

TiltedTable tabulateAtTilt(const MultiTypeProcess& process, const SimulationDesign& design, double tilt) {
  const double tips = *design.tips;
  const double fastest = std::ranges::max(process.speciation);
  bool diverges = false;
  // Sums over stem ages, for the size-biased mean.
  double sum = 0;
  double sumOfSquares = 0;
  TiltedTable tilted{tabulateDescendants(process, tilt, design.age.value_or(infinity), [&](const auto& table) {
    diverges = tilt > 0 && std::ranges::max(table.back(), {}, &Descendants::mean).mean > maxMeanRatio * tips;
    if (diverges || design.age) return diverges;
    const double age = table.ages.back();
    if (!(fastest > 0 && age * fastest < 1e18)) {
      fail(code::invalidOption, "With these parameters the number of tips does not determine the age. Give `age`.");
    }
    if (table.size() == 1) return false;
    const auto [survival, mean, meanSquare] = computeOriginMoments(process, table.back(), false);
    const double mass = survival * (age - table.ages[table.size() - 2]);
    sum += mass * mean;
    sumOfSquares += mass * meanSquare;
    // Trees of about `tips` dominate the mean square, so older stems add under 0.1% of them per unit of log age.
    return age * survival * meanSquare < 1e-3 * sumOfSquares;
  })};
  if (diverges) return tilted;
  if (!design.age) return {std::move(tilted.table), sumOfSquares / sum, 0.6 * tips};
  const auto [weight, mean, meanSquare] = computeOriginMoments(process, tilted.table.back(), startsAtCrown(design));
  if (weight == 0) return {std::move(tilted.table), 2, 0.5};  // a crown where no type speciates
  return {std::move(tilted.table), mean, 0.5 + 0.5 * std::sqrt(std::clamp(meanSquare - mean * mean, 0.0, tips * tips))};
}

}  // namespace

double getOriginWeight(const MultiTypeProcess& process, std::span<const Descendants> row, int type, bool isCrown) {
  if (process.getDaughterType(type) != type) return 0;
  if (!isCrown || process.daughterType) return row[type].survival;
  const double survival = row[type].survival / std::ranges::max(row, {}, &Descendants::survival).survival;
  return process.speciation[type] * survival * survival;
}

OriginMoments computeOriginMoments(const MultiTypeProcess& process, std::span<const Descendants> row, bool isCrown) {
  const double founders = isCrown ? 2 : 1;
  OriginMoments sum;
  for (int type = 0; type < process.typeCount(); ++type) {
    const double weight = getOriginWeight(process, row, type, isCrown);
    const double mean = founders * row[type].mean;
    sum.weight += weight;
    sum.mean += weight * mean;
    sum.meanSquare += weight * (founders * row[type].variance + mean * mean);
  }
  return {sum.weight, sum.mean / sum.weight, sum.meanSquare / sum.weight};
}

// A bracketed secant search on the reciprocal of the typical size, which is linear in the tilt where that is geometric.
DescendantTable tabulateForDesign(const MultiTypeProcess& process, const SimulationDesign& design) {
  if (!design.tips) return tabulateDescendants(process, 0, *design.age, [](const auto&) { return false; });
  const double tips = *design.tips;
  double lower = -infinity;
  double upper = infinity;
  double tilt = -1 / tips;
  double slope = -1;
  double lastTilt = notANumber;
  double lastResidual = notANumber;
  for (int iteration = 0; iteration < maxTiltIterations; ++iteration) {
    auto [table, typicalTips, tolerance] = tabulateAtTilt(process, design, tilt);
    const double residual = 1 / typicalTips - 1 / tips;
    if (!std::isinf(typicalTips)) {
      if (!(std::abs(typicalTips - tips) > tolerance)) return std::move(table);
      if (const double secant = (residual - lastResidual) / (tilt - lastTilt); secant < 0) slope = secant;
      lastTilt = tilt;
      lastResidual = residual;
    }
    (residual > 0 ? lower : upper) = tilt;
    tilt += std::clamp(-residual / slope, -2.0, 2.0);
    if (std::isinf(typicalTips) || !(tilt > lower && tilt < upper)) tilt = (lower + upper) / 2;
  }
  fail(code::limit, "The process almost never reaches the size asked for. Raise speciation, or lower `tips`.");
}

}  // namespace cladence
