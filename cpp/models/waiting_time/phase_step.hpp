#pragma once

#include <array>

#include "models/waiting_time/phase_rates.hpp"
#include "numeric/radau_modes.hpp"
#include "numeric/small_solve.hpp"

// Chains of over 4 phases are rare, and their unrolled loops would add 20 KB to the download. GCC, which builds only
// the tests, rejects a count that depends on a template parameter.
#ifdef __clang__
#define UNROLL_SHORT_CHAIN _Pragma("unroll(size <= 4 ? 8 : 1)")
#else
#define UNROLL_SHORT_CHAIN
#endif

namespace cladence {

/// One Radau step of y' = (Q - mu + shift) y + q f, as a linear map. Where the scalar forcing f depends on y[0] alone,
/// the stages of y[0] solve a system of five equations, and the end state follows from them. `Number` is `double`, or
/// `DoublePair` for two solutions that share the step.
template <int size>
class PhaseStep {
  static constexpr int stages = radau::stages;
  static constexpr int lastStage = stages - 1;

 public:
  template <class Number>
  using State = std::array<Number, size>;
  template <class Number>
  using Stages = radau::ByStage<Number>;
  template <class Number>
  using Factors = Stages<Stages<Number>>;
  /// Rows: the stages of y[0], then y[1] onward at the end. Columns: the start state, then the stages of f.
  template <class Number>
  using Map = std::array<std::array<Number, size + stages>, lastStage + size>;

  /// `shift` must not exceed any leaving rate.
  void computeMap(const PhaseRates<size>& rates, double width, double shift) {
    map_ = {};
    addToMap(radau::realMode, rates, width, shift, realSolution_);
    addToMap(radau::complexModes, rates, width, shift, complexSolution_);
  }

  /// Factors the system for the stages of y[0], where `slopes` are the derivatives of f by y[0].
  template <class Number>
  Factors<Number> factorSystem(const Stages<Number>& slopes) const {
    Factors<Number> factors;
    UNROLL_SHORT_CHAIN
    for (int row = 0; row < stages; ++row) {
      for (int column = 0; column < stages; ++column)
        factors[row][column] = (row == column ? 1.0 : 0.0) - map_[row][size + column] * slopes[column];
    }
    factorWithoutPivoting(factors);
    return factors;
  }

  /// Returns the stages of y[0] for f = slopes y[0] + `offsets`. Null `offsets` are 0.
  template <class Number>
  Stages<Number> solveStages(const Factors<Number>& factors, const State<Number>& start,
                             const Stages<Number>* offsets = nullptr) const {
    Stages<Number> values{};
    UNROLL_SHORT_CHAIN
    for (int row = 0; row < stages; ++row) {
      for (int column = 0; column < size; ++column) values[row] += map_[row][column] * start[column];
      if (!offsets) continue;
      for (int stage = 0; stage < stages; ++stage) values[row] += map_[row][size + stage] * (*offsets)[stage];
    }
    solveFactored(factors, values);
    return values;
  }

  template <class Number>
  State<Number> computeEndState(const State<Number>& start, const Stages<Number>& stageValues,
                                const Stages<Number>& forcing) const {
    State<Number> end{stageValues.back()};
    UNROLL_SHORT_CHAIN
    for (int phase = 1; phase < size; ++phase) {
      const auto& row = map_[lastStage + phase];
      for (int column = phase; column < size; ++column) end[phase] += row[column] * start[column];
      for (int stage = 0; stage < stages; ++stage) end[phase] += row[size + stage] * forcing[stage];
    }
    return end;
  }

  /// The adjoint of the step. Replaces `byState`, the gradient by the end state, with that by `start`, adds to `byMap`,
  /// and returns the gradient by the stages of f.
  template <class Number>
  Stages<Number> backpropagate(const Factors<Number>& factors, const Stages<Number>& slopes, const State<Number>& start,
                               const Stages<Number>& forcing, Stages<Number> byStageValues, State<Number>& byState,
                               Map<Number>& byMap) const {
    State<Number> byStart{};
    Stages<Number> byForcing{};
    const auto backpropagateRow = [&] [[gnu::always_inline]] (int row, Number byRow) {
      for (int column = getPhase(row); column < size; ++column) {
        byStart[column] += map_[row][column] * byRow;
        byMap[row][column] += start[column] * byRow;
      }
      for (int stage = 0; stage < stages; ++stage) {
        byForcing[stage] += map_[row][size + stage] * byRow;
        byMap[row][size + stage] += forcing[stage] * byRow;
      }
    };
    UNROLL_SHORT_CHAIN
    for (int phase = 1; phase < size; ++phase) backpropagateRow(lastStage + phase, byState[phase]);
    byStageValues.back() += byState[0];
    for (int stage = 0; stage < stages; ++stage) byStageValues[stage] += slopes[stage] * byForcing[stage];
    solveFactoredTransposed(factors, byStageValues);
    UNROLL_SHORT_CHAIN
    for (int stage = 0; stage < stages; ++stage) backpropagateRow(stage, byStageValues[stage]);
    byState = byStart;
    return byForcing;
  }

