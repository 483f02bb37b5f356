#pragma once

#include <memory>

#include "models/dated/age_distribution.hpp"

namespace cladence {

/// The rates of initiation, completion, extinction and incipient extinction at one age.
struct ProtractedConstants {
  double b, c, m, mi;
};

/// Returns the expected number of good species `time` after one: the first entry of the exponential of the two stages'
/// mean rates.
double computeGoodSpeciesGrowth(const ProtractedConstants& rates, double time);

/// Returns the distribution for constant rates where it needs no differential equation, and otherwise null. A
/// separate extinction rate that happens to be equal must not change the solver, or a search would see a discontinuity.
std::unique_ptr<NodeAgeDistribution> createProtractedSpecialCase(const ProtractedConstants& rates,
                                                                 bool isExtinctionSeparate, double origin,
                                                                 const SolverOptions& solverOptions);

}  // namespace cladence
