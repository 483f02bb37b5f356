#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "models/waiting_time/dated_branches.hpp"
#include "models/waiting_time/phase_step.hpp"

namespace cladence {

/// Solves D' = (Q - mu) D + 2 q (1 - S[0]) D[0] from each bottom age of a bundle, and sums its weighted log D[0]. D is
/// the likelihood of a branch, by the phase at its top. All bottom ages share the steps, two to a SIMD register. Each
/// step factors out the asymptotic decay, so the number of steps grows only with the log of rate times length.
template <int size>
class BundleSolver {
 public:
  using State = std::array<double, size>;

  /// `rates` and `survival`, which is S[0], must outlive the solver.
  BundleSolver(const PhaseRates<size>& rates, radau::Trajectory& survival) : rates_(rates), survival_(survival) {}

  /// Returns the sum, with D = `initial` at each bottom age. `addGradient` may follow only with `needsGradient`.
  double solve(const Bundle& bundle, const State& initial, const radau::Stepping& stepping, bool needsGradient) {
    bundle_ = &bundle;
    stepCount_ = 0;
    integrals_ = {};
    std::array<Solution, Bundle::maxPairs> solutions{};
    for (int pair = 0; pair < bundle.pairCount; ++pair) {
      for (int phase = 0; phase < size; ++phase) solutions[pair].state[phase] += initial[phase];
    }
    pieceIndices_ = {};
    std::span<const Bundle::Term> terms = bundle.terms;
    const double end = stepping.stops.back();
    double width = stepping.firstStep;
    double start = 0;
    double total = 0;
    for (int attempt = 1; start < end; ++attempt) {
      stepping.solverOptions.requireStepCount(attempt);
      const std::size_t index = needsGradient ? stepCount_ : 0;
      if (index == steps_.size()) steps_.emplace_back();
      StepRecord& step = steps_[index];
      const bool isLast = width >= end - start;
      step.start = start;
      step.width = isLast ? end - start : width;
      const auto control = radau::controlStep(solveStages(step, solutions), stepping.relativeStep);
      width = step.width * control.widthFactor;
      if (!control.isAccepted && stepCount_ > 0) continue;
      ++stepCount_;
      start = isLast ? end : start + step.width;
      const auto termCount = std::ranges::upper_bound(terms, start, {}, &Bundle::Term::length) - terms.begin();
      for (int pair = 0; pair < bundle.pairCount; ++pair) {
        total += sumTerms(step, pair, terms.first(termCount), needsGradient);
        solutions[pair] = finishStep(step, pair);
      }
      terms = terms.subspan(termCount);
    }
    for (int pair = 0; pair < bundle.pairCount && bundle.resolution > 0; ++pair)
      total += sumElements(weightLogs(bundle.zeroLengthWeights[pair], integrals_[pair] / bundle.resolution));
    return total;
  }

  /// Adds the gradient of the last sum to `gradient` and to the survival trajectory. Returns that by `initial`.
  State addGradient(PhaseRatesGradient& gradient) {
    std::array<PairState, Bundle::maxPairs> byStates{};
    for (std::size_t index = stepCount_; index-- > 0;) {
      StepRecord& step = steps_[index];
      typename Step::template Map<DoublePair> byPairMap{};
      for (int pair = 0; pair < bundle_->pairCount; ++pair) backpropagateStep(step, pair, byStates[pair], byPairMap);
      typename Step::template Map<double> byMap;
      for (std::size_t row = 0; row < byMap.size(); ++row) {
        for (std::size_t column = 0; column < byMap[row].size(); ++column)
          byMap[row][column] = sumElements(byPairMap[row][column]);
      }
      step.map.backpropagateMap(rates_, byMap, gradient);
    }
    State byInitial{};
    for (const PairState& byState : byStates) {
      for (int phase = 0; phase < size; ++phase) byInitial[phase] += sumElements(byState[phase]);
    }
    return byInitial;
  }

 private:
  using Step = PhaseStep<size>;
  using PairState = std::array<DoublePair, size>;
  using PairStages = radau::ByStage<DoublePair>;

  /// D is exp(logUnit) times `state`.
  struct Solution {
    PairState state;
    DoublePair logUnit;
  };

  struct SurvivalPoint {
    radau::Piece* piece;
    double fraction;
  };

