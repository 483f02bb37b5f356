#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/model.hpp"
#include "numeric/series.hpp"

// js/functions/lineages documents the fields.
namespace cladence::lineages {

struct RateShift {
  int node = 0;
  int tipCount = 0;
  std::vector<std::string> tips;
  std::string direction;
  double probability = 0;
  double bayesFactor = 0;
  double speciation = 0;
  double extinction = 0;
  double parentSpeciation = 0;
  double parentExtinction = 0;
};

struct BranchRates {
  Series speciation;
  Series extinction;
  Series shiftProbability;
  Series tipSpeciation;
  Series tipExtinction;
  std::vector<RateShift> shifts;
  std::optional<std::vector<std::vector<double>>> stateProbabilities;
  std::vector<Warning> warnings;
};

/// Reconstructs the rates along the one tree of `observations`, at the given values of `model`.
BranchRates estimateBranchRates(const Model& model, const Observations& observations);

}  // namespace cladence::lineages
