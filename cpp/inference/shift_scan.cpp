#include "inference/shift_scan.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <numbers>
#include <numeric>
#include <optional>
#include <utility>

#include "numeric/sorting.hpp"

namespace cladence {
namespace {

// As shares of the origin's age.
constexpr double tieTolerance = 1e-6;
constexpr double candidateOffset = 1e-10;
/// The younger end of an epoch is at most this share of the older one, so that a burst of near ties is no epoch.
constexpr double maxAgeRatio = 0.98;

constexpr int gridCells = 16;
constexpr std::size_t maxScanPoints = 300;
/// A cell is bisected while the profile crosses the level within it with a probability above exp(-this).
constexpr double maxCrossingScore = 4;

using ScanPoints = std::map<int, ShiftFit>;

/// Returns the candidate at the middle of the cell that most probably crosses the level, treating the profile as a
/// Brownian bridge in the logit of the share of splits that are younger.
std::optional<int> selectBisection(const ScanPoints& points, double drop) {
  double highest = -infinity;
  double lowest = infinity;
  for (const auto& [candidate, fit] : points) {
    highest = std::max(highest, fit.logLikelihood);
    if (fit.logLikelihood > -infinity) lowest = std::min(lowest, fit.logLikelihood);
  }
  const double level = highest + 0.01 - drop;
  const double varianceRate = 2 * (highest - lowest) + 4;
  const double start = points.begin()->first - 2 * ShiftScanner::minEpochSplits;
  const double end = points.rbegin()->first + 2 * ShiftScanner::minEpochSplits;

  std::optional<int> selected;
  double lowestScore = maxCrossingScore;
  for (auto left = points.begin(), right = std::next(left); right != points.end(); left = right++) {
    const double leftGap = level - left->second.logLikelihood;
    const double rightGap = level - right->second.logLikelihood;
    if (right->first - left->first < 2 || std::max(leftGap, rightGap) < 0) continue;
    const double logitWidth = (right->first - left->first + 2) * (1 / (left->first - start) + 1 / (end - right->first));
    const double score = 2 * leftGap * rightGap / (varianceRate * logitWidth);
    if (!(score < lowestScore)) continue;
    lowestScore = score;
    selected = std::midpoint(left->first, right->first);
  }
  return selected;
}

}  // namespace

ShiftScanner::ShiftScanner(const std::vector<DatedTree>& trees) {
  std::vector<double> ages;
  for (const DatedTree& tree : trees) {
    origin_ = std::max(origin_, tree.origin);
    ages.append_range(tree.ages);
  }
  sortAscending(ages);
  // Splits are distinct where they span more than the tolerance, so that a dense run is not all one tie.
  for (std::size_t index = 1, firstTied = 0; index < ages.size(); ++index) {
    if (ages[index] - ages[firstTied] < tieTolerance * origin_) continue;
    if (ages[index] - ages[index - 1] < 4 * candidateOffset * origin_) continue;
    // Tied splits stand for ages spread around theirs, so a shift keeps half the gap away from them.
    const double middle = std::midpoint(ages[index - 1], ages[index]);
    const bool isYoungerTied = index - firstTied > 1;
    const bool isOlderTied = index + 1 < ages.size() && ages[index + 1] - ages[index] < tieTolerance * origin_;
    const double offset = candidateOffset * origin_;
    candidates_.push_back(isYoungerTied ? middle - offset : ages[index - 1] + offset);
    candidates_.push_back(isOlderTied ? middle + offset : ages[index] - offset);
    firstTied = index;
  }
}

int ShiftScanner::countYoungerSplits(double age) const {
  if (age <= 0) return 0;
  if (age >= origin_) return static_cast<int>(countSplits());
  const auto index = static_cast<int>(std::ranges::lower_bound(candidates_, age) - candidates_.begin());
  return index / 2 + 1;
}

std::vector<ShiftFit> ShiftScanner::scan(EpochFitter& fitter, const ShiftFit& fit, std::size_t index,
                                         double drop) const {
  const double younger = index > 0 ? fit.ages[index - 1] : 0;
  const double older = index + 1 < fit.ages.size() ? fit.ages[index + 1] : origin_;
  const auto findCandidate = [&](double age) {
    return static_cast<int>(std::ranges::lower_bound(candidates_, age) - candidates_.begin());
  };
  // Candidate c has c / 2 + 1 younger splits.
  const int first =
      std::max(2 * (countYoungerSplits(younger) + minEpochSplits - 1), findCandidate(younger / maxAgeRatio));
  const int last = std::min(2 * (countYoungerSplits(older) - minEpochSplits), findCandidate(older * maxAgeRatio)) - 1;
  if (first > last) return {};

  ScanPoints points;
  const auto evaluate = [&](int candidate, ShiftFit start) {
    if (candidate < first || candidate > last || points.contains(candidate)) return;
    start.ages[index] = candidates_[candidate];
    points.emplace(candidate, fitter.fitRates(std::move(start)));
  };
  evaluate(findCandidate(fit.ages[index]), fit);
  // The grid is densest at the ends, where one split matters most.
  for (int cell = 0; cell <= gridCells; ++cell) {
    const double share = (1 - std::cos(std::numbers::pi * cell / gridCells)) / 2;
    evaluate(first + static_cast<int>(std::round(share * (last - first))), fit);
  }
  while (points.size() < maxScanPoints) {
    const auto candidate = selectBisection(points, drop);
    if (!candidate) break;
    const auto right = points.upper_bound(*candidate);
    evaluate(*candidate, std::ranges::max(std::prev(right)->second, right->second, {}, &ShiftFit::logLikelihood));
  }

  std::vector<ShiftFit> fits;
  for (auto& [candidate, point] : points) fits.push_back(std::move(point));
  return fits;
}

}  // namespace cladence
