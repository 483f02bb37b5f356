#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "inference/curves/curve_grid.hpp"
#include "models/model.hpp"

namespace cladence {

/// The clade whose curves are drawn.
struct CladeFrame {
  double origin = 0;
  /// The probability that a species is a tip.
  double fraction = 1;
  bool fromStem = false;

  int countFounders() const { return fromStem ? 1 : 2; }
};

/// Indexes `CurveSet`. The rates come first.
namespace curve {
enum Index : unsigned char {
  speciation,
  extinction,
  netDiversification,
  pulledSpeciation,
  expectedDiversity,
  expectedLineages
};
inline constexpr std::size_t rateCount = 4;
}  // namespace curve

/// Each curve by age. One that the model gives only by simulation is empty.
using CurveSet = std::array<std::vector<double>, 6>;

/// Whether the model's rates are functions of the age of the clade.
bool hasRateCurves(const Model& model);

/// The model must have rate curves.
CurveSet computeCurves(const Model& model, const Values& values, const CladeFrame& frame,
                       const std::vector<double>& ages);

/// Fills the pulled rate and the expected lineages of `curves` from simulated trees, where they are empty. The seed is
/// fixed. Returns whether it simulated.
bool completeBySimulation(CurveSet& curves, const Model& model, const Values& values, const CladeFrame& frame,
                          const std::vector<double>& ages);

struct ModelPulledRequest {
  ModelSpec model;
  CladeFrame frame;
  CurveGrid grid;
};

/// js/functions/curves/pulled.ts documents the fields.
struct ModelPulledSpeciation {
  std::vector<double> ages;
  std::vector<double> rates;
  bool isSimulated = false;
};

ModelPulledSpeciation computePulledSpeciation(const ModelPulledRequest& request);

}  // namespace cladence
