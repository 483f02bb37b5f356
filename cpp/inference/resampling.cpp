#include "inference/resampling.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "numeric/random.hpp"
#include "numeric/samples.hpp"
#include "support/heartbeat.hpp"

namespace cladence {
namespace {

constexpr double maxPlausibleSizeRatio = 10;

/// Sums the lengths from the origin down the first daughters, which come first in pre-order.
double measureStemAge(const Tree& tree) {
  double age = tree.lengths[0];
  for (int node = 0; !tree.isTip(node);) age += tree.lengths[++node];
  return age;
}

}  // namespace

std::vector<double> listSpeciesCounts(const ObservationScheme& scheme, const std::vector<double>& tipCounts) {
  std::vector<double> species = tipCounts;
  for (std::size_t tree = 0; const Sampling& sampling : scheme.resolveSampling(tipCounts)) {
    species[tree] = sampling.totalSpecies.value_or(species[tree]);
    ++tree;
  }
  return species;
}

ResamplingDesign createDesign(const Observations& observations, std::string conditionOn) {
  ResamplingDesign design{std::move(conditionOn), observations.tipCounts()};
  if (observations.isDated() || design.conditionOn != "tips") {
    for (const DatedTree& tree : observations.getDatedTrees("Conditioning on age"))
      design.origins.push_back(tree.origin);
  }
  for (const auto& states : observations.tipStates()) {
    design.unknownStateShare +=
        static_cast<double>(std::ranges::count(states, unknownState)) / observations.countTips();
  }
  return design;
}

// The number of species for the age is part of what an estimate rests on, so one of the two must be free to vary.
ResamplingDesign chooseRefitDesign(const Model& model, const Observations& observations, bool keepsAge) {
  if (observations.condition() == Condition::taxa) return createDesign(observations, "both");
  if (!model.ratesChangeWithTime() && !(keepsAge && observations.isDated())) return createDesign(observations, "tips");

  // A model that fits badly may expect millions of species by this age. Such trees say nothing of the observed one.
  ResamplingDesign design = createDesign(observations, "age");
  Resampler resampler(model, model.getGivenValues(), observations.scheme(), design);
  Random random(0, 0);
  std::vector<double> species(model.canFixTipsAndAge() ? 200 : 20);
  for (double& count : species) count = resampler.drawSpecies(random, 100 * maxPlausibleSizeRatio);
  const double ratio = computeMean(species) / computeMean(listSpeciesCounts(observations.scheme(), design.tipCounts));
  if (ratio < maxPlausibleSizeRatio && ratio > 1 / maxPlausibleSizeRatio) return design;
  if (model.canFixTipsAndAge()) {
    design.conditionOn = "both";
  } else if (!model.ratesChangeWithTime()) {
    design.conditionOn = "tips";
  }
  return design;
}

Resampler::Resampler(const Model& model, Values values, const ObservationScheme& scheme, const ResamplingDesign& design)
    : model_(model), values_(std::move(values)), scheme_(scheme), unknownStateShare_(design.unknownStateShare) {
  const auto samplings = scheme.resolveSampling(design.tipCounts);
  // A simulator can cost more than many trees, so clades of one design share theirs.
  std::map<std::array<double, 5>, std::shared_ptr<Simulator>> simulators;
  std::vector<double> fractions;
  for (std::size_t tree = 0; tree < samplings.size(); ++tree) {
    const Sampling& sampling = samplings[tree];
    SimulationDesign clade{.fromStem = scheme.stemAge.has_value(),
                           .sampling = sampling,
                           .stateFractions = scheme.stateFractions,
                           .condition = scheme.getCondition(),
                           .isReplicate = true};
    if (design.conditionOn != "age") clade.tips = design.tipCounts[tree];
    if (design.conditionOn != "tips") clade.age = design.origins[tree];
    auto& simulator = simulators[{clade.tips.value_or(0), clade.age.value_or(0), sampling.totalSpecies.value_or(0),
                                  sampling.fraction, sampling.cutoffAge}];
    if (!simulator) simulator = model.createSimulator(values_, clade);
    clades_.push_back(
        {clade, design.tipCounts[tree], sampling.totalSpecies.value_or(design.tipCounts[tree]), simulator});
    fractions.push_back(sampling.fraction);
  }
  // A replicate keeps the observed fractions, whatever its own number of tips.
  if (samplings.front().scheme == SamplingScheme::uniform) scheme_.sampling = {"uniform", fractions};
  scheme_.traits.reset();
}

Observations Resampler::draw(Random& random) {
  Data data{.independent = true};
  std::vector<std::vector<int>> tipStates;
  std::vector<double> stemAges;
  std::vector<double> totals;
  for (auto [design, observedTips, observedSpecies, simulator] : clades_) {
    auto& totalSpecies = design.sampling.totalSpecies;
    if (totalSpecies && !design.tips) {
      // The clade's size varies, and the same share of it is sampled.
      totalSpecies = simulator->drawSpecies(random, infinity);
      design.tips = std::min(std::max(std::round(*totalSpecies * observedTips / observedSpecies), 3.0), *totalSpecies);
      simulator = model_.createSimulator(values_, design);
    }
    sendHeartbeat();
    Tree& tree = data.trees.emplace_back(simulator->drawTree(random));
    tree.simulated = true;
    if (design.fromStem) stemAges.push_back(measureStemAge(tree));
    if (totalSpecies) totals.push_back(*totalSpecies);
    auto states = simulator->getTipStates();
    for (int& state : states) state = random.uniform() < unknownStateShare_ ? unknownState : state;
    if (!states.empty()) tipStates.push_back(std::move(states));
  }
  ObservationScheme scheme = scheme_;
  if (!stemAges.empty()) scheme.stemAge = std::move(stemAges);
  if (!totals.empty()) scheme.sampling.totalSpecies = std::move(totals);
  return {std::move(data), std::move(scheme), std::move(tipStates)};
}

double Resampler::drawSpecies(Random& random, double maxRatio) {
  double total = 0;
  for (const Clade& clade : clades_) total += clade.simulator->drawSpecies(random, maxRatio * clade.observedSpecies);
  return total / static_cast<double>(clades_.size());
}

}  // namespace cladence
