#pragma once

#include <vector>

#include "inference/curves/model_curves.hpp"
#include "inference/search.hpp"

namespace cladence {

/// Returns values of `model` whose rate curves span the pointwise profile-likelihood band at `level`: for each rate and
/// each of several ages, those in the likelihood region that make it least and greatest.
std::vector<Values> findExtremeValues(const Model& model, FitCache& cache, const CladeFrame& frame, double level);

}  // namespace cladence
