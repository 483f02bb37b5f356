#pragma once

#include <memory>
#include <span>

#include "models/shifts/shift_model.hpp"

namespace cladence {

/// Fits speciation and extinction in each epoch, under uniform sampling of `fraction` and conditioned on survival.
/// Rates stay below `maxRate`, and speciation stays at or above extinction unless `allowDecline`.
std::unique_ptr<EpochFitter> createNewtonFitter(std::span<const DatedTree> trees, double fraction, bool allowDecline,
                                                double maxRate);

}  // namespace cladence
