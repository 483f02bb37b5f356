#include "models/multitype/tip_conditioner.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "numeric/constants.hpp"

namespace cladence {
namespace {

/// The first stage ends where no lineage expects more than this share of the tips.
constexpr double firstStageShare = 1.0 / 24;
/// The splits that a lineage expects fall by this factor from one stage to the next, until they are below the minimum.
constexpr double stageRatio = 8;
constexpr double minStageSplits = 0.5;
/// A piece holds this share of the variance of the number of tips.
constexpr double pieceShare = 0.03;
/// The last piece holds this many expected splits.
constexpr double lastPieceSplits = 4;
constexpr int pilotCount = 3;
constexpr int maxPieceAttempts = 20'000;

}  // namespace

TipConditioner::TipConditioner(ReconstructedProcess& process, double tips) : process_(process), tips_(tips) {
  const DescendantTable& table = process.table();
  const auto getMaxSplits = [&](std::size_t row) {
    return std::ranges::max(table[row], {}, &Descendants::mean).mean - 1;
  };
  std::size_t row = 0;
  // On a small tree, regrowing all of it is cheap and exact.
  while (tips * firstStageShare > 1 && row + 2 < table.size() && getMaxSplits(row + 1) <= firstStageShare * tips) ++row;
  while (row > 0) {
    stageRows_.push_back(row);
    if (getMaxSplits(row) < minStageSplits) break;
    for (const double limit = getMaxSplits(row) / stageRatio; row > 0 && getMaxSplits(row) > limit;) --row;
  }
  stageRows_.push_back(0);
}

TipConditioner::Moments TipConditioner::Moments::operator+(const Moments& other) const {
  return {count + other.count, mean + other.mean, variance + other.variance};
}

TipConditioner::Moments TipConditioner::Moments::operator-(const Moments& other) const {
  return {count - other.count, mean - other.mean, variance - other.variance};
}

// The saddle-point approximation to a negative binomial number of further splits, or to a Poisson with scaled deviance
// where the variance is too small for one.
double TipConditioner::Moments::computeProbability(double tips) const {
  const double needed = tips - count + 1e-9;
  const double expected = mean - count;
  if (needed < 0) return 0;
  if (expected < 1e-6) return needed < 0.5 ? 1 : 0;
  const double dispersion = std::clamp(variance / expected, 0.05, 1.0);
  const double size = expected * expected / std::max(variance - expected, 1e-6 * expected);
  const double deviance =
      needed * std::log(needed / expected) - (needed + size) * std::log1p((needed - expected) / (expected + size));
  const double tiltedVariance = (dispersion * needed + 1.0 / 6) * (1 + needed / size);
  return std::exp(-deviance / dispersion) / std::sqrt(2 * std::numbers::pi * tiltedVariance);
}

TipConditioner::Moments TipConditioner::sumMoments(std::span<const PartialTree::Lineage> lineages,
                                                   std::size_t row) const {
  const auto descendants = process_.table()[row];
  Moments sum;
  for (const auto& [parent, type] : lineages)
    sum = sum + Moments{1, descendants[type].mean, descendants[type].variance};
  return sum;
}

// The largest probability over the numbers of tips that `piece` can plausibly leave. A bound over all numbers would
// reject nearly every piece of a tree that is a few standard deviations from its expected size.
double TipConditioner::boundProbability(const Moments& piece, const Moments& rest) const {
  const auto getTailScale = [](const Moments& moments) {
    return std::max(moments.variance / (moments.mean - moments.count + 1e-9), 1.0);
  };
  const double reach = 4 * std::sqrt(piece.variance);
  const double restMode = std::max(rest.mean + 0.5 - getTailScale(rest), rest.count);
  const double most = std::max(piece.mean + reach + 4 * getTailScale(piece), piece.count);
  const double fewest = std::min(std::max(piece.mean - reach, piece.count), tips_ - rest.count);
  return rest.computeProbability(tips_ - std::clamp(tips_ - restMode, fewest, most));
}

bool TipConditioner::growStage(std::size_t startRow, std::size_t endRow, PartialTree& tree, Random& random) {
  const auto starts = std::exchange(tree.lineages, {});
  tree.lineages.reserve(static_cast<std::size_t>(tips_));
  const double startAge = process_.table().ages[startRow];
  Moments total = sumMoments(starts, startRow);
  for (std::span remaining(starts); !remaining.empty();) {
    const bool isLast = endRow == 0 && total.mean - total.count < lastPieceSplits;
    Moments piece;
    std::size_t size = 0;
    while (size < remaining.size() && (size == 0 || isLast || piece.variance < pieceShare * total.variance))
      piece = piece + sumMoments(remaining.subspan(size++, 1), startRow);
    const Moments rest = total - piece;
    const double bound = endRow == 0 && size == remaining.size() ? 1 : boundProbability(piece, rest);
    const std::size_t splitCount = tree.splits.size();
    const std::size_t lineageCount = tree.lineages.size();
    for (int attempt = 0;; ++attempt) {
      if (attempt == maxPieceAttempts) return false;
      tree.splits.resize(splitCount);
      tree.lineages.resize(lineageCount);
      double budget = getBudget(endRow) - rest.count;
      const auto growLineage = [&](PartialTree::Lineage lineage) {
        return process_.grow(lineage, startAge, startRow, endRow, budget, tree, random);
      };
      if (!std::ranges::all_of(remaining.first(size), growLineage)) continue;
      total = rest + sumMoments(std::span(tree.lineages).subspan(lineageCount), endRow);
      if (random.uniform() * bound < total.computeProbability(tips_)) break;
    }
    remaining = remaining.subspan(size);
  }
  return true;
}

// Returns the variance over the mean of the accepted lineages. The probability of the tips is at most about that of a
// normal distribution's mode, so a draw whose dispersion is below `maxDispersion` is accepted too rarely.
double TipConditioner::growFirstStage(const GrowFromOrigin& growFromOrigin, double maxDispersion, PartialTree& tree,
                                      Random& random) {
  for (;;) {
    if (!growFromOrigin(getFirstRow(), getBudget(getFirstRow()), random)) continue;
    const Moments first = sumMoments(tree.lineages, getFirstRow());
    const double dispersion = first.variance / first.mean;
    const double variance = std::min(dispersion, maxDispersion) * tips_ + 1.0 / 6;
    if (random.uniform() < first.computeProbability(tips_) * std::sqrt(2 * std::numbers::pi * variance))
      return dispersion;
  }
}

void TipConditioner::drawTree(const GrowFromOrigin& growFromOrigin, PartialTree& tree, Random& random) {
  if (!minDispersion_) {
    double lowest = infinity;
    Random pilotRandom(0, 0);
    for (int pilot = 0; pilot < pilotCount && getFirstRow() > 0; ++pilot)
      lowest = std::min(lowest, growFirstStage(growFromOrigin, infinity, tree, pilotRandom));
    minDispersion_ = lowest / 2;
  }
  for (std::size_t stage = 0; stage < stageRows_.size();) {
    if (stage == 0) growFirstStage(growFromOrigin, *minDispersion_, tree, random);
    stage = stage == 0 || growStage(stageRows_[stage - 1], stageRows_[stage], tree, random) ? stage + 1 : 0;
  }
}

}  // namespace cladence