  /// The adjoint of `computeMap`: adds the gradient by `rates` to `gradient`.
  void backpropagateMap(const PhaseRates<size>& rates, const Map<double>& byMap, PhaseRatesGradient& gradient) const {
    backpropagateMode(radau::realMode, realSolution_, rates, byMap, gradient);
    backpropagateMode(radau::complexModes, complexSolution_, rates, byMap, gradient);
  }

 private:
  /// The solutions of a mode's bidiagonal system.
  template <class Number>
  struct ModeSolution {
    /// The reciprocals of its diagonal.
    State<Number> inverses;
    /// For a unit forcing.
    State<Number> forced;
    /// For each unit start state, by columns. Upper triangular.
    State<State<Number>> unforced;
  };

  template <class Number>
  [[gnu::always_inline]] void addToMap(const radau::PackedMode<Number>& mode, const PhaseRates<size>& rates,
                                       double width, double shift, ModeSolution<Number>& solution) {
    const Number pole = mode.eigenvalue * (1 / width);
    auto& [inverses, forced, unforced] = solution;
    Number nextForced{};
    UNROLL_SHORT_CHAIN
    for (int phase = size - 1; phase >= 0; --phase) {
      const Number inverse = inverses[phase] = radau::computeReciprocal(pole + (rates.leaving[phase] - shift));
      forced[phase] = nextForced = (nextForced * rates.onward[phase] + rates.exits[phase]) * inverse;
      unforced[phase][phase] = pole * inverse;
      for (int column = phase + 1; column < size; ++column)
        unforced[phase][column] = inverse * rates.onward[phase] * unforced[phase + 1][column];
    }
    UNROLL_SHORT_CHAIN
    for (int row = 0; row < lastStage + size; ++row) {
      const int phase = getPhase(row);
      const Number out = mode.out[row - phase];
      const Number forcedOut = out * forced[phase];
      for (int column = phase; column < size; ++column)
        map_[row][column] += sumElements(radau::getRealPart(out * unforced[phase][column]));
      for (int stage = 0; stage < stages; ++stage)
        map_[row][size + stage] += sumElements(radau::getRealPart(forcedOut * mode.in[stage]));
    }
  }

  template <class Number>
  [[gnu::always_inline]] static void backpropagateMode(const radau::PackedMode<Number>& mode,
                                                       const ModeSolution<Number>& solution,
                                                       const PhaseRates<size>& rates, const Map<double>& byMap,
                                                       PhaseRatesGradient& gradient) {
    const auto& [inverses, forced, unforced] = solution;
    // The gradients by `forced` and by the columns of `unforced`, during forward substitution over the phases.
    Number byForced{};
    State<Number> byUnforced{};
    UNROLL_SHORT_CHAIN
    for (int row = 0; row < lastStage + size; ++row) {
      const int phase = getPhase(row);
      const Number out = mode.out[row - phase];
      Number byForcedOut = mode.in[0] * byMap[row][size];
      for (int stage = 1; stage < stages; ++stage) byForcedOut += mode.in[stage] * byMap[row][size + stage];
      byForced += out * byForcedOut;
      for (int column = phase; column < size; ++column) byUnforced[column] += out * byMap[row][column];
      if (row < lastStage) continue;
      byForced = byForced * inverses[phase];
      Number byDiagonal = byForced * forced[phase];
      Number byOnward = phase + 1 < size ? byForced * forced[phase + 1] : Number{};
      gradient.byExit[phase] += sumElements(radau::getRealPart(byForced));
      byForced = byForced * rates.onward[phase];
      for (int column = phase; column < size; ++column) {
        const Number byEntry = byUnforced[column] * inverses[phase];
        byDiagonal += byEntry * unforced[phase][column];
        if (column > phase) byOnward += byEntry * unforced[phase + 1][column];
        byUnforced[column] = byEntry * rates.onward[phase];
      }
      gradient.byGenerator.diagonal[phase] += sumElements(radau::getRealPart(byDiagonal));
      gradient.byGenerator.onward[phase] += sumElements(radau::getRealPart(byOnward));
    }
  }

  static constexpr int getPhase(int row) { return row > lastStage ? row - lastStage : 0; }

  Map<double> map_{};
  ModeSolution<double> realSolution_{};
  ModeSolution<radau::ComplexPair> complexSolution_{};
};

}  // namespace cladence
