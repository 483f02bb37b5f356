#pragma once

#include <memory>

#include "models/multitype/process.hpp"
#include "models/simulator.hpp"

namespace cladence {

/// Draws the tree of sampled species directly, for a design with an age, a number of tips or both. At a crown the type
/// is drawn in proportion to lambda S^2, and at a stem to S, where S is its survival. Given tips alone, the stem age
/// has a flat prior. `getTipStates` gives the types of the tips, where types are inherited. `process.fractions`
/// replaces the design's sampling.
std::unique_ptr<Simulator> createMultiTypeSimulator(const MultiTypeProcess& process, const SimulationDesign& design);

}  // namespace cladence
