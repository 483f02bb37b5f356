#include "molecular/calibrations.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "numeric/constants.hpp"
#include "numeric/roots.hpp"
#include "support/text.hpp"
#include "tree/find_tips.hpp"

namespace cladence {
namespace {

/// The work of calibrating one replicate is the sum, over calibrations, of the number of ancestors.
constexpr double maxAncestorCount = 1e7;

std::string formatOptionPath(std::size_t index) { return formatText("calibrations[{}]", index); }

std::string describeCalibration(std::span<const Calibration> calibrations, std::size_t index) {
  const auto& [tips, min, max, name] = calibrations[index];
  if (name && !name->empty()) return formatText("\"{}\"", *name);
  return formatText("\"{}\" + \"{}\"{}", tips.front(), tips.back(),
                    tips.size() > 2 ? formatText(" + {} more", tips.size() - 2) : "");
}

/// The scales at which the relative ages satisfy every bound. Empty if `lower` exceeds `upper`.
struct ScaleRange {
  double lower = 0;
  double upper = infinity;
};

ScaleRange findScaleRange(std::span<const AgeBounds> bounds, std::span<const double> ages) {
  ScaleRange range;
  for (const auto& [node, min, max] : bounds) {
    if (min) range.lower = std::max(range.lower, *min / ages[node]);
    if (max) range.upper = std::min(range.upper, *max / ages[node]);
  }
  return range;
}

/// A calibrated node on the log scale. `distance` is the log of the root's relative age over the node's.
struct LogBounds {
  int node;
  double distance;
  double min;
  double max;
};

/// Minimizes the weighted squared violations of the bounds, with less weight on nodes far from the root.
double fitLogRootAge(std::span<const LogBounds> bounds, const ScaleRange& range) {
  const auto computeSlope = [&](double logRootAge) {
    double slope = 0;
    for (const auto& [node, distance, min, max] : bounds) {
      const double logAge = logRootAge - distance;
      slope += (logAge - std::clamp(logAge, min, max)) / (0.5 + distance);
    }
    return slope;
  };
  double logRootAge = findRoot(computeSlope, std::log(range.upper) - 1, std::log(range.lower) + 1, 1e-13);
  // The path to a minimum is compressed to no less than a half.
  for (const LogBounds& bound : bounds) logRootAge = std::max(logRootAge, bound.min + bound.distance / 2);
  return bounds.front().node == 0 ? std::min(logRootAge, bounds.front().max) : logRootAge;
}

struct PathNode {
  double distance;
  double logAge;
};

/// Returns the log age of a node at `distance`, whose clade holds `bounds`. It keeps the ratio to the age of `parent`
/// unless that would violate a bound. Then it is interpolated, linearly in distance, between the parent and the bound.
double interpolateLogAge(const PathNode& parent, double distance, std::span<const LogBounds> bounds) {
  double lower = -infinity;
  double upper = infinity;
  double oldestMin = -infinity;
  for (const LogBounds& bound : bounds) {
    const double share = (distance - parent.distance) / (bound.distance - parent.distance);
    if (bound.min > -infinity) lower = std::max(lower, std::lerp(parent.logAge, bound.min, share));
    if (bound.max < parent.logAge) upper = std::min(upper, std::lerp(parent.logAge, bound.max, share));
    oldestMin = std::max(oldestMin, bound.min);
  }
  if (lower <= upper) return std::clamp(parent.logAge - (distance - parent.distance), lower, upper);
  return std::midpoint(lower, std::max(upper, oldestMin));
}

void stretchAges(const Tree& tree, std::span<const AgeBounds> bounds, const ScaleRange& range, std::span<double> ages) {
  std::vector<LogBounds> logBounds;
  std::vector<int> boundCounts(tree.size());
  for (const auto& [node, min, max] : bounds) {
    logBounds.push_back({node, -std::log(ages[node]), std::log(min.value_or(0)), std::log(max.value_or(infinity))});
    boundCounts[node] = 1;
  }
  for (int node = tree.size() - 1; node > 0; --node) boundCounts[tree.parents[node]] += boundCounts[node];

  const std::vector<double> relativeAges(ages.begin(), ages.end());
  ages[0] = std::exp(fitLogRootAge(logBounds, range));
  // In pre-order, the bounds within a clade are the first of those that remain.
  std::span<const LogBounds> remaining = std::span(logBounds).subspan(bounds.front().node == 0 ? 1 : 0);
  for (int node = 1; node < tree.size(); ++node) {
    if (relativeAges[node] == 0) continue;
    const int parent = tree.parents[node];
    if (boundCounts[node] == 0) {
      ages[node] = ages[parent] * (relativeAges[node] / relativeAges[parent]);
      continue;
    }
    double logAge = interpolateLogAge({-std::log(relativeAges[parent]), std::log(ages[parent])},
                                      -std::log(relativeAges[node]), remaining.first(boundCounts[node]));
    if (remaining.front().node == node) {
      logAge = std::min(logAge, remaining.front().max);
      remaining = remaining.subspan(1);
    }
    ages[node] = std::exp(logAge);
  }
}

}  // namespace

std::vector<int> findCalibratedNodes(const Tree& tree, std::span<const Calibration> calibrations) {
  std::vector<std::string> names;
  for (const Calibration& calibration : calibrations) names.append_range(calibration.tips);
  const auto allTips = findTips(tree, names);
  std::vector<int> nodes;
  for (std::span remaining = allTips; const Calibration& calibration : calibrations) {
    const auto [first, last] = std::ranges::minmax(remaining.first(calibration.tips.size()));
    remaining = remaining.subspan(calibration.tips.size());
    if (first == last) {
      failOption(formatOptionPath(nodes.size()) + ".tips", {},
                 formatText("names only \"{}\". Give two or more tips, whose common ancestor is the calibrated node.",
                            calibration.tips.front()));
    }
    nodes.push_back(findCommonAncestor(tree, first, last));
  }
  return nodes;
}

std::vector<AgeBounds> mergeCalibrations(const Tree& tree, std::span<const Calibration> calibrations,
                                         std::span<const int> nodes) {
  // By node, the index of the calibration with the lowest maximum.
  std::vector<int> lowestMax(tree.size(), -1);
  for (int index = 0; index < std::ssize(calibrations); ++index) {
    int& lowest = lowestMax[nodes[index]];
    if (calibrations[index].max && (lowest < 0 || calibrations[index].max < calibrations[lowest].max)) lowest = index;
  }
  double ancestorCount = 0;
  std::vector<AgeBounds> bounds;
  for (int index = 0; index < std::ssize(calibrations); ++index) {
    const auto& min = calibrations[index].min;
    for (int node = nodes[index]; node >= 0; node = tree.parents[node], ++ancestorCount) {
      const int other = lowestMax[node];
      if (other < 0 || !min) continue;
      const double max = *calibrations[other].max;
      const bool isSameNode = node == nodes[index];
      if (*min < max || (*min == max && isSameNode)) continue;
      failOption(
          formatOptionPath(index), min,
          formatText("conflicts with {}: the minimum age of {} is {}, but the maximum age of {}, {}, is {}.",
                     formatOptionPath(other), describeCalibration(calibrations, index), *min,
                     isSameNode ? "the same node" : "its ancestor", describeCalibration(calibrations, other), max));
    }
    if (ancestorCount > maxAncestorCount) {
      fail(code::limit, "The calibrated nodes have over 10 million ancestors in all. Use fewer `calibrations`.");
    }
    const auto position = std::ranges::lower_bound(bounds, nodes[index], {}, &AgeBounds::node);
    if (position != bounds.end() && position->node == nodes[index]) {
      position->min = std::max(position->min, min);
    } else {
      const int lowest = lowestMax[nodes[index]];
      bounds.insert(position, {nodes[index], min, lowest < 0 ? std::nullopt : calibrations[lowest].max});
    }
  }
  return bounds;
}

void calibrateAges(const Tree& tree, std::span<const AgeBounds> bounds, double quantile, std::span<double> ages) {
  if (bounds.empty()) return;
  const ScaleRange range = findScaleRange(bounds, ages);
  if (range.lower > range.upper) {
    stretchAges(tree, bounds, range, ages);
  } else {
    const bool hasMin = std::ranges::any_of(bounds, [](const AgeBounds& bound) { return bound.min.has_value(); });
    const double scale =
        std::isinf(range.upper) ? range.lower : std::lerp(range.lower, range.upper, hasMin ? quantile : 1);
    for (double& age : ages) age *= scale;
  }
  // Removes rounding error.
  for (const auto& [node, min, max] : bounds)
    ages[node] = std::clamp(ages[node], min.value_or(0), max.value_or(infinity));
}

std::vector<Warning> checkCalibrations(std::span<const Calibration> calibrations, std::span<const int> nodes,
                                       std::span<const double> relativeAges) {
  int tightestMin = -1;
  int tightestMax = -1;
  ScaleRange range;
  for (int index = 0; index < std::ssize(calibrations); ++index) {
    const double age = relativeAges[nodes[index]];
    const auto& [tips, min, max, name] = calibrations[index];
    if (min && *min / age >= range.lower) range.lower = *min / age, tightestMin = index;
    if (max && *max / age <= range.upper) range.upper = *max / age, tightestMax = index;
  }
  if (calibrations.empty()) return {};
  if (tightestMin < 0 || tightestMax < 0) {
    const bool hasMin = tightestMin >= 0;
    return {{"one-sided-calibrations",
             formatText("No calibration has a {0}, so the ages are the {1} that the calibrations allow, set by {2}, "
                        "and their intervals are open on one side. Add a {0} age.",
                        hasMin ? "maximum" : "minimum", hasMin ? "youngest" : "oldest",
                        describeCalibration(calibrations, std::max(tightestMin, tightestMax)))}};
  }
  if (range.lower <= range.upper * (1 + 1e-6)) return {};
  return {{"calibration-conflict",
           formatText("No single scale fits the relative ages to all calibrations: the minimum of {} implies a root "
                      "age of at least {}, and the maximum of {} one of at most {}. Rates were adjusted to satisfy "
                      "every calibration.",
                      describeCalibration(calibrations, tightestMin), range.lower,
                      describeCalibration(calibrations, tightestMax), range.upper)}};
}

}  // namespace cladence
