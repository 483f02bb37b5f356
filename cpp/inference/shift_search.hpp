#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "inference/search.hpp"
#include "inference/shift_scan.hpp"
#include "models/model.hpp"

namespace cladence {

/// Returns the values of a ShiftModel.
Values joinValues(const ShiftFit& fit);
ShiftFit splitValues(const Model& model, const Values& values);

/// Finds the number and the ages of the shifts of a ShiftModel.
class ShiftSearch {
 public:
  /// `model` and `cache` must outlive the search.
  ShiftSearch(const Model& model, FitCache& cache);

  /// Returns the fit with the highest penalized likelihood, or with the number of shifts that `fixed` implies.
  ShiftFit findBestFit();

  /// The profile of the model's own likelihood over the age of shift `index`. See ShiftScanner::scan.
  std::vector<ShiftFit> profileAge(const ShiftFit& fit, std::size_t index, double drop);

  const ShiftScanner& scanner() const { return scanner_; }
  /// The increase in twice the log-likelihood that each shift must bring.
  double getThreshold() const { return shiftModel_.computeShiftThreshold(scanner_.countSplits()); }

 private:
  EpochFitter& getScreeningFitter() { return fastFitter_ ? *fastFitter_ : *modelFitter_; }

  bool isFixedAge(double age) const;
  bool canSplitEpoch(const ShiftFit& fit, std::size_t epoch) const;

  ShiftFit fitConstantRates();
  ShiftFit fitSelectedCount();
  ShiftFit fitFixedCount();
  /// Returns the best fit with one more shift, with no probability where there is no room for one.
  ShiftFit addShift(const ShiftFit& fit);
  ShiftFit removeShift(const ShiftFit& fit);
  /// Moves the neighbours of shift `newIndex` to their best ages, then theirs, until none moves.
  ShiftFit moveShifts(ShiftFit fit, std::size_t newIndex);
  /// Chooses by the model's own likelihood among the ages that the fast fitter ranks highest.
  ShiftFit refineAges(ShiftFit fit);

  const Model& model_;
  const ShiftModel& shiftModel_;
  FitCache& cache_;
  ShiftScanner scanner_;
  std::unique_ptr<EpochFitter> modelFitter_;
  std::unique_ptr<EpochFitter> fastFitter_;
  /// The fixed ages by shift. Empty unless `fixed` has any parameter.
  OptionalValues fixedAges_;
};

}  // namespace cladence
