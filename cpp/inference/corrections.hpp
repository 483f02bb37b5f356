#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/model.hpp"

// Corrections that multiply an estimate by a formula in the number of tips n and e = mu / lambda.
namespace cladence {

struct CorrectionRequest {
  ModelSpec model;
  double tips = 0;
};

struct PublishedCorrection {
  double lambda;
  double mu;
  double turnover;
  double netDiversification;
  std::vector<Warning> warnings;
};

/// Those of Beaulieu and O'Meara (2026).
PublishedCorrection publishedBiasCorrection(const CorrectionRequest& request);

bool hasPublishedCorrection(const Model& model);
PublishedCorrection computePublishedCorrection(const Model& model, const Values& estimates, double tips);

/// 0 for a model that has no constant one.
double getExtinctionFraction(const Model& model, const Values& estimates);

struct Trial {
  double truth;
  double estimate;
  double tips;
  double extinctionFraction;
};

struct CorrectionFormula {
  std::string formula;
  double slope;
  double intercept;
  double distance;
};

/// The multipliers that bring the regression of corrected on true values nearest to the diagonal, best first.
std::vector<CorrectionFormula> rankFormulas(std::span<const Trial> trials);

}  // namespace cladence
