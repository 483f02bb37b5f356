#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/error.hpp"
#include "tree/tree.hpp"

// From relative ages to absolute ages that satisfy every calibration.
namespace cladence {

/// Bounds on the age of the most recent common ancestor of `tips`.
struct Calibration {
  std::vector<std::string> tips;
  std::optional<double> min;
  std::optional<double> max;
  std::optional<std::string> name;
};

/// The intersection of the calibrations of one node.
struct AgeBounds {
  int node = 0;
  std::optional<double> min;
  std::optional<double> max;
};

/// Returns the node of each calibration. Throws `invalid-option` for one that names a single tip.
std::vector<int> findCalibratedNodes(const Tree& tree, std::span<const Calibration> calibrations);

/// Returns the bounds in order of node. Throws `invalid-option`, naming both, if two calibrations are incompatible.
std::vector<AgeBounds> mergeCalibrations(const Tree& tree, std::span<const Calibration> calibrations,
                                         std::span<const int> nodes);

/// Scales the relative `ages` to satisfy `bounds`. `quantile` selects among the scales that do so. If none does, it
/// also stretches the paths to the calibrated nodes, and every node stays younger than its parent.
void calibrateAges(const Tree& tree, std::span<const AgeBounds> bounds, double quantile, std::span<double> ages);

/// Warns where the calibrations are one-sided, or where no single scale of `relativeAges` satisfies them.
std::vector<Warning> checkCalibrations(std::span<const Calibration> calibrations, std::span<const int> nodes,
                                       std::span<const double> relativeAges);

}  // namespace cladence
