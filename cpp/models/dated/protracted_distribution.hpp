#pragma once

#include <memory>

#include "models/dated/age_distribution.hpp"
#include "numeric/curve.hpp"

namespace cladence {

struct ProtractedRates {
  Curve initiation;
  Curve completion;
  Curve extinction;
  Curve incipientExtinction;
  bool isExtinctionSeparate = false;
};

std::unique_ptr<NodeAgeDistribution> createProtractedDistribution(ProtractedRates rates, double origin,
                                                                  const SolverOptions& solverOptions);

}  // namespace cladence
