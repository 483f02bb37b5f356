#pragma once

#include <algorithm>

#include "models/parameters.hpp"

namespace cladence {

/// Speciation that falls linearly with the number of species, and equals extinction at `capacity` species.
struct DiversityRates {
  explicit DiversityRates(const Values& values)
      : lambda(values[0]), mu(values[1]), capacity(values[2]), slope((lambda - mu) / capacity) {}

  double getSpeciationRate(double speciesCount) const { return std::max(lambda - slope * speciesCount, 0.0); }

  double lambda;
  double mu;
  double capacity;
  double slope;
};

}  // namespace cladence
