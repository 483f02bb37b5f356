#pragma once

#include <cstddef>
#include <vector>

#include "models/shifts/shift_model.hpp"

namespace cladence {

/// Profiles the likelihood over the age of one shift. The likelihood jumps at each split and is nearly linear between
/// splits, so the candidate ages are those just above and just below each split, or midway beside tied splits.
class ShiftScanner {
 public:
  /// Each epoch has at least this many splits of distinct ages, since the likelihood of a tiny epoch is unbounded.
  static constexpr int minEpochSplits = 5;

  explicit ShiftScanner(const std::vector<DatedTree>& trees);

  /// The number of distinct ages of splits.
  double countSplits() const { return static_cast<double>(candidates_.size()) / 2 + 1; }

  /// Refits `fit` with shift `index` at candidate ages between its neighbours, and returns the results by increasing
  /// age. It tries a grid, and bisects wherever the profile may cross the level `drop` below its maximum. The result is
  /// empty where the neighbours leave no room.
  std::vector<ShiftFit> scan(EpochFitter& fitter, const ShiftFit& fit, std::size_t index, double drop = 0) const;

  /// The number of distinct ages of splits below `age`.
  int countYoungerSplits(double age) const;

  double origin() const { return origin_; }

 private:
  double origin_ = 0;
  /// Two for each gap between distinct ages of splits.
  std::vector<double> candidates_;
};

}  // namespace cladence
