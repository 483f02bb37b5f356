#pragma once

#include <memory>
#include <string_view>

#include "models/likelihood.hpp"

namespace cladence {

/// The likelihood of `DiversityRates`. `analysis` names the caller in an error.
std::unique_ptr<Likelihood> createDiversityLikelihood(const Observations& observations, std::string_view analysis);

}  // namespace cladence
