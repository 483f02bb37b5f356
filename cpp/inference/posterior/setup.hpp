#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "inference/posterior/parameter_space.hpp"
#include "numeric/series.hpp"

namespace cladence {

struct PosteriorSetupRequest {
  Data data;
  ModelSpec model;
  ObservationScheme scheme;
  /// By the name of a parameter, or the label of a list's entry.
  std::map<std::string, Prior> priors;
};

/// Sums over all trees that do not depend on the order of children. They tell one data set from another.
struct DataChecksums {
  double treeCount = 0;
  /// Empty where the trees are not dated.
  std::optional<double> ageSum;
  /// Empty where the data are branching times.
  std::optional<double> squaredLengthSum;
};

struct PosteriorSetup {
  /// The model's flags and numbers, with the defaults that it filled in.
  Named<std::variant<bool, double>> settings;
  SamplerLayout layout;
  /// Of all parameters, fixed ones included.
  std::vector<std::string> labels;
  /// True where the trees are a sample of one clade's tree, and so are to be analysed one by one.
  bool isTreeSample = false;
  /// Of each tree.
  Series treeWeights;
  Series tipCounts;
  std::optional<double> origin;
  DataChecksums dataChecksums;
};

/// Validates the model, the data and the priors, and supplies the default priors.
PosteriorSetup setUpPosterior(PosteriorSetupRequest request);

}  // namespace cladence
