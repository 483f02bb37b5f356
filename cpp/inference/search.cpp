#include "inference/search.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "models/registry.hpp"
#include "numeric/compression.hpp"
#include "numeric/optimizer.hpp"
#include "numeric/random.hpp"
#include "support/heartbeat.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

/// An error of this size in the compressed likelihood moves the maximum log-likelihood by about its square.
constexpr double compressionTolerance = 1e-3;

/// Rough maximizations that end within this reached the same maximum, or indistinguishable ones.
constexpr double roughTie = 5e-4;
constexpr double refinedTie = 1e-7;

/// A rough maximization can stall, so runners-up within this are refined too.
constexpr double contenderGap = 0.1;
constexpr std::size_t maxContenders = 3;

bool isAccurate(double error, double exact) { return error < compressionTolerance + 1e-9 * std::abs(exact); }

/// Best first. Of estimates that tie only the earliest stays, so that rounding never picks between them.
std::vector<Estimate> rankDistinct(std::vector<Estimate> estimates, double tie) {
  std::vector<Estimate> ranked;
  std::erase_if(estimates, [](const Estimate& estimate) { return !std::isfinite(estimate.logLikelihood); });
  while (!estimates.empty()) {
    const double best = std::ranges::max_element(estimates, {}, &Estimate::logLikelihood)->logLikelihood;
    const auto ties = [&](const Estimate& estimate) {
      return estimate.logLikelihood >= best - tie - estimateRoundingError(best);
    };
    ranked.push_back(*std::ranges::find_if(estimates, ties));
    std::erase_if(estimates, ties);
  }
  return ranked;
}

/// Moves each coordinate onto its bound, or a signed one to 0, where that does not lower the log-likelihood.
void settleOnBounds(const SearchSpace& space, const Objective& objective, Maximum& maximum) {
  const double level = maximum.value - 100 * estimateRoundingError(maximum.value);
  for (std::size_t axis = 0; axis < maximum.point.size(); ++axis) {
    Point moved = maximum.point;
    moved[axis] = objective.upper[axis] - moved[axis] < 1 ? objective.upper[axis] : objective.lower[axis];
    if (space.getRange(space.getParameterIndex(axis)).isSigned()) moved[axis] = 0;
    if (moved[axis] == maximum.point[axis]) continue;
    const double value = objective.value(moved);
    if (value >= level && value < level + 1) maximum = {moved, value, maximum.converged};
  }
}

}  // namespace

const std::vector<Values>& FitCache::getMaxima(const ModelSpec& spec) {
  auto& maxima = maximaByKey_[spec.getCacheKey()];
  if (!maxima.empty()) return maxima;
  const auto model = createModel(spec);
  for (Estimate& estimate : Search(*model, *this).findMaxima()) maxima.push_back(std::move(estimate.values));
  return maxima;
}

Search::Search(const Model& model, FitCache& cache)
    : model_(model),
      cache_(cache),
      likelihood_(model.createLikelihood(cache.observations())),
      heldValues_(model.getFixedValues()) {
  const int founders = observations().founders();
  if (observations().countTips() <= founders * static_cast<double>(observations().size())) {
    fail(code::tooFewTips, formatText("A fit needs a split after the origin, and so at least {} tips.", founders + 1));
  }
  for (std::size_t index = 0; index < heldValues_.size(); ++index) {
    if (!heldValues_[index] && model.parameters().getGroup(index).isDiscontinuous)
      heldValues_[index] = model.getGivenValues()[index];
  }
  ranges_ = model.getRanges(observations());
  likelihood_->setLevel(level_);
}

const std::vector<Values>& Search::getDefaultStarts() {
  if (defaultStarts_.empty()) {
    defaultStarts_ = model_.getStarts({observations(), *likelihood_, std::bind_front(&FitCache::getMaxima, &cache_)});
  }
  return defaultStarts_;
}

std::vector<Values> Search::drawRandomStarts(int count) {
  const SearchSpace space = createSpace(heldValues_);
  const Objective box = space.createObjective(*likelihood_);
  std::vector<Values> starts;
  for (int index = 0; index < count; ++index) {
    Random random(0, index);
    Point point = space.toPoint(getDefaultStarts()[random.below(std::ssize(getDefaultStarts()))]);
    const double scattered = random.uniform();
    for (std::size_t axis = 0; axis < point.size(); ++axis) {
      const bool isScattered = random.uniform() < scattered;
      point[axis] = isScattered ? std::lerp(box.lower[axis], box.upper[axis], random.uniform())
                                : point[axis] + 1.5 * random.normal();
    }
    starts.push_back(space.toValues(point));
  }
  return starts;
}

std::vector<Estimate> Search::runMultistart(const std::vector<Values>& starts, const OptionalValues& fixed) {
  if (starts.size() == 1) return {{starts.front(), 0}};
  const SearchSpace space = createSpace(fixed);
  const Objective objective = space.createObjective(*likelihood_);
  std::vector<Estimate> ends;
  for (const Values& start : starts) {
    const Maximum end = maximize(objective, space.toPoint(start), Precision::rough);
    ends.push_back({space.toValues(end.point), end.value});
  }
  auto ranked = rankDistinct(ends, roughTie);
  // The earliest of a tie may lie on a plateau, just below a true maximum.
  const Estimate& highest = *std::ranges::max_element(ends, {}, &Estimate::logLikelihood);
  const auto fallsShort = [&] { return ranked.front().logLikelihood < highest.logLikelihood - 100 * refinedTie; };
  if (!ranked.empty() && fallsShort()) {
    ranked.front() = refineMaximum(ranked.front().values, fixed);
    if (fallsShort()) ranked.front() = highest;
  }
  for (Estimate& estimate : ranked) {
    if (space.size() == fixed.size()) estimate.values = model_.canonicalize(std::move(estimate.values));
  }
  return ranked;
}

