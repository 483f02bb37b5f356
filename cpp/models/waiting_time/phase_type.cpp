#include "models/waiting_time/phase_type.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "numeric/constants.hpp"
#include "numeric/propagator.hpp"
#include "numeric/random.hpp"
#include "numeric/small_solve.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

using Vector = std::vector<double>;

/// Marks the phases that can be reached from those with a weight, or with `backward` those that can reach them.
std::vector<bool> findReachablePhases(const Vector& weights, const Matrix& generator, bool backward) {
  std::vector<bool> isMarked;
  for (const double weight : weights) isMarked.push_back(weight > 0);
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    for (std::size_t from = 0; from < isMarked.size(); ++from) {
      for (std::size_t to = 0; to < isMarked.size() && isMarked[from]; ++to) {
        if (!isMarked[to] && (backward ? generator[to][from] : generator[from][to]) > 0)
          isMarked[to] = hasChanged = true;
      }
    }
  }
  return isMarked;
}

/// A weighted sum of the phase probabilities, by time. Phases that cannot contribute are removed, since a slow one
/// would set the scale and make the others underflow.
class Occupancy {
 public:
  Occupancy(const GeneralForm& form, Vector weights, int depth = Propagator::defaultDepth)
      : weights_(std::move(weights)), propagator_(createPropagator(form, weights_, depth)) {}

  Propagator::Row getRow(double time) { return propagator_.at(time); }

  double evaluateLog(double time) { return computeLogSum(getRow(time)); }

  /// Returns the time at which a monotonic occupancy crosses exp(`logTarget`), or infinity if not by `maxTime`.
  double findCrossing(double logTarget, bool isIncreasing, double maxTime) {
    const auto isBefore = [&](const Propagator::Row& row) {
      return isIncreasing ? computeLogSum(row) < logTarget : computeLogSum(row) > logTarget;
    };
    return propagator_.findLastTime(isBefore, maxTime);
  }

 private:
  double computeLogSum(const Propagator::Row& row) const {
    return row.logScale + std::log(std::inner_product(row.values.begin(), row.values.end(), weights_.begin(), 0.0));
  }

  static Propagator createPropagator(GeneralForm form, const Vector& weights, int depth) {
    const auto isReached = findReachablePhases(form.initial, form.generator, false);
    const auto canContribute = findReachablePhases(weights, form.generator, true);
    double minDiagonal = 0;
    for (std::size_t phase = 0; phase < weights.size(); ++phase)
      minDiagonal = std::min(minDiagonal, form.generator[phase][phase]);
    for (std::size_t phase = 0; phase < weights.size(); ++phase) {
      if (isReached[phase] && canContribute[phase]) continue;
      form.initial[phase] = 0;
      for (std::size_t other = 0; other < weights.size(); ++other)
        form.generator[phase][other] = form.generator[other][phase] = 0;
      form.generator[phase][phase] = minDiagonal;
    }
    return {form.initial, form.generator, depth};
  }

  Vector weights_;
  Propagator propagator_;
};

/// Draws an index with probability weight / `total`, or else returns `weights.size()`. Negative weights count as 0.
std::size_t drawPhase(std::span<const double> weights, double total, Random& random) {
  double remaining = random.uniform() * total;
  std::size_t index = 0;
  while (index < weights.size() && (remaining -= std::max(weights[index], 0.0)) >= 0) ++index;
  return index;
}

class PhaseType final : public Clock {
 public:
  PhaseType(GeneralForm form, Vector exits) : form_(std::move(form)), exits_(std::move(exits)) {}

  double logDensity(double time) override {
    if (!density_) density_.emplace(form_, exits_);
    return density_->evaluateLog(time);
  }

  double logSurvival(double time) override { return std::min(getSurvival().evaluateLog(time), 0.0); }

  double logProbability(double time) override { return getAbsorption().evaluateLog(time); }

  double hazard(double time) override {
    const auto row = getSurvival().getRow(time).values;
    return std::inner_product(row.begin(), row.end(), exits_.begin(), 0.0) / std::reduce(row.begin(), row.end());
  }

  double mean() override { return computeMoment(1); }
  double variance() override { return mean() < infinity ? computeMoment(2) - std::pow(mean(), 2) : infinity; }

  double quantile(double probability) override {
    if (probability == 0) return 0;
    double minRate = infinity;
    for (std::size_t phase = 0; phase < size(); ++phase) {
      if (getLeavingRate(phase) > 0) minRate = std::min(minRate, getLeavingRate(phase));
    }
    if (minRate == infinity) return infinity;
    const double maxTime = 1e15 / minRate;
    if (probability < 0.5) return getAbsorption().findCrossing(std::log(probability), true, maxTime);
    // The median exceeds half the mean time in the fastest phase.
    constexpr int depth = 56;
    return Occupancy(form_, Vector(size(), 1), depth).findCrossing(std::log1p(-probability), false, maxTime);
  }

