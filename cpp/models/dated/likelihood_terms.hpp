#pragma once

#include <span>
#include <vector>

#include "numeric/compression.hpp"

namespace cladence {

/// The unsampled species of one tree under count or stratified sampling.
struct MissingSpecies {
  double count = 0;
  /// They attach beside the splits younger than this age, and to lineages that start at it.
  double oldestAge = 0;
  /// The number of sides of those lineages on which they may attach.
  double sideCount = 0;
  /// Whether a split at `oldestAge` itself takes them too.
  bool includesOldestAge = false;

  bool attachesAt(double age) const { return includesOldestAge || age < oldestAge; }
};

/// The terms of a dated log-likelihood that share one distribution and one sampled fraction. Each value is an age.
struct TermGroup {
  double origin = 0;
  double fraction = 1;
  /// Terms of the log density, with weight 1 and with given weights.
  std::span<const double> splitAges;
  std::vector<Weighted> splits;
  /// Terms of the founders' probability under the condition.
  std::vector<Weighted> founders;
  /// Terms of the log distribution function.
  std::vector<Weighted> cumulatives;
  MissingSpecies missing;

  void forEachSplit(auto visit) const {
    for (const double age : splitAges) visit(age, 1.0);
    for (const auto& [age, weight] : splits) visit(age, weight);
  }
};

/// Returns few terms whose sum approximates that of `trees`, which has one group for each tree, sorted by fraction and
/// then by origin. Where `dependsOnOrigin`, the sum is interpolated between origins too.
std::vector<TermGroup> compressTerms(std::span<const TermGroup> trees, const std::vector<double>& breakpoints,
                                     bool dependsOnOrigin, int level);

}  // namespace cladence
