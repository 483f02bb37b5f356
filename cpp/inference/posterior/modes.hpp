#pragma once

#include <vector>

#include "inference/posterior/mixture.hpp"
#include "inference/posterior/target.hpp"

// Tempering alone can lose a narrow mode, so the proposal also has a component at each mode that a search finds.
namespace cladence {

/// Returns the model's local maxima as points, end to end. Where a canonical form hides copies of the best, it adds
/// that one with a list's entries in other orders.
Series listModeStarts(PosteriorProblem problem);

/// Maximizes the posterior from each point, and returns the Laplace approximation there, with its log mass as weight.
std::vector<MixtureComponent> approximateModes(PointsRequest request);

struct ModeSelectionRequest {
  PosteriorProblem problem;
  /// From `approximateModes`.
  std::vector<MixtureComponent> candidates;
};

struct PosteriorModes {
  /// The distinct modes that have appreciable mass, with weights that sum to 1.
  std::vector<MixtureComponent> components;
  /// The lowest level at which the approximate likelihood matches the exact one at all of them.
  int compressionLevel = 0;
};

PosteriorModes selectModes(ModeSelectionRequest request);

}  // namespace cladence
