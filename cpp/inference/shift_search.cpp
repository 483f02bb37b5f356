#include "inference/shift_search.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <optional>
#include <ranges>
#include <span>
#include <utility>

#include "models/registry.hpp"
#include "numeric/optimizer.hpp"
#include "numeric/sorting.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

/// A smaller increase in the log-likelihood does not move a shift.
constexpr double minGain = 1e-3;
constexpr int maxRounds = 4;
/// A pulse takes two shifts, of which the first may not pay for itself.
constexpr std::size_t maxUnsupportedShifts = 2;

/// Fits the model's own likelihood, whatever the sampling and the fixed values.
class ModelFitter final : public EpochFitter {
 public:
  ModelFitter(const ShiftModel& model, FitCache& cache) : model_(model), cache_(cache) {}

  ShiftFit fitRates(ShiftFit start) override {
    auto& [model, search] = searchesByCount_[start.ages.size()];
    if (!model) {
      model = createModel(model_.createSpec(start));
      search = std::make_unique<Search>(*model, cache_);
    }
    OptionalValues held = search->getHeldValues();
    std::ranges::copy(start.ages, held.end() - std::ssize(start.ages));
    const SearchSpace space = search->createSpace(held);
    const Maximum maximum =
        maximize(space.createObjective(search->likelihood()), space.toPoint(joinValues(start)), Precision::rough);
    ShiftFit fit = splitValues(*model, space.toValues(maximum.point));
    fit.logLikelihood = maximum.value;
    return fit;
  }

 private:
  const ShiftModel& model_;
  FitCache& cache_;
  std::map<std::size_t, std::pair<std::unique_ptr<Model>, std::unique_ptr<Search>>> searchesByCount_;
};

/// Divides `epoch` at `age` into two with the same rates.
ShiftFit splitEpoch(ShiftFit fit, std::size_t epoch, double age) {
  const auto epochCount = std::ssize(fit.ages) + 1;
  for (auto first = std::ssize(fit.rates) - epochCount; first >= 0; first -= epochCount) {
    const auto entry = fit.rates.begin() + first + static_cast<int>(epoch);
    fit.rates.insert(entry, auto(*entry));
  }
  fit.ages.insert(fit.ages.begin() + static_cast<int>(epoch), age);
  return fit;
}

/// Removes shift `index`, keeping the rates on its younger side.
ShiftFit mergeEpochs(ShiftFit fit, int index) {
  const auto epochCount = std::ssize(fit.ages) + 1;
  for (auto first = std::ssize(fit.rates) - epochCount; first >= 0; first -= epochCount) {
    fit.rates.erase(fit.rates.begin() + first + index + 1);
  }
  fit.ages.erase(fit.ages.begin() + index);
  return fit;
}

/// Replaces `best` by the best of `fits`, where that is higher by more than `margin`. Returns whether it did.
bool keepBest(ShiftFit& best, std::span<const ShiftFit> fits, double margin = 0) {
  const auto highest = std::ranges::max_element(fits, {}, &ShiftFit::logLikelihood);
  if (highest == fits.end() || !(highest->logLikelihood > best.logLikelihood + margin)) return false;
  best = *highest;
  return true;
}

std::size_t countAges(const Model& model) {
  return std::ranges::find(model.parameters().groups(), true, &ParameterGroup::isDiscontinuous)->example.size();
}

}  // namespace

Values joinValues(const ShiftFit& fit) {
  Values values = fit.rates;
  values.append_range(fit.ages);
  return values;
}

ShiftFit splitValues(const Model& model, const Values& values) {
  const auto firstAge = values.end() - static_cast<int>(countAges(model));
  return {{firstAge, values.end()}, {values.begin(), firstAge}};
}

ShiftSearch::ShiftSearch(const Model& model, FitCache& cache)
    : model_(model),
      shiftModel_(dynamic_cast<const ShiftModel&>(model)),
      cache_(cache),
      scanner_(cache.observations().getDatedTrees(model.spec().model)),
      modelFitter_(std::make_unique<ModelFitter>(shiftModel_, cache)),
      fastFitter_(shiftModel_.createFastFitter(cache.observations())) {
  if (model.spec().fixed.empty()) return;
  const OptionalValues fixed = model.getFixedValues();
  const auto firstAge = fixed.end() - static_cast<int>(countAges(model));
  fixedAges_.assign(firstAge, fixed.end());
  if (std::any_of(fixed.begin(), firstAge, [](const auto& value) { return value.has_value(); })) fastFitter_.reset();
}

ShiftFit ShiftSearch::findBestFit() { return model_.spec().fixed.empty() ? fitSelectedCount() : fitFixedCount(); }

std::vector<ShiftFit> ShiftSearch::profileAge(const ShiftFit& fit, std::size_t index, double drop) {
  return scanner_.scan(*modelFitter_, fit, index, drop);
}

ShiftFit ShiftSearch::fitConstantRates() {
  const auto model = createModel(shiftModel_.createSpec({.rates = Values(model_.parameters().groups().size() - 1, 1)}));
  const Estimate best = Search(*model, cache_).findMaxima().front();
  return {.rates = best.values, .logLikelihood = best.logLikelihood};
}

