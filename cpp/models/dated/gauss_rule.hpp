#pragma once

#include <span>
#include <vector>

#include "numeric/compression.hpp"

namespace cladence {

/// Appends to `result` the Gauss rule of 4 nodes that has the first 8 moments of `terms`: half as many terms as a
/// compressed panel, all with positive weights. Where no such rule is well conditioned, appends `terms` unchanged.
void appendGaussRule(std::span<const Weighted> terms, std::vector<Weighted>& result);

}  // namespace cladence