  /// One step of two bottom ages.
  struct PairRecord {
    Solution start;
    /// The factor by which the end state was rescaled.
    DoublePair endScale;
    radau::ByStage<std::array<SurvivalPoint, 2>> survivalPoints;
    /// 2 (1 - S[0]).
    PairStages slopes;
    PairStages values;
    radau::ByStage<PairStages> factors;
    radau::ByPower<DoublePair> coefficients;
    radau::ByPower<DoublePair> byCoefficients;
  };

  /// Within the step, D[0] is exp(logUnit - decayRate (length - start)) times the polynomial.
  struct StepRecord {
    double start;
    double width;
    double decayRate;
    Step map;
    std::array<PairRecord, Bundle::maxPairs> pairs;
  };

  /// Returns `weights` times the logs of `values`, and 0 wherever the weight is 0.
  static DoublePair weightLogs(DoublePair weights, DoublePair values) {
    DoublePair products{};
    for (const int lane : {0, 1}) {
      if (weights[lane] != 0) products[lane] = weights[lane] * std::log(values[lane] < 0 ? 0 : values[lane]);
    }
    return products;
  }

  /// The gradient of `weightLogs` by `values`.
  static DoublePair differentiateLogs(DoublePair weights, DoublePair values) {
    return weights == 0 ? DoublePair{} : weights / values;
  }

  static PairStages computeForcing(const PairRecord& record) {
    PairStages forcing;
    for (int stage = 0; stage < radau::stages; ++stage) forcing[stage] = record.slopes[stage] * record.values[stage];
    return forcing;
  }

  /// Returns the integral of each power of the step fraction over the part of `step` below the bundle's resolution.
  radau::ByPower<DoublePair> integratePowers(const StepRecord& step, int pair) const {
    const double fraction = std::min((bundle_->resolution - step.start) / step.width, 1.0);
    const DoublePair logUnit = step.pairs[pair].start.logUnit;
    DoublePair scaledPower = DoublePair{std::exp(logUnit[0]), std::exp(logUnit[1])} * step.width;
    radau::ByPower<DoublePair> integrals;
    for (int power = 0; power <= radau::stages; ++power) integrals[power] = (scaledPower *= fraction) / (power + 1.0);
    return integrals;
  }

  void interpolateSurvival(StepRecord& step, int pair) {
    PairRecord& record = step.pairs[pair];
    const std::span pieces(survival_.pieces);
    radau::ByStage<std::array<double, 2>> survivals;
    for (const int lane : {0, 1}) {
      std::size_t index = pieceIndices_[pair][lane];
      const double startAge = bundle_->bottomAges[pair][lane] + step.start;
      while (index > 0 && pieces[index].step.start > startAge) --index;
      for (int stage = 0; stage < radau::stages; ++stage) {
        const double age = startAge + radau::nodes[stage] * step.width;
        while (index + 1 < pieces.size() && pieces[index + 1].step.start <= age) ++index;
        radau::Piece& piece = pieces[index];
        const double fraction = piece.toStepFraction(age);
        record.survivalPoints[stage][lane] = {&piece, fraction};
        survivals[stage][lane] = piece.step.unit * evaluatePolynomial(piece.coefficients, fraction);
      }
      pieceIndices_[pair][lane] = index;
    }
    for (int stage = 0; stage < radau::stages; ++stage)
      record.slopes[stage] = 2 - 2 * DoublePair{survivals[stage][0], survivals[stage][1]};
  }

  /// Solves `step` from `solutions`, and returns the largest leading terms of any bottom age.
  std::array<double, 2> solveStages(StepRecord& step, const std::array<Solution, Bundle::maxPairs>& solutions) {
    const int pairCount = bundle_->pairCount;
    double meanSlope = 0;
    for (int pair = 0; pair < pairCount; ++pair) {
      interpolateSurvival(step, pair);
      meanSlope += sumElements(step.pairs[pair].slopes[2]) / (2 * pairCount);
    }
    // `integratePowers` needs a plain polynomial.
    const bool isIntegrated = step.start < bundle_->resolution;
    step.decayRate = isIntegrated ? 0 : computeDecayRate(rates_, meanSlope, 1e-3 / step.width);
    step.map.computeMap(rates_, step.width, step.decayRate);
    std::array<DoublePair, 2> largest{};
    for (int pair = 0; pair < pairCount; ++pair) {
      PairRecord& record = step.pairs[pair];
      record.start = solutions[pair];
      record.factors = step.map.factorSystem(record.slopes);
      record.values = step.map.solveStages(record.factors, record.start.state);
      record.coefficients = radau::interpolateStages(record.start.state[0], record.values);
      const auto terms = radau::computeLeadingTerms(record.coefficients, record.values[2]);
      for (const int index : {0, 1})
        largest[index] = selectMaximum(selectMaximum(terms[index], -terms[index]), largest[index]);
    }
    return {std::max({largest[0][0], largest[0][1]}), std::max({largest[1][0], largest[1][1]})};
  }

