#pragma once

#include "inference/search.hpp"

// Dating distorts the shortest branches and the youngest nodes. A model's rank may rest on how many of them are below
// the resolution, but not on where they fall within it.
namespace cladence {

/// The lower quartile of the internal branch lengths, or half the shortest positive one where ties make that 0. For
/// branching times, the quantile of the ages that this is under pure birth. 0 where the data have no such lengths.
double chooseResolution(const Observations& observations);

/// Returns the observations with each internal branch and each node age below `resolution` redrawn as constant rates
/// would give it. The result depends on neither the order of children nor the unit of time.
Observations respread(FitCache& cache, double resolution);

}  // namespace cladence
