#pragma once

#include <memory>

#include "models/model_spec.hpp"
#include "models/observations.hpp"
#include "models/parameters.hpp"
#include "numeric/constants.hpp"

namespace cladence {

/// A model's values, divided into the ages of its shifts and the rest.
struct ShiftFit {
  /// Increasing.
  Values ages;
  /// For each kind of rate in turn, its value in each epoch from the present back.
  Values rates;
  double logLikelihood = -infinity;
};

/// Maximizes a likelihood over the rates, with the ages of the shifts held.
class EpochFitter {
 public:
  virtual ~EpochFitter() = default;
  /// Returns the local maximum reached from `start.rates`.
  virtual ShiftFit fitRates(ShiftFit start) = 0;
};

/// What the search for shifts needs of a model whose values are the `rates` of a ShiftFit and then its `ages`.
class ShiftModel {
 public:
  virtual ~ShiftModel() = default;

  /// Returns the spec with `fit` as its parameters. `fixed` is kept only where it has as many shifts.
  virtual ModelSpec createSpec(const ShiftFit& fit) const = 0;
  virtual int getMaxShifts() const = 0;
  /// The increase in twice the log-likelihood that a shift must bring, where it may lie among `splitCount` splits.
  virtual double computeShiftThreshold(double splitCount) const = 0;
  /// Returns a fast fitter whose likelihood ranks ages as the model's does, or null. It ignores `fixed`.
  virtual std::unique_ptr<EpochFitter> createFastFitter(const Observations& observations) const = 0;
};

}  // namespace cladence
