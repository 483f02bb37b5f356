#pragma once

#include <memory>

#include "models/diversity/diversity_rates.hpp"
#include "models/simulator.hpp"

namespace cladence {

/// Simulates forward from the origin, and rejects histories that do not meet `design`, which must have an age.
std::unique_ptr<Simulator> createDiversitySimulator(const DiversityRates& rates, const SimulationDesign& design);

}  // namespace cladence
