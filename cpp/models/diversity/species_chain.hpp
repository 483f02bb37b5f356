#pragma once

#include <functional>
#include <vector>

#include "models/diversity/diversity_rates.hpp"
#include "models/diversity/tridiagonal_exponential.hpp"

namespace cladence {

/// The backward equation of the number of species, for an expectation that is smooth in that number. Its grid has every
/// count up to `denseCount` and widens from there, so that its size does not grow with the capacity. The relative error
/// is of the order of 1 / `denseCount` squared.
class SpeciesChain {
 public:
  /// With two `founders`, histories in which either founder leaves no descendant count as 0.
  SpeciesChain(const DiversityRates& rates, int founders, double denseCount);

  /// Sets the function of the number of species to take the expectation of, and the elapsed time to 0.
  void reset(const std::function<double(double speciesCount)>& function);
  void advance(double duration, int stepCount);
  /// The expectation at the elapsed time after the clade had `speciesCount` species, from `founders` to 2.
  double getExpectation(int speciesCount) const { return values_[speciesCount - founders_]; }

 private:
  int founders_;
  std::vector<double> speciesCounts_;
  std::vector<TridiagonalRow> rows_;
  std::vector<double> values_;
  TridiagonalExponential exponential_;
};

}  // namespace cladence
