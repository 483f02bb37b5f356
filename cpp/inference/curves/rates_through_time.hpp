#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "inference/curves/model_curves.hpp"
#include "inference/fitted_model.hpp"
#include "inference/uncertainty.hpp"
#include "numeric/curve.hpp"

namespace cladence {

/// The band comes from the first of `draws`, `data` and `covariance` that is given.
struct RatesRequest {
  FittedModel fit;
  CladeFrame frame;
  CurveGrid grid;
  double level = 0;
  /// The draws of a posterior, by label.
  std::optional<std::map<std::string, std::vector<double>>> draws;
  std::optional<Data> data;
  std::optional<Covariance> covariance;
};

struct Band {
  std::vector<double> lower;
  std::vector<double> upper;
};

struct RateBands {
  std::optional<Band> speciation;
  std::optional<Band> extinction;
  std::optional<Band> netDiversification;
  std::optional<Band> pulledSpeciation;
};

/// js/functions/curves/rates.ts documents the fields.
struct RatesThroughTime {
  std::vector<double> ages;
  std::vector<double> speciation;
  std::vector<double> extinction;
  std::vector<double> netDiversification;
  std::vector<double> pulledSpeciation;
  std::vector<double> expectedDiversity;
  std::vector<double> expectedLineages;
  RateBands bands;
  std::optional<std::string> bandMethod;
  double level = 0;
  std::optional<Curve> covariate;
  std::vector<Warning> warnings;
};

RatesThroughTime computeRatesThroughTime(RatesRequest request);

}  // namespace cladence
