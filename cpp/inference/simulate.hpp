#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/model.hpp"
#include "models/waiting_time/distribution.hpp"
#include "numeric/random.hpp"

namespace cladence {

/// js/functions/resampling/simulate.ts documents the fields.
struct SimulationSize {
  std::optional<double> tips;
  std::optional<double> age;
  std::optional<std::string> approach;
  bool complete = false;
};

/// Combines a size with the stem age, sampling and condition of `scheme`.
SimulationDesign createSimulationDesign(const ObservationScheme& scheme, const SimulationSize& size);

struct SimulatedTrees {
  std::vector<Tree> trees;
  /// Each tree's trait states in tip order. Empty for a model without a trait.
  std::vector<std::vector<int>> tipStates;
};

struct ModelSimulationRequest {
  ModelSpec model;
  ObservationScheme scheme;
  SimulationSize size;
  Replicates replicates;
};

SimulatedTrees simulateModel(const ModelSimulationRequest& request);
SimulatedTrees simulateFullProtracted(const ModelSimulationRequest& request);

struct ClockSimulationRequest {
  ClockSpec speciation;
  std::optional<ClockSpec> extinction;
  std::string mode;
  ObservationScheme scheme;
  SimulationSize size;
  Replicates replicates;
};

SimulatedTrees simulateClocks(const ClockSimulationRequest& request);

}  // namespace cladence