  /// Returns the sum of the `terms`, which lie within `step`, and sets the gradient by its coefficients.
  static double sumTerms(StepRecord& step, int pair, std::span<const Bundle::Term> terms, bool needsGradient) {
    PairRecord& record = step.pairs[pair];
    radau::ByPower<DoublePair> byCoefficients{};
    DoublePair total{};
    const double inverseWidth = 1 / step.width;
    for (const Bundle::Term& term : terms) {
      const double elapsed = term.length - step.start;
      const double fraction = elapsed * inverseWidth;
      const DoublePair weights = term.weights[pair];
      DoublePair values = record.coefficients.back();
      for (int power = radau::stages - 1; power >= 0; --power) values = values * fraction + record.coefficients[power];
      total += weightLogs(weights, values) + weights * (record.start.logUnit - step.decayRate * elapsed);
      if (!needsGradient) continue;
      DoublePair slope = differentiateLogs(weights, values);
      for (int power = 0; power <= radau::stages; ++power, slope *= fraction) byCoefficients[power] += slope;
    }
    record.byCoefficients = byCoefficients;
    return sumElements(total);
  }

  /// Adds the accepted `step` to `integrals_`, and returns the solution at its end.
  Solution finishStep(StepRecord& step, int pair) {
    PairRecord& record = step.pairs[pair];
    if (step.start < bundle_->resolution) {
      const auto integrals = integratePowers(step, pair);
      for (int power = 0; power <= radau::stages; ++power)
        integrals_[pair] += record.coefficients[power] * integrals[power];
    }
    Solution end{step.map.computeEndState(record.start.state, record.values, computeForcing(record)),
                 record.start.logUnit - step.decayRate * step.width};
    DoublePair largest{};
    for (const DoublePair component : end.state) largest = selectMaximum(largest, component);
    record.endScale = DoublePair{1, 1};
    if (radau::needsRescaling(largest[0]) || radau::needsRescaling(largest[1])) {
      record.endScale = largest > 0 ? 1 / largest : record.endScale;
      for (DoublePair& component : end.state) component *= record.endScale;
      end.logUnit -= weightLogs(DoublePair{1, 1}, record.endScale);
    }
    return end;
  }

  void backpropagateStep(StepRecord& step, int pair, PairState& byState, Step::template Map<DoublePair>& byMap) {
    PairRecord& record = step.pairs[pair];
    if (step.start < bundle_->resolution) {
      const auto integrals = integratePowers(step, pair);
      const DoublePair byIntegral = differentiateLogs(bundle_->zeroLengthWeights[pair], integrals_[pair]);
      for (int power = 0; power <= radau::stages; ++power)
        record.byCoefficients[power] += byIntegral * integrals[power];
    }
    for (DoublePair& component : byState) component *= record.endScale;
    DoublePair byStart{};
    const PairStages byValues = radau::backpropagateInterpolation(record.byCoefficients, byStart);
    const PairStages byForcing = step.map.backpropagate(record.factors, record.slopes, record.start.state,
                                                        computeForcing(record), byValues, byState, byMap);
    byState[0] += byStart;
    for (int stage = 0; stage < radau::stages; ++stage) {
      const DoublePair bySurvival = -2 * record.values[stage] * byForcing[stage];
#pragma GCC unroll 2
      for (int lane = 0; lane < 2; ++lane) {
        const auto [piece, fraction] = record.survivalPoints[stage][lane];
        piece->addSlope(fraction, piece->step.unit * bySurvival[lane]);
      }
    }
  }

  const PhaseRates<size>& rates_;
  radau::Trajectory& survival_;
  const Bundle* bundle_ = nullptr;
  /// The accepted steps where the gradient is needed. The memory is reused between solutions.
  std::vector<StepRecord> steps_;
  std::size_t stepCount_ = 0;
  /// The survival piece that each bottom age used last.
  std::array<std::array<std::size_t, 2>, Bundle::maxPairs> pieceIndices_{};
  /// Of D[0], over lengths up to the bundle's resolution.
  Bundle::ByBottomAge integrals_{};
};

}  // namespace cladence
