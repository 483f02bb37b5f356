#include "models/lineages/layout.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "numeric/distributions.hpp"

namespace cladence::lineages {

const std::vector<double>& getClassQuantiles(int classCount) {
  static std::array<std::vector<double>, maxClassCount + 1> quantilesByCount;
  std::vector<double>& quantiles = quantilesByCount[classCount];
  if (!quantiles.empty()) return quantiles;
  quantiles.resize(classCount);
  for (int index = 0; index < classCount / 2; ++index) {
    const double probability = (index + 0.5) / classCount;
    quantiles[index] = computeNormalQuantile(probability);
    quantiles[classCount - 1 - index] = -quantiles[index];
  }
  return quantiles;
}

std::vector<ParameterGroup> Layout::declareParameters() const {
  std::vector<ParameterGroup> groups;
  if (ratesDependOnState) {
    Values speciation;
    for (int state = 0; state < stateCount; ++state) speciation.push_back(1 + state);
    groups = {{.name = "lambda", .description = "Speciation rate in each state", .example = speciation, .isList = true},
              {.name = "mu",
               .description = "Extinction rate in each state",
               .example = Values(stateCount, 0.2),
               .isList = true}};
  } else if (hasClassParameters) {
    groups = {{"lambda", "Median speciation rate of the classes", {1}},
              {"mu", "Median extinction rate of the classes", {0.2}}};
  } else {
    groups = {{"lambda", "Speciation rate", {1}}, {"mu", "Extinction rate", {0.2}}};
  }
  if (stateCount > 1) {
    groups.push_back({.name = "transition",
                      .description = hasEqualTransitions ? "Rate of change from any state to each other state"
                                                         : "Rates of change between states, row by row",
                      .example = Values(transitionCount(), 0.1),
                      .isList = true});
  }
  if (hasClassParameters) {
    groups.push_back({.name = "sigma",
                      .description = "Standard deviation of log rates among classes",
                      .example = {0.7},
                      .timePower = 0});
    groups.push_back({"shiftRate", "Rate at which a lineage draws a new class", {0.05}});
  }
  return groups;
}

StateRates Layout::expandValues(const Values& values) const {
  auto next = values.begin();
  const auto take = [&](int givenCount, int expandedCount) {
    const auto first = next;
    next += givenCount;
    return givenCount == expandedCount ? Values(first, next) : Values(expandedCount, *first);
  };
  StateRates rates{take(rateCount(), stateCount), take(rateCount(), stateCount),
                   take(transitionCount(), stateCount * (stateCount - 1))};
  if (classCount > 1) {
    rates.sigma = next[0];
    rates.shiftRate = next[1];
  }
  return rates;
}

Values Layout::flattenRates(const StateRates& rates) const {
  Values values(rates.speciation.begin(), rates.speciation.begin() + rateCount());
  values.insert(values.end(), rates.extinction.begin(), rates.extinction.begin() + rateCount());
  values.insert(values.end(), rates.transitions.begin(), rates.transitions.begin() + transitionCount());
  if (hasClassParameters) values.insert(values.end(), {rates.sigma, rates.shiftRate});
  return values;
}

std::vector<double> Layout::listMultipliers(double sigma) const {
  std::vector<double> multipliers = getClassQuantiles(classCount);
  for (double& multiplier : multipliers) multiplier = std::exp(sigma * multiplier);
  return multipliers;
}

std::vector<double> Layout::expandByType(std::span<const double> stateRates, double sigma) const {
  const std::vector<double> multipliers = listMultipliers(sigma);
  std::vector<double> rates(typeCount());
  for (int type = 0; type < typeCount(); ++type)
    rates[type] = stateRates[type / classCount] * multipliers[type % classCount];
  return rates;
}

Coefficients Layout::createCoefficients(const StateRates& rates) const {
  Coefficients coefficients = Coefficients::createZero(stateCount, classCount);
  coefficients.mixingRate = rates.shiftRate / classCount;
  const std::vector<double> multipliers = listMultipliers(rates.sigma);
  for (int state = 0, type = 0, transition = 0; state < stateCount; ++state) {
    double exitRate = rates.shiftRate;
    for (int other = 0; other < stateCount; ++other) {
      if (other != state)
        exitRate += coefficients.transitions[state * stateCount + other] = rates.transitions[transition++];
    }
    for (const double multiplier : multipliers) {
      coefficients.speciation[type] = rates.speciation[state] * multiplier;
      coefficients.growth[type++] = (rates.speciation[state] - rates.extinction[state]) * multiplier - exitRate;
    }
  }
  return coefficients;
}

Values Layout::convertGradient(const StateRates& rates, const Coefficients& gradient) const {
  const std::vector<double>& quantiles = getClassQuantiles(classCount);
  const std::vector<double> multipliers = listMultipliers(rates.sigma);
  Values byValue(2 * rateCount() + transitionCount());
  double bySigma = 0;
  double byShiftRate = gradient.mixingRate / classCount;
  for (int state = 0, type = 0, transition = 0; state < stateCount; ++state) {
    const int rateIndex = ratesDependOnState ? state : 0;
    double byExitRate = 0;
    for (int index = 0; index < classCount; ++index, ++type) {
      const double bySpeciation = (gradient.speciation[type] + gradient.growth[type]) * multipliers[index];
      const double byExtinction = -gradient.growth[type] * multipliers[index];
      byValue[rateIndex] += bySpeciation;
      byValue[rateCount() + rateIndex] += byExtinction;
      bySigma += quantiles[index] * (bySpeciation * rates.speciation[state] + byExtinction * rates.extinction[state]);
      byExitRate -= gradient.growth[type];
    }
    byShiftRate += byExitRate;
    for (int other = 0; other < stateCount; ++other) {
      if (other == state) continue;
      byValue[2 * rateCount() + (hasEqualTransitions ? 0 : transition++)] +=
          gradient.transitions[state * stateCount + other] + byExitRate;
    }
  }
  if (hasClassParameters) byValue.insert(byValue.end(), {bySigma, classCount > 1 ? byShiftRate : 0});
  return byValue;
}

}  // namespace cladence::lineages
