#include "models/waiting_time/waiting_time_model.hpp"

#include <cmath>

#include "models/waiting_time/clock_process.hpp"
#include "models/waiting_time/phase_type.hpp"
#include "support/text.hpp"

namespace cladence {

std::unique_ptr<Simulator> WaitingTimeModel::createSimulator(const Values& values,
                                                             const SimulationDesign& design) const {
  Clocks clocks{.speciation = createClock(values), .samplingFraction = design.sampling.fraction};
  if (const double mu = getExtinctionRate(values); mu > 0) clocks.extinction = createPhaseTypeClock(Chain{{mu}});
  return createForwardSimulator(createClockProcess(std::move(clocks)), design, 1);
}

Derived WaitingTimeModel::computeDerived(const Values& values, const std::vector<double>& /*tips*/) const {
  const auto clock = createClock(values);
  return {{"meanWaitingTime", clock->mean()}, {"medianWaitingTime", clock->quantile(0.5)}};
}

std::vector<Warning> WaitingTimeModel::getWarnings(const Values& /*values*/, const Observations& observations) const {
  const Branches& branches = getBranches(observations);
  std::vector<Warning> warnings;
  if (!observations.isDated()) {
    warnings.push_back(
        {"not-ultrametric", "The tips are not all at one time, so rates are per unit of branch length."});
  }
  if (branches.instant > 0) {
    warnings.push_back(
        {"zero-lengths", formatText("Splits with no branch above them, in polytomies or at length 0, are taken to have "
                                    "come within {}, the shortest branch. Their number is {}.",
                                    branches.shortest, static_cast<int>(branches.instant))});
  }
  return warnings;
}

BranchLikelihood::BranchLikelihood(const WaitingTimeModel& model, const Observations& observations)
    : model_(model), branches_(observations.getBranches(model.spec().model)) {}

double BranchLikelihood::sumBranches(std::span<const Weighted> pendant, std::span<const Weighted> internal,
                                     const Values& values) const {
  const auto clock = model_.createClock(values);
  double total = 0;
  for (const auto& [length, weight] : pendant) total += weight * clock->logSurvival(length);
  for (const auto& [length, weight] : internal) total += weight * clock->logDensity(length);
  if (branches_.instant == 0) return total;
  return total + branches_.instant * (clock->logProbability(branches_.shortest) - std::log(branches_.shortest));
}

double BranchLikelihood::evaluateExact(const Values& values) {
  return sumBranches(branches_.pendant, branches_.internal, values);
}

void BranchLikelihood::setLevel(int level) {
  pendant_ = compress(branches_.pendant, branches_.longest, level);
  internal_ = compress(branches_.internal, branches_.longest, level);
}

double BranchLikelihood::evaluateApproximate(const Values& values) { return sumBranches(pendant_, internal_, values); }

}  // namespace cladence
