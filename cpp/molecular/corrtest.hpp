#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "molecular/corrtest_null.hpp"
#include "molecular/rate_features.hpp"
#include "molecular/rate_variation.hpp"
#include "numeric/series.hpp"
#include "support/error.hpp"
#include "tree/tree.hpp"

namespace cladence {

struct CorrTestRequest {
  Tree tree;
  std::vector<std::string> outgroup;
  std::string sisters;
  double seed = 0;
  std::optional<int> minCladeTips;
  bool fitsNull = false;
};

struct CorrScore {
  double score = 0;
  double logit = 0;
  double pValueBelow = 1;
  RateFeatures features;
};

struct CladeScore {
  int node = 0;
  std::string label;
  int tipCount = 0;
  std::array<std::string, 2> tips;
  std::optional<CorrScore> result;
};

struct CorrTestResult {
  CorrScore result;
  int tipCount = 0;
  RateVariation rateVariation;
  Series rates;  // by node of the given tree
  std::optional<std::vector<CladeScore>> clades;
  std::optional<NullModel> nullModel;
  std::vector<Warning> warnings;
};

/// Throws unless `tree` has enough tips and lengths in substitutions. An unrooted tree passes, since `outgroup` can
/// root it.
void requireCorrTestTree(const Tree& tree);

/// Tao et al.'s (2019) test of whether rates of evolution are autocorrelated among lineages.
CorrTestResult corrTest(CorrTestRequest request);

}  // namespace cladence
