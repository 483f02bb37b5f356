#pragma once

#include <vector>

#include "models/diversity/diversity_rates.hpp"

namespace cladence {

/// Means over all histories, those that die out included.
struct MeanDiversity {
  std::vector<double> species;
  /// The mean number of speciations per unit of time, over the mean number of species.
  std::vector<double> speciation;
};

/// Returns the means at each of `ages`, in any order, for a clade that had `founders` species at `origin`.
MeanDiversity computeMeanDiversity(const DiversityRates& rates, int founders, double origin,
                                   const std::vector<double>& ages);

}  // namespace cladence
