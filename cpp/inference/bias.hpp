#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "inference/corrections.hpp"
#include "inference/replicates.hpp"
#include "inference/resampling.hpp"

namespace cladence {

/// Its cells are all combinations of the grid's values, the ages and the tips.
struct BiasStudy {
  ModelSpec model;
  ObservationScheme scheme;
  std::map<std::string, std::vector<double>> grid;
  std::vector<double> ages;
  std::vector<double> tips;
  int bootstrapReplicates = 0;
};

double countStudyCells(const BiasStudy& study);

struct BiasRequest {
  BiasStudy study;
  Replicates replicates;
};

/// One simulated tree. Each estimator has a value for each parameter, or none where it does not apply.
struct BiasReplicate {
  double tips = 0;
  double extinctionFraction = 0;
  Values truth;
  Values maximumLikelihood;
  Values published;
  Values bootstrap;
};

/// Replicates take the cells in turn.
ReplicateBatch<BiasReplicate> runBiasStudy(const BiasRequest& request);

struct BiasSummaryRequest {
  BiasStudy study;
  std::vector<BiasReplicate> results;
};

/// js/functions/resampling/bias.ts documents the fields.
struct BiasRow {
  std::string parameter;
  std::string estimator;
  std::array<double, 2> tips;
  int trees;
  double meanTrue;
  double meanEstimate;
  double bias;
  std::optional<double> standardError;
};

struct BiasSummary {
  std::vector<BiasRow> overall;
  std::vector<BiasRow> bySize;
  std::map<std::string, std::vector<CorrectionFormula>> formulas;
};

BiasSummary summarizeBias(const BiasSummaryRequest& request);

}  // namespace cladence