ShiftFit ShiftSearch::fitSelectedCount() {
  const auto computeScore = [&](const ShiftFit& fit) {
    return 2 * fit.logLikelihood - getThreshold() * static_cast<double>(fit.ages.size());
  };
  const ShiftFit constant = fitConstantRates();
  std::vector<ShiftFit> fits{getScreeningFitter().fitRates(constant)};
  const auto findBestCount = [&] { return std::ranges::max_element(fits, {}, computeScore)->ages.size(); };
  while (std::ssize(fits) <= shiftModel_.getMaxShifts() && fits.size() <= findBestCount() + maxUnsupportedShifts) {
    const ShiftFit larger = addShift(fits.back());
    if (larger.logLikelihood == -infinity) break;
    // An early shift may have been a compromise between two later ones.
    if (larger.ages.size() > 2) keepBest(fits.back(), std::array{removeShift(larger)}, minGain);
    fits.push_back(larger);
  }

  const double highestScore = computeScore(fits[findBestCount()]);
  ShiftFit best = constant;
  for (const ShiftFit& fit : fits | std::views::drop(1)) {
    // The fast fitter's likelihood may differ from the model's by about a unit.
    if (computeScore(fit) < highestScore - 4) continue;
    const ShiftFit refined = refineAges(fit);
    if (computeScore(refined) > computeScore(best)) best = refined;
  }
  return best;
}

ShiftFit ShiftSearch::fitFixedCount() {
  ShiftFit fit = fitConstantRates();
  for (const auto& age : fixedAges_) {
    if (age) fit = splitEpoch(fit, fit.ages.size(), *age);
  }
  while (fit.ages.size() < fixedAges_.size()) {
    fit = addShift(fit);
    if (fit.logLikelihood > -infinity) continue;
    fail(code::tooFewTips,
         formatText("The search found no room for the {} shifts that `fixed` implies. Each epoch needs "
                    "{} splits of distinct ages.",
                    fixedAges_.size(), ShiftScanner::minEpochSplits));
  }
  return refineAges(fit);
}

bool ShiftSearch::isFixedAge(double age) const { return std::ranges::contains(fixedAges_, std::optional(age)); }

bool ShiftSearch::canSplitEpoch(const ShiftFit& fit, std::size_t epoch) const {
  if (fixedAges_.empty()) return true;
  // With the new shift, the free ages must still come between the same fixed ones as in `fixedAges_`.
  auto slot = fixedAges_.begin();
  for (const double age : splitEpoch(fit, epoch, 0).ages) {
    if (isFixedAge(age)) {
      slot = std::find(slot, fixedAges_.end(), age);
    } else if (slot == fixedAges_.end() || *slot) {
      return false;
    }
    ++slot;
  }
  return true;
}

ShiftFit ShiftSearch::addShift(const ShiftFit& fit) {
  ShiftFit best;
  std::size_t bestEpoch = 0;
  for (std::size_t epoch = 0; epoch <= fit.ages.size(); ++epoch) {
    if (!canSplitEpoch(fit, epoch)) continue;
    if (keepBest(best, scanner_.scan(getScreeningFitter(), splitEpoch(fit, epoch, 0), epoch))) bestEpoch = epoch;
  }
  return best.ages.empty() ? best : moveShifts(best, bestEpoch);
}

ShiftFit ShiftSearch::removeShift(const ShiftFit& fit) {
  std::vector<ShiftFit> fits;
  fits.reserve(fit.ages.size());
  for (int index = 0; index < std::ssize(fit.ages); ++index) {
    fits.push_back(getScreeningFitter().fitRates(mergeEpochs(fit, index)));
  }
  return std::ranges::max(fits, {}, &ShiftFit::logLikelihood);
}

ShiftFit ShiftSearch::moveShifts(ShiftFit fit, std::size_t newIndex) {
  const std::size_t count = fit.ages.size();
  std::vector<bool> isSettled(count);
  for (std::size_t index = 0; index < count; ++index) isSettled[index] = index + 1 != newIndex && index != newIndex + 1;
  for (int round = 0; round < maxRounds; ++round) {
    for (std::size_t index = 0; index < count; ++index) {
      if (isSettled[index] || isFixedAge(fit.ages[index])) continue;
      isSettled[index] = true;
      const double previousAge = fit.ages[index];
      if (!keepBest(fit, scanner_.scan(getScreeningFitter(), fit, index), minGain) || fit.ages[index] == previousAge)
        continue;
      if (index > 0) isSettled[index - 1] = false;
      if (index + 1 < count) isSettled[index + 1] = false;
    }
  }
  return fit;
}

ShiftFit ShiftSearch::refineAges(ShiftFit fit) {
  constexpr std::size_t maxContenders = 4;
  constexpr double contenderGap = 0.5;
  if (!fastFitter_) return fit;
  ShiftFit best = modelFitter_->fitRates(fit);
  for (std::size_t index = 0; index < fit.ages.size(); ++index) {
    if (isFixedAge(fit.ages[index])) continue;
    fit.ages = best.ages;
    auto contenders = scanner_.scan(*fastFitter_, fit, index);
    sortByKey(contenders, [](const ShiftFit& fit) { return -fit.logLikelihood; });
    for (const ShiftFit& contender : contenders | std::views::take(maxContenders)) {
      if (contender.logLikelihood < contenders.front().logLikelihood - contenderGap) break;
      if (contender.ages != best.ages) keepBest(best, std::array{modelFitter_->fitRates(contender)}, minGain);
    }
  }
  return best;
}

}  // namespace cladence
