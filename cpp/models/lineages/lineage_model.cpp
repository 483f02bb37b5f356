#include "models/lineages/lineage_model.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "models/lineages/lineage_likelihood.hpp"
#include "models/multitype/simulator.hpp"
#include "models/registry.hpp"
#include "numeric/roots.hpp"
#include "support/text.hpp"

namespace cladence::lineages {
namespace {

/// Reports the tips' trait states in place of their types, and nothing for a model without a trait.
class StateSimulator final : public Simulator {
 public:
  StateSimulator(std::unique_ptr<Simulator> types, const Layout& layout) : types_(std::move(types)), layout_(layout) {}

  Tree drawTree(Random& random) override { return types_->drawTree(random); }
  double drawSpecies(Random& random, double maxSpecies) override { return types_->drawSpecies(random, maxSpecies); }

  std::vector<int> getTipStates() const override {
    if (layout_.stateCount == 1) return {};
    std::vector<int> states = types_->getTipStates();
    for (int& state : states) state /= layout_.classCount;
    return states;
  }

 private:
  std::unique_ptr<Simulator> types_;
  Layout layout_;
};

/// The derivative by `rate` of the pure-birth log-likelihood, conditioned on survival, of trees that are sampled with
/// probabilities `fractions`.
double computeYuleScore(const std::vector<DatedTree>& trees, const std::vector<double>& fractions, double rate) {
  double score = 0;
  for (std::size_t index = 0; index < trees.size(); ++index) {
    const double fraction = fractions[index];
    const auto getSurvival = [&](double age) {
      return fraction == 1 ? 1 : fraction / (fraction + (1 - fraction) * std::exp(-rate * age));
    };
    for (const double age : trees[index].ages) score += 1 / rate + age * (1 - 2 * getSurvival(age));
    score -= trees[index].founders * trees[index].origin * getSurvival(trees[index].origin);
  }
  return score;
}

}  // namespace

LineageModel::LineageModel(const ModelSpec& spec, Layout layout)
    : Model(withClassCount(spec, layout.classCount), layout.declareParameters()), layout_(layout) {
  if (layout.typeCount() <= maxTypeCount) return;
  failOption("classes", layout.classCount,
             formatText("is {}, and with {} states it can be at most {}.", layout.classCount, layout.stateCount,
                        maxTypeCount / layout.stateCount));
}

ForestOptions LineageModel::getForestOptions() const {
  ForestOptions options{spec().model, layout_.stateCount};
  if (const auto& clades = spec().getSetting(cladeSamplingSetting).clades) options.clades = *clades;
  return options;
}

std::unique_ptr<Likelihood> LineageModel::createLikelihood(const Observations& observations) const {
  return std::make_unique<LineageLikelihood>(layout_, createForests(observations, getForestOptions()), observations);
}

std::unique_ptr<Simulator> LineageModel::createSimulator(const Values& values, const SimulationDesign& design) const {
  if (!getForestOptions().clades.empty()) {
    failOption("cladeSampling", {}, "cannot be simulated, because a simulated tree does not have the named clades.");
  }
  const int stateCount = layout_.stateCount;
  const int classCount = layout_.classCount;
  const std::vector<double> fractions =
      resolveStateFractions(design.stateFractions, design.sampling.fraction, stateCount);
  const StateRates rates = layout_.expandValues(values);
  const Coefficients coefficients = layout_.createCoefficients(rates);
  MultiTypeProcess process{.speciation = coefficients.speciation,
                           .extinction = layout_.expandByType(rates.extinction, rates.sigma),
                           .fractions = layout_.expandByType(fractions, 0)};
  for (int type = 0; type < layout_.typeCount(); ++type) {
    auto& row = process.transitions.emplace_back(layout_.typeCount());
    const int state = type / classCount;
    for (int other = 0; other < layout_.typeCount(); ++other) {
      if (other / classCount == state) {
        row[other] = other == type ? 0 : coefficients.mixingRate;
      } else if (other % classCount == type % classCount) {
        row[other] = coefficients.transitions[state * stateCount + other / classCount];
      }
    }
  }
  return std::make_unique<StateSimulator>(createMultiTypeSimulator(process, design), layout_);
}

Derived LineageModel::computeDerived(const Values& values, const std::vector<double>& /*tipCounts*/) const {
  const StateRates rates = layout_.expandValues(values);
  if (!layout_.ratesDependOnState) {
    return {{"netDiversification", rates.speciation[0] - rates.extinction[0]},
            {"extinctionFraction", rates.extinction[0] / rates.speciation[0]}};
  }
  Derived derived;
  for (int state = 0; state < layout_.stateCount; ++state) {
    derived[formatText("netDiversification[{}]", state)] = rates.speciation[state] - rates.extinction[state];
  }
  return derived;
}

DatedScales LineageModel::computeScales(const Observations& observations) const {
  const std::vector<double> shares = computeSampledShares(observations, getForestOptions());
  DatedScales scales = computeDatedScales(observations, spec().model);
  scales.sampledShare = std::ranges::min(shares);
  if (scales.splits == 0) return scales;
  const auto& trees = observations.getDatedTrees(spec().model);
  const auto computeScore = [&](double logRatio) {
    return computeYuleScore(trees, shares, scales.typicalRate * std::exp(logRatio)) * std::exp(logRatio);
  };
  double lower = -1;
  double upper = 0;
  while (computeScore(lower) < 0) upper = lower--;
  while (computeScore(upper) > 0) lower = upper++;
  scales.yuleRate = scales.typicalRate * std::exp(findRoot(computeScore, lower, upper, 1e-12));
  return scales;
}

std::vector<SearchRange> LineageModel::getRanges(const Observations& observations) const {
  const DatedScales scales = computeScales(observations);
  // The median rate of widely spread classes can lie far below the tree's.
  const double offsetFactor = layout_.classCount > 1 ? 0.1 : 1;
  SearchRange extinction = scales.getRateRange();
  SearchRange speciation = layout_.ratesDependOnState ? extinction : scales.getSpeciationRange(spec(), 1);
  speciation.offset *= offsetFactor;
  if (layout_.stateCount > 1) {
    // Tied ages can make the likelihood unbounded in one state's rates, and the solver's work grows with them.
    extinction.upper = 100 * scales.typicalRate / scales.sampledShare + observations.countTips() / scales.origin;
    speciation.upper = (speciation.floor ? 1 : 2) * extinction.upper;
  }
  std::vector<SearchRange> ranges(layout_.rateCount(), speciation);
  ranges.insert(ranges.end(), layout_.rateCount(), extinction);
  // The rate of one change in all the trees.
  const double singleChangeRate = scales.yuleRate / std::max(scales.splits, 1.0);
  ranges.insert(ranges.end(), layout_.transitionCount(),
                {.upper = 100 * scales.typicalRate, .offset = singleChangeRate});
  if (layout_.hasClassParameters) {
    ranges.push_back({.upper = maxSigma, .offset = 2, .isUpperConstraint = true});
    ranges.push_back({.upper = scales.yuleRate, .offset = singleChangeRate, .isUpperConstraint = true});
  }
  return ranges;
}

std::vector<Values> LineageModel::getStarts(const StartContext& context) const {
  std::vector<Values> starts = listOwnStarts(context);
  if (allowsDecline(spec()))
    starts.push_back(context.nested(withDecline(spec().createSibling(spec().model), false)).front());
  return starts;
}

Values LineageModel::canonicalize(Values values) const {
  // The likelihood is even in sigma, so a maximum this near 0 is that of equal classes, where shifts change nothing.
  if (layout_.hasClassParameters && values[values.size() - 2] < 3e-3) std::fill(values.end() - 2, values.end(), 0);
  return values;
}

std::vector<StateRates> LineageModel::getNestedRates(const StartContext& context, const ModelSpec& spec, int maxCount) {
  const Layout layout = static_cast<const LineageModel&>(*createModel(spec)).layout();
  std::vector<StateRates> maxima;
  for (const Values& values : context.nested(spec) | std::views::take(maxCount))
    maxima.push_back(layout.expandValues(values));
  return maxima;
}

}  // namespace cladence::lineages
