#include "statistics/beta.hpp"

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <numbers>

#include "numeric/distributions.hpp"
#include "numeric/roots.hpp"
#include "statistics/beta_likelihood.hpp"
#include "tree/checks.hpp"

namespace cladence {
namespace {

// The search runs on log((beta + 2) / 12). Beta is exactly 10 at position 0, and rounds to -2 at the lowest.
constexpr double minPosition = -100;
// No interval or curve reaches this far below the maximum.
constexpr double maxDrop = 50;

double computeExcess(double position) { return 12 * std::exp(position); }
double computeBeta(double position) { return computeExcess(position) - 2; }

struct Point {
  double position;
  double logLikelihood;
};

/// A grid over the whole range in ascending order, with each local maximum refined: there may be several.
std::vector<Point> searchGrid(const BetaLikelihood& likelihood) {
  const auto evaluatePoint = [&](double position) { return Point{position, likelihood(computeExcess(position))}; };
  // Below this, the slope of the term count * log(excess) exceeds that of all others, which is under 64 a split.
  const double minExcess = std::max(likelihood.nonCaterpillarSplitCount(), 1) / (64.0 * likelihood.splitCount());
  std::vector<Point> points{evaluatePoint(minPosition)};
  const int halvings = std::ilogb(computeExcess(0) / minExcess) + 1;
  const bool isCaterpillar = likelihood.nonCaterpillarSplitCount() == 0;
  for (int step = -halvings; step <= 0; ++step) {
    points.push_back(evaluatePoint(step * std::numbers::ln2));
    // A caterpillar's likelihood is decreasing, and costs a term for every tip.
    if (isCaterpillar && points.back().logLikelihood < points.front().logLikelihood - maxDrop) break;
  }
  if (isCaterpillar) return points;

  for (std::size_t index = 1; index < points.size(); ++index) {
    const Point before = points[index - 1];
    const Point after = points[std::min(index + 1, points.size() - 1)];
    if (points[index].logLikelihood < std::max(before.logLikelihood, after.logLikelihood)) continue;
    const auto [position, loss] = boost::math::tools::brent_find_minima(
        [&](double trial) { return -likelihood(computeExcess(trial)); }, before.position, after.position, 24);
    if (-loss > points[index].logLikelihood) points[index] = {position, -loss};
  }
  return points;
}

Point findMaximum(const std::vector<Point>& points) { return std::ranges::max(points, {}, &Point::logLikelihood); }

/// The lowest and highest positions whose log-likelihood is within `drop` of the maximum.
std::array<double, 2> findSupportedRange(const BetaLikelihood& likelihood, const std::vector<Point>& points,
                                         double drop) {
  const double maximum = findMaximum(points).logLikelihood;
  // The square root of the decrease is nearly linear on each side of the maximum, so few iterations are needed.
  const auto computeResidual = [&](double logLikelihood) {
    return std::sqrt(std::max(maximum - logLikelihood, 0.0)) - std::sqrt(drop);
  };
  const auto findEndpoint = [&](auto begin, auto end) {
    const auto inside =
        std::find_if(begin, end, [&](const Point& point) { return computeResidual(point.logLikelihood) <= 0; });
    if (inside == begin) return inside->position;
    const auto [low, high] = std::minmax(inside->position, std::prev(inside)->position);
    return findRoot([&](double position) { return computeResidual(likelihood(computeExcess(position))); }, low, high,
                    1e-8);
  };
  return {findEndpoint(points.begin(), points.end()), findEndpoint(points.rbegin(), points.rend())};
}

std::optional<double> computeStandardError(const BetaLikelihood& likelihood, const Point& best) {
  const double excess = computeExcess(best.position);
  const double step = 1e-3 * excess;
  const double decrease = 2 * best.logLikelihood - likelihood(excess - step) - likelihood(excess + step);
  if (!(decrease > 0)) return {};
  return step / std::sqrt(decrease);
}

BetaCurve computeCurve(const BetaLikelihood& likelihood, const std::array<double, 2>& range) {
  constexpr int steps = 100;
  BetaCurve curve;
  for (int step = 0; step <= steps; ++step) {
    const double excess =
        std::lerp(computeExcess(range[0]), computeExcess(range[1]), static_cast<double>(step) / steps);
    curve.beta.push_back(excess - 2);
    curve.logLikelihood.push_back(likelihood(excess));
  }
  return curve;
}

/// Checks the trees, and returns their pooled likelihood.
BetaLikelihood createLikelihood(std::span<const Tree> trees) {
  if (trees.size() == 1) requireTips(trees[0], minTipsForBeta, "`estimateBeta`");
  forEachInSet(trees, [](const Tree& tree) { requireRooted(tree, "`estimateBeta`"); });
  BetaLikelihood likelihood(trees);
  if (likelihood.splitCount() == 0) {
    fail(code::tooFewTips, formatText("`estimateBeta` needs a two-way split of at least {} tips, and there is none. "
                                      "Use a larger or better resolved tree.",
                                      minTipsForBeta));
  }
  return likelihood;
}

}  // namespace

void requireBetaTree(const Tree& tree) { createLikelihood({&tree, 1}); }

BetaEstimate estimateBeta(const BetaRequest& request) {
  const BetaLikelihood likelihood = createLikelihood(request.trees);
  if (!request.independent) requireDistinctTaxa(request.trees);
  const auto points = searchGrid(likelihood);
  const Point best = findMaximum(points);
  const double drop = computeLikelihoodDrop(request.level);
  const auto [low, high] = findSupportedRange(likelihood, points, drop);
  BetaEstimate estimate{.beta = computeBeta(best.position),
                        .interval = {computeBeta(low), computeBeta(high)},
                        .logLikelihood = best.logLikelihood,
                        .splits = likelihood.splitCount(),
                        .polytomies = likelihood.polytomyCount()};
  if (best.position == 0 || best.position == minPosition) {
    estimate.warnings.push_back(
        {"on-bound",
         formatText("beta is on its bound of {}: the splits are {}. Report the interval rather than the estimate.",
                    estimate.beta, best.position == 0 ? "very even" : "those of a caterpillar tree")});
  } else {
    estimate.standardError = computeStandardError(likelihood, best);
  }
  if (estimate.polytomies > 0) {
    estimate.warnings.push_back(
        {"skipped-polytomies",
         formatText("Skipped {}{}; beta rests on the two-way splits alone ({}).", estimate.polytomies,
                    estimate.polytomies == 1 ? " polytomy" : " polytomies", estimate.splits)});
  }
  if (const int count = likelihood.sampledAncestorCount(); count > 0) {
    estimate.warnings.push_back(
        {"sampled-ancestors", formatText("Skipped {} tip{} of length 0 as sampled ancestors, which are not splits.",
                                         count, count == 1 ? "" : "s")});
  }
  if (request.curve) estimate.curve = computeCurve(likelihood, findSupportedRange(likelihood, points, drop + 4));
  return estimate;
}

std::optional<double> estimatePooledBeta(std::span<const Tree> trees) {
  const BetaLikelihood likelihood(trees);
  if (likelihood.splitCount() == 0) return {};
  return computeBeta(findMaximum(searchGrid(likelihood)).position);
}

}  // namespace cladence
