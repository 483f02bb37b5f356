#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "models/waiting_time/phase_step.hpp"

namespace cladence {

/// Solves S' = (Q - mu) S + q S[0] (2 - S[0]) in age. S is the probability, by phase, of a sampled descendant.
template <int size>
class SurvivalSolver final : private radau::ReversibleSystem {
 public:
  /// `rates` must outlive the solver.
  explicit SurvivalSolver(const PhaseRates<size>& rates) : rates_(rates) {}

  /// Integrates from `initial` at the present. `addGradient` may follow only with `needsGradient`.
  void solve(const std::array<double, size>& initial, const radau::Stepping& stepping, bool needsGradient) {
    needsGradient_ = needsGradient;
    radau::State state{};
    std::ranges::copy(initial, state.begin());
    radau::integrate(*this, state, stepping, trajectory_);
  }

  /// S[0] by age.
  radau::Trajectory& getTrajectory() { return trajectory_; }

  /// Adds the gradient of all terms that the trajectory has recorded to `gradient`.
  void addGradient(PhaseRatesGradient& gradient) {
    gradient_ = &gradient;
    radau::integrateAdjoint(*this, trajectory_);
  }

 private:
  using Step = PhaseStep<size>;
  using State = std::array<double, size>;

  static constexpr int maxNewtonIterations = 20;

  static State truncateState(const radau::State& state) {
    State truncated;
    std::copy_n(state.begin(), size, truncated.begin());
    return truncated;
  }

  static radau::Stages computeSlopes(radau::Stages values, double unit) {
    for (double& value : values) value = 2 - 2 * unit * value;
    return values;
  }

  static radau::Stages computeForcing(radau::Stages values, double unit) {
    for (double& value : values) value *= 2 - unit * value;
    return values;
  }

  bool advance(const radau::Step& interval, radau::State& state, radau::Stages& values) override {
    const std::size_t index = needsGradient_ ? trajectory_.pieces.size() : 0;
    if (index == steps_.size()) steps_.emplace_back();
    Step& step = steps_[index];
    step.computeMap(rates_, interval.width, 0);
    const State start = truncateState(state);
    values.fill(start[0]);
    for (int iteration = 0; iteration <= maxNewtonIterations; ++iteration) {
      radau::Stages offsets = values;
      for (double& offset : offsets) offset *= interval.unit * offset;
      const double previous = values.back();
      values = step.solveStages(step.factorSystem(computeSlopes(values, interval.unit)), start, &offsets);
      if (iteration > 0 && std::abs(values.back() - previous) <= 1e-8 * values.back()) {
        std::ranges::copy(step.computeEndState(start, values, computeForcing(values, interval.unit)), state.begin());
        return true;
      }
    }
    return false;
  }

  void stepBackward(const radau::Piece& piece, const radau::Stages& byValues, radau::State& byState) override {
    const Step& step = steps_[&piece - trajectory_.pieces.data()];
    const radau::Stages slopes = computeSlopes(piece.first, piece.step.unit);
    State byPhase = truncateState(byState);
    typename Step::template Map<double> byMap{};
    step.backpropagate(step.factorSystem(slopes), slopes, truncateState(piece.start),
                       computeForcing(piece.first, piece.step.unit), byValues, byPhase, byMap);
    step.backpropagateMap(rates_, byMap, *gradient_);
    std::ranges::copy(byPhase, byState.begin());
  }

  const PhaseRates<size>& rates_;
  radau::Trajectory trajectory_;
  /// One for each piece where the gradient is needed. The memory is reused between solutions.
  std::vector<Step> steps_;
  bool needsGradient_ = false;
  PhaseRatesGradient* gradient_ = nullptr;
};

}  // namespace cladence
