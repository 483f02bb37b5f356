#include "inference/posterior/modes.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include "inference/search.hpp"
#include "numeric/compression.hpp"
#include "numeric/derivatives.hpp"
#include "numeric/optimizer.hpp"
#include "support/error.hpp"

namespace cladence {
namespace {

constexpr std::size_t maxMaximumCount = 4;
constexpr std::size_t maxOrderCount = 24;
/// In log mass, below the largest mode.
constexpr double maxMassDeficit = 10;
constexpr double compressionTolerance = 0.005;
/// Bounds a variance along a direction that is flat at the mode.
constexpr double minCurvature = 0.2;

/// Returns no maxima for data that a fit refuses. They still have a posterior.
std::vector<Estimate> findLikelihoodMaxima(const PosteriorTarget& target) {
  try {
    FitCache cache(target.observations());
    auto maxima = Search(target.model(), cache).findMaxima();
    maxima.resize(std::min(maxima.size(), maxMaximumCount));
    return maxima;
  } catch (const Error& error) {
    if (error.code != code::tooFewTips && error.code != code::unsuitableTree && error.code != code::limit) throw;
    return {};
  }
}

void refineCompression(PosteriorTarget& target, const Point& point) {
  const double exact = target.evaluateExact(point).logLikelihood;
  while (std::isfinite(exact) && target.compressionLevel() <= finestLevel &&
         !(std::abs(target.evaluate(point).logLikelihood - exact) < compressionTolerance)) {
    target.setCompressionLevel(target.compressionLevel() + 1);
  }
}

/// Maximizes the posterior density of the default chart's coordinates from `startPoint`. The weight of the result is
/// its log mass, up to a constant.
std::optional<MixtureComponent> approximateMode(PosteriorTarget& target, const Point& startPoint) {
  constexpr double searchRadius = 100;
  ParameterSpace& space = target.space();
  const Chart chart = space.getDefaultChart();
  Coordinates coordinates;
  space.computeCoordinates(startPoint, coordinates);
  Point start;
  for (const int coordinate : chart) start.push_back(coordinates.values[coordinate]);
  Objective objective{.lower = start, .upper = start};
  objective.value = [&](Point point) {
    space.invertCoordinates(chart, point);
    const auto [logPrior, logLikelihood] = target.evaluate(point);
    if (logPrior == -infinity) return logPrior;
    space.computeCoordinates(point, coordinates);
    return logPrior + logLikelihood - computeLogJacobian(chart, coordinates.logSlopes);
  };
  for (double& bound : objective.lower) bound -= searchRadius;
  for (double& bound : objective.upper) bound += searchRadius;
  const Maximum mode = maximize(objective, start, Precision::rough);
  if (!std::isfinite(mode.value)) return {};

  const std::size_t dimension = start.size();
  const Curvature curvature = computeCurvature(objective, mode.point, mode.value, std::vector<bool>(dimension));
  std::vector<double> covariance(dimension * dimension);
  for (std::size_t direction = 0; direction < dimension; ++direction) {
    const Point& vector = curvature.eigenvectors[direction];
    const double variance = 1 / std::fmax(curvature.eigenvalues[direction], minCurvature);
    for (std::size_t entry = 0; entry < covariance.size(); ++entry) {
      covariance[entry] += variance * vector[entry / dimension] * vector[entry % dimension];
    }
  }
  const auto cholesky = computeCholesky(covariance, dimension);
  if (!cholesky) return {};
  MixtureComponent component{.chart = chart, .mean = mode.point, .cholesky = *cholesky};
  component.weight = mode.value + component.computeLogDeterminant();
  return component;
}

/// Returns `values` with the entries of the model's first list in each other order that its canonical form undoes.
std::vector<Values> listReorderings(const Model& model, const Values& values) {
  const auto& groups = model.parameters().groups();
  const auto list = std::ranges::find(groups, true, &ParameterGroup::isList);
  if (list == groups.end() || list->example.size() < 2) return {};
  const auto indices = model.parameters().findIndices(list->name);
  std::vector<Values> reorderings;
  auto order = indices;
  for (std::size_t count = 1; count < maxOrderCount && std::ranges::next_permutation(order).found; ++count) {
    Values reordered = values;
    for (std::size_t entry = 0; entry < indices.size(); ++entry) reordered[indices[entry]] = values[order[entry]];
    if (model.canonicalize(reordered) != reordered) reorderings.push_back(std::move(reordered));
  }
  return reorderings;
}

}  // namespace

Series listModeStarts(PosteriorProblem problem) {
  PosteriorTarget target(std::move(problem));
  const ParameterSpace& space = target.space();
  std::vector<Values> starts;
  for (Estimate& maximum : findLikelihoodMaxima(target)) starts.push_back(std::move(maximum.values));
  if (!starts.empty()) starts.append_range(listReorderings(target.model(), starts.front()));
  Series points;
  // A maximum on a bound, or far out in the prior's tail, starts from inside.
  for (const Values& start : starts) points.append_range(space.extractPoint(space.clampToPrior(start, 1e-3)));
  return points;
}

std::vector<MixtureComponent> approximateModes(PointsRequest request) {
  PosteriorTarget target(std::move(request.problem));
  const auto dimension = static_cast<std::ptrdiff_t>(target.space().size());
  std::vector<MixtureComponent> modes;
  for (auto start = request.points.begin(); start != request.points.end(); start += dimension) {
    if (auto mode = approximateMode(target, {start, start + dimension})) modes.push_back(std::move(*mode));
  }
  return modes;
}

PosteriorModes selectModes(ModeSelectionRequest request) {
  PosteriorTarget target(std::move(request.problem));
  double largestLogMass = -infinity;
  for (const MixtureComponent& mode : request.candidates) largestLogMass = std::max(largestLogMass, mode.weight);
  std::vector<MixtureComponent> modes;
  Coordinates coordinates;
  Point workspace(target.space().size());
  double totalWeight = 0;
  for (MixtureComponent& mode : request.candidates) {
    const Point center = computeCenter(mode, target.space());
    target.space().computeCoordinates(center, coordinates);
    const auto isNear = [&](const MixtureComponent& known) {
      return known.computeDistance(coordinates, workspace) < 1;
    };
    if (mode.weight < largestLogMass - maxMassDeficit || std::ranges::any_of(modes, isNear)) continue;
    // The approximate masses are rough, so the weights follow them weakly.
    totalWeight += mode.weight = std::exp((mode.weight - largestLogMass) / 4);
    modes.push_back(std::move(mode));
    refineCompression(target, center);
  }
  for (MixtureComponent& mode : modes) mode.weight /= totalWeight;
  return {std::move(modes), target.compressionLevel()};
}

}  // namespace cladence
