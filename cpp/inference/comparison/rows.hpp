#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inference/fit.hpp"

namespace cladence {

struct Failure {
  std::string code;
  std::string message;
};

struct DefaultRowsRequest {
  Data data;
  ObservationScheme scheme;
  /// Each model with the comparison's settings that it takes.
  std::vector<ModelSpec> models;
};

/// The rows that one model adds to the default table, or why it adds none.
struct DefaultRows {
  std::vector<ModelSpec> specs;
  std::optional<Failure> failure;
};

std::vector<DefaultRows> listDefaultRows(DefaultRowsRequest request);

struct ResolutionRequest {
  Data data;
  ObservationScheme scheme;
};

/// The resolution 'auto'.
double findResolution(ResolutionRequest request);

struct RowRequest {
  Data data;
  ObservationScheme scheme;
  ModelSpec model;
  double resolution = 0;
};

/// A fit, or why the model cannot take the data.
struct RowResult {
  std::optional<Fit> fit;
  /// Equal for models that have the same likelihood on these data.
  std::string identity;
  std::string hypothesis;
  /// The part of the lead over constant rates that rests on detail below the resolution, in log units.
  double unresolvedSupport = 0;
  std::optional<Failure> failure;
};

/// Still fails on an invalid setting or fixed value.
RowResult fitRow(RowRequest request);

}  // namespace cladence
