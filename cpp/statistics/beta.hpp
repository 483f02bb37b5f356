#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "support/error.hpp"
#include "tree/tree.hpp"

namespace cladence {

struct BetaRequest {
  std::vector<Tree> trees;
  double level = 0.95;
  bool independent = false;
  bool curve = false;
};

struct BetaCurve {
  std::vector<double> beta;
  std::vector<double> logLikelihood;
};

struct BetaEstimate {
  double beta = 0;
  std::array<double, 2> interval{};
  std::optional<double> standardError;
  double logLikelihood = 0;
  int splits = 0;
  int polytomies = 0;
  std::vector<Warning> warnings;
  std::optional<BetaCurve> curve;
};

/// Raises the error that `estimateBeta` would raise for this tree alone.
void requireBetaTree(const Tree& tree);

/// Aldous' beta by maximum likelihood, from -2 to 10, with its profile interval.
BetaEstimate estimateBeta(const BetaRequest& request);

/// The estimate alone, with no checks. Empty where no split has four tips.
std::optional<double> estimatePooledBeta(std::span<const Tree> trees);

}  // namespace cladence
