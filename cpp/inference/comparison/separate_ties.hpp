#pragma once

#include <optional>

#include "models/observations.hpp"

namespace cladence {

/// Returns the branching times of `observations`, with the splits that tie with an origin spaced evenly between it and
/// the next split. Returns nothing where no tree has such a split.
std::optional<Observations> separateOriginTies(const Observations& observations);

}  // namespace cladence
