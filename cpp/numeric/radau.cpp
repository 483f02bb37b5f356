#include "numeric/radau.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace cladence::radau {

StepControl controlStep(const std::array<double, 2>& leadingTerms, double relativeStep) {
  const double fourth = std::abs(leadingTerms[0]);
  const double stepFromFourth = 0.7 * std::sqrt(std::sqrt(fourth));
  const double factor = relativeStep / std::pow(std::abs(leadingTerms[1]) + 0.24 * fourth * stepFromFourth, 0.2);
  return {factor > 0.25 ? std::min(factor, 3.0) : 0.25, factor > 0.5};
}

std::size_t Trajectory::findPiece(double time) const {
  const auto after = std::ranges::lower_bound(pieces, time, {}, [](const Piece& piece) { return piece.step.start; });
  return std::max<std::ptrdiff_t>(after - pieces.begin() - 1, 0);
}

double Trajectory::addLogTerm(double time, double weight) {
  Piece& piece = pieces[findPiece(time)];
  const double scaled = std::max(piece.evaluateScaled(time), 0.0);
  piece.addSlope(piece.toStepFraction(time), weight / scaled);
  return weight * (piece.logUnit + std::log(scaled));
}

void integrate(System& system, State state, const Stepping& stepping, Trajectory& trajectory) {
  trajectory.pieces.clear();
  Piece piece;
  Step& step = piece.step;
  double width = stepping.firstStep;
  int stepCount = 0;
  for (const double stop : stepping.stops) {
    while (step.start < stop) {
      stepping.solverOptions.requireStepCount(++stepCount);
      const bool isLast = width >= stop - step.start;
      step.width = isLast ? stop - step.start : width;
      State next = piece.start = state;
      const bool isSolved = system.advance(step, next, piece.first);
      piece.coefficients = interpolateStages(state[0], piece.first);
      const StepControl control =
          isSolved ? controlStep(computeLeadingTerms(piece.coefficients, piece.first[2]), stepping.relativeStep)
                   : StepControl();
      width = step.width * control.widthFactor;
      if (!isSolved || (!control.isAccepted && !trajectory.pieces.empty())) continue;
      trajectory.pieces.push_back(piece);
      step.start = isLast ? stop : step.start + step.width;
      state = next;
      const double largest = std::ranges::max(state);
      if (!needsRescaling(largest)) continue;
      for (double& component : state) component /= largest;
      piece.logUnit += std::log(largest);
      step.unit = std::exp(piece.logUnit);
    }
  }
}

State integrateAdjoint(ReversibleSystem& system, const Trajectory& trajectory) {
  State byState{};
  double laterLogUnit = trajectory.pieces.back().logUnit;
  for (const Piece& piece : std::views::reverse(trajectory.pieces)) {
    if (piece.logUnit != laterLogUnit) {
      for (double& component : byState) component *= std::exp(piece.logUnit - laterLogUnit);
      laterLogUnit = piece.logUnit;
    }
    double byStart = 0;
    const Stages byFirst = backpropagateInterpolation(piece.byCoefficients, byStart);
    system.stepBackward(piece, byFirst, byState);
    byState[0] += byStart;
  }
  return byState;
}

}  // namespace cladence::radau
