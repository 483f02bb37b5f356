#pragma once

#include <vector>

#include "inference/curves/curve_grid.hpp"
#include "models/observations.hpp"

namespace cladence {

struct PulledSpeciationRequest {
  Data data;
  ObservationScheme scheme;
  CurveGrid grid;
  double level = 0;
};

/// js/functions/curves/pulled.ts documents the fields.
struct PulledSpeciation {
  std::vector<double> ages;
  std::vector<double> rates;
  std::vector<double> lower;
  std::vector<double> upper;
  double level = 0;
};

PulledSpeciation estimatePulledSpeciation(PulledSpeciationRequest request);

}  // namespace cladence