  double draw(Random& random, double age) override {
    if (size() == 1) return random.exponential() / exits_[0];
    const std::span<const double> occupancy = age > 0 ? getSurvival().getRow(age).values : form_.initial;
    std::size_t phase =
        std::min(drawPhase(occupancy, std::reduce(occupancy.begin(), occupancy.end()), random), size() - 1);
    double waitingTime = 0;
    for (int transitionCount = 0; phase < size(); ++transitionCount) {
      if (!canExit_[phase]) return infinity;
      if (transitionCount > 10'000'000)
        fail(code::limit,
             "The waiting time exceeded 10 million transitions between phases. Raise the exit rates of `generator`.");
      waitingTime += random.exponential() / getLeavingRate(phase);
      phase = drawPhase(form_.generator[phase], getLeavingRate(phase), random);
    }
    return waitingTime;
  }

  std::optional<GeneralForm> generalForm() const override { return form_; }

 private:
  std::size_t size() const { return exits_.size(); }
  double getLeavingRate(std::size_t phase) const { return -form_.generator[phase][phase]; }

  Occupancy& getSurvival() {
    if (!survival_) survival_.emplace(form_, Vector(size(), 1));
    return *survival_;
  }

  /// The occupancy of an added absorbing phase, since 1 - survival would lose a small probability to rounding.
  Occupancy& getAbsorption() {
    if (!absorption_) {
      GeneralForm form = form_;
      form.initial.push_back(0);
      for (std::size_t phase = 0; phase < size(); ++phase) form.generator[phase].push_back(exits_[phase]);
      Vector weights = form.generator.emplace_back(size() + 1);
      weights.back() = 1;
      absorption_.emplace(form, weights);
    }
    return *absorption_;
  }

  [[gnu::cold]] double computeMoment(int order) const {
    const auto isReached = findReachablePhases(form_.initial, form_.generator, false);
    Matrix leaving = form_.generator;
    for (std::size_t phase = 0; phase < size(); ++phase) {
      if (isReached[phase] && !canExit_[phase]) return infinity;
      for (double& rate : leaving[phase]) rate = isReached[phase] ? -rate : 0;
      if (!isReached[phase]) leaving[phase][phase] = 1;
    }
    Vector moments(size(), order);
    for (int power = 0; power < order; ++power) solveWithoutPivoting(leaving, moments);
    return std::inner_product(moments.begin(), moments.end(), form_.initial.begin(), 0.0);
  }

  GeneralForm form_;
  Vector exits_;
  std::vector<bool> canExit_ = findReachablePhases(exits_, form_.generator, true);
  std::optional<Occupancy> density_, survival_, absorption_;
};

}  // namespace

std::unique_ptr<Clock> createPhaseTypeClock(const Chain& chain) {
  GeneralForm form{Vector(chain.size()), Matrix(chain.size(), Vector(chain.size()))};
  form.initial[0] = 1;
  Vector exits;
  for (int phase = 0; phase < chain.size(); ++phase) {
    form.generator[phase][phase] = -chain.rates[phase];
    if (phase + 1 < chain.size()) form.generator[phase][phase + 1] = chain.getOnwardRate(phase);
    exits.push_back(chain.getExitRate(phase));
  }
  return std::make_unique<PhaseType>(std::move(form), std::move(exits));
}

std::unique_ptr<Clock> createPhaseTypeClock(GeneralForm form) {
  const std::size_t size = form.initial.size();
  if (std::abs(std::reduce(form.initial.begin(), form.initial.end()) - 1) > 1e-9) {
    fail(code::invalidOption, "initial must add up to 1.");
  }
  if (form.generator.size() != size ||
      std::ranges::any_of(form.generator, [&](const Vector& row) { return row.size() != size; })) {
    fail(code::invalidOption, formatText("generator must have {} rows of {} rates, like initial.", size, size));
  }
  Vector exits;
  for (const Vector& row : form.generator) {
    const double leaving = -row[exits.size()];
    const double exit = -std::reduce(row.begin(), row.end());
    const double tolerance = 1e-14 * leaving;
    if (std::ranges::count_if(row, [](double rate) { return rate < 0; }) > (leaving > 0) || exit < -tolerance) {
      fail(code::invalidOption,
           formatText("generator[{}] must add up to 0 or less, with only its diagonal entry below 0.", exits.size()));
    }
    exits.push_back(exit > tolerance ? exit : 0);
  }
  return std::make_unique<PhaseType>(std::move(form), std::move(exits));
}

}  // namespace cladence
