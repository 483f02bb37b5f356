#pragma once

#include <span>
#include <vector>

#include "models/lineages/coefficients.hpp"
#include "models/parameters.hpp"

namespace cladence::lineages {

/// The parameters of any model of the engine, with one entry for each state and each pair of states.
struct StateRates {
  std::vector<double> speciation;
  std::vector<double> extinction;
  /// The off-diagonal rates, row by row.
  std::vector<double> transitions;
  double sigma = 0;
  double shiftRate = 0;
};

/// Maps a model's flat values (`lambda`, `mu`, `transition`, `sigma`, `shiftRate`) to the rates of its types.
struct Layout {
  int stateCount = 1;
  int classCount = 1;
  bool ratesDependOnState = false;
  bool hasEqualTransitions = false;
  bool hasClassParameters = classCount > 1;

  int typeCount() const { return stateCount * classCount; }
  /// The number of entries of `lambda`, and of `mu`.
  int rateCount() const { return ratesDependOnState ? stateCount : 1; }
  int transitionCount() const { return hasEqualTransitions ? 1 : stateCount * (stateCount - 1); }

  std::vector<ParameterGroup> declareParameters() const;

  StateRates expandValues(const Values& values) const;
  /// Takes the first entry of each list that the model ties.
  Values flattenRates(const StateRates& rates) const;

  /// The factor exp(sigma z) of each class.
  std::vector<double> listMultipliers(double sigma) const;
  /// Returns the rate of each type, given that of each state.
  std::vector<double> expandByType(std::span<const double> stateRates, double sigma) const;

  Coefficients createCoefficients(const StateRates& rates) const;
  /// Converts a gradient by the coefficients at `rates` to one by the flat values.
  Values convertGradient(const StateRates& rates, const Coefficients& gradient) const;
};

/// The standard normal quantile z of each class, at (k - 1/2) / `classCount`.
const std::vector<double>& getClassQuantiles(int classCount);

}  // namespace cladence::lineages
