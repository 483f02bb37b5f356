#pragma once

#include <optional>
#include <string>
#include <vector>

#include "numeric/random.hpp"
#include "tree/tree.hpp"

// Relaxed clocks: from lengths in time to lengths in substitutions.
namespace cladence {

/// A lognormal draw with mean 1, whose logarithm has standard deviation `sd`.
double drawUnitMeanLognormal(double sd, Random& random);

struct RateSimulation {
  Tree tree;
  std::string model;
  double rate = 1;
  std::optional<double> sd;
  std::optional<double> nu;
  std::optional<double> sites;
  Replicates replicates;
};

std::vector<Tree> simulateRates(const RateSimulation& request);

}  // namespace cladence
