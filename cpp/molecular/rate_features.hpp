#pragma once

#include <optional>

#include "molecular/relative_rates.hpp"
#include "tree/tree.hpp"

namespace cladence {

/// Which of two sisters comes first in their correlation.
enum class Sisters { symmetric, asWritten, resampled };

/// Spearman correlations of lineage rates.
struct RateFeatures {
  double sisters = 0;
  double ancestorDescendant = 0;
  double decay1 = 0;
  double decay2 = 0;
};

/// Takes a strictly binary tree. Empty where too few lineages have distinct rates. Only resampling uses `seed`.
std::optional<RateFeatures> computeRateFeatures(const Tree& tree, const RelativeRates& rates,
                                                Sisters sisters = Sisters::symmetric, double seed = 0);

/// The log odds of autocorrelation, by the logistic model of Tao et al. (2019).
double computePublishedLogit(const RateFeatures& features);

}  // namespace cladence
