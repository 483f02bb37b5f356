#pragma once

#include "models/multitype/descendant_table.hpp"
#include "models/simulator.hpp"

namespace cladence {

/// The weight of the outcomes from one origin, and the moments of their number of tips.
struct OriginMoments {
  double weight = 0;
  double mean = 0;
  double meanSquare = 0;
};

/// The weight of `type` at an origin with the descendants `row`, up to a factor that is common to the types of a crown.
double getOriginWeight(const MultiTypeProcess& process, std::span<const Descendants> row, int type, bool isCrown);

OriginMoments computeOriginMoments(const MultiTypeProcess& process, std::span<const Descendants> row, bool isCrown);

inline bool startsAtCrown(const SimulationDesign& design) { return design.age && !design.fromStem; }

/// Tabulates to the design's age, or else over all stem ages from which its number of tips is likely. With `tips`, the
/// tilt is one under which that number is typical, however improbable it is without.
DescendantTable tabulateForDesign(const MultiTypeProcess& process, const SimulationDesign& design);

}  // namespace cladence
