#pragma once

#include <optional>
#include <string>
#include <vector>

#include "molecular/calibrations.hpp"
#include "numeric/random.hpp"
#include "numeric/series.hpp"
#include "support/error.hpp"
#include "tree/tree.hpp"

namespace cladence {

struct DatingRequest {
  Tree tree;
  std::vector<std::string> outgroup;
  std::vector<Calibration> calibrations;
  std::optional<double> sites;
  double seed = 0;
};

/// All that a replicate needs. It is the same however the children of the input tree are ordered.
struct DatingModel {
  /// In canonical order, without text, with positive lengths in substitutions.
  Tree tree;
  /// Maps each node of the dated tree to its node in `tree`.
  Series nodeMap;
  std::vector<AgeBounds> bounds;
  /// Posterior draws of `VarianceComponents`, end to end. Replicates cycle through them.
  Series variances;
  double rootDepth = 0;
};

struct Dating {
  /// The ingroup in the input's child order, without single-child nodes. The next two fields are by its nodes.
  Tree tree;
  Series ages;
  Series rates;
  std::vector<int> calibratedNodes;
  DatingModel model;
  std::vector<Warning> warnings;
};

/// Estimates node ages from lengths in substitutions.
Dating dateTree(DatingRequest request);

struct AgeReplicateRequest {
  DatingModel model;
  /// The dated tree.
  Tree tree;
  Replicates replicates;
};

/// Returns, for one replicate after another, the ages of the internal nodes of the dated tree.
Series drawNodeAges(const AgeReplicateRequest& request);

/// Returns the same replicates as trees.
std::vector<Tree> drawDatedTrees(const AgeReplicateRequest& request);

struct AgeAnnotationRequest {
  Tree tree;
  Series ages;
  Series rates;
  Series lower;
  Series upper;
  double level = 0.95;
};

/// Gives each node a comment in BEAST's syntax with its age, its rate and, if that is finite, its interval.
Tree annotateAges(AgeAnnotationRequest request);

}  // namespace cladence