Estimate Search::refineMaximum(const Values& start, const OptionalValues& fixed, Precision precision) {
  const SearchSpace space = createSpace(fixed);
  const Objective objective = space.createObjective(*likelihood_);
  if (precision == Precision::rough) {
    const Maximum maximum = maximize(objective, space.toPoint(start), precision);
    const Values found = space.toValues(maximum.point);
    return {space.size() == fixed.size() ? model_.canonicalize(found) : found, maximum.value, maximum.converged};
  }
  Estimate estimate{start};
  // A bound that holds the values in one arrangement may not hold them in the canonical one.
  for (int round = 0; round < 3; ++round) {
    Maximum maximum = maximize(objective, space.toPoint(estimate.values), Precision::full);
    if (std::isfinite(maximum.value)) settleOnBounds(space, objective, maximum);
    const Values found = space.toValues(maximum.point);
    const bool gained = maximum.value > estimate.logLikelihood + refinedTie;
    estimate = {space.size() == fixed.size() ? model_.canonicalize(found) : found, maximum.value, maximum.converged};
    if (estimate.values == found || !gained) break;
  }
  return estimate;
}

std::vector<Estimate> Search::findMaximaFrom(const std::vector<Values>& starts, const OptionalValues& fixed) {
  cache_.startCount += std::ssize(starts);
  std::vector<Estimate> maxima = runMultistart(starts, fixed);
  int multistartLevel = level_;
  for (double lastError = 0;;) {
    const double lowest = maxima.empty() ? 0 : maxima.front().logLikelihood - contenderGap - 2 * lastError;
    std::size_t contenders = 0;
    for (Estimate& estimate : maxima) {
      if (estimate.logLikelihood < lowest || contenders++ == maxContenders) break;
      estimate = refineMaximum(estimate.values, fixed);
    }
    // The rest keep their order behind these, since their log-likelihoods may be of another compression level.
    const auto rest = maxima.begin() + std::min(contenders, maxContenders);
    const auto refined = rankDistinct({maxima.begin(), rest}, refinedTie);
    maxima.insert(maxima.erase(maxima.begin(), rest), refined.begin(), refined.end());

    if (refined.empty() && multistartLevel < level_) {
      // The best maxima of a coarser level are beyond this one's step limit, and the rest may be far below them.
      multistartLevel = level_;
      maxima = runMultistart(starts, fixed);
      continue;
    }

    double error = infinity;
    if (!refined.empty()) {
      const double exact = likelihood_->evaluateExact(maxima.front().values);
      if (std::isfinite(exact)) error = std::abs(exact - maxima.front().logLikelihood);
      if (isAccurate(error, exact) || (level_ == finestLevel && error < infinity)) {
        maxima.front().logLikelihood = exact;
        return maxima;
      }
    }
    if (level_ == finestLevel || (refined.empty() && level_ > 0)) {
      // The best maximum was an artifact of compression, so the next ones take its place.
      if (!refined.empty()) maxima.erase(maxima.begin());
      if (!maxima.empty()) continue;
      fail(code::unsuitableTree,
           formatText("{} gives the data no probability. Check any fixed values, and the unit of time.",
                      model_.spec().model));
    }
    const bool isStuck = lastError > 0 && error > lastError / 2 && error < contenderGap;
    likelihood_->setLevel(level_ = isStuck ? finestLevel : level_ + 1);
    // An error this large may have moved the rough maxima.
    const bool wasMisled = error > contenderGap + 1e-4 * observations().countTips();
    if (wasMisled) {
      multistartLevel = level_;
      maxima = runMultistart(starts, fixed);
    }
    lastError = wasMisled ? 0 : error;
  }
}

double Search::evaluateExact(const Values& values) {
  sendHeartbeat();
  try {
    const double value = likelihood_->evaluateExact(values);
    return std::isfinite(value) ? value : -infinity;
  } catch (const Error& error) {
    if (error.code != code::limit) throw;
    return -infinity;
  }
}

void Search::matchExact(const Values& values) {
  const double exact = evaluateExact(values);
  for (;; setLevel(level_ + 1)) {
    compressionError_ = tryEvaluate(*likelihood_, values) - exact;
    if (level_ == finestLevel || isAccurate(std::abs(compressionError_), exact)) return;
  }
}

double Search::evaluateRepeatedly(const Values& values) {
  if (getRepeatPrecision() == Precision::full) return evaluateExact(values);
  return tryEvaluate(*likelihood_, values) - compressionError_;
}

std::vector<Estimate> Search::findMaxima(int extraStarts) {
  std::vector<Values> starts = getDefaultStarts();
  starts.append_range(drawRandomStarts(extraStarts));
  return findMaximaFrom(starts, heldValues_);
}

}  // namespace cladence
