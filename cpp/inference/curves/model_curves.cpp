#include "inference/curves/model_curves.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <utility>

#include "inference/curves/hazard_spline.hpp"
#include "models/dated/dated_model.hpp"
#include "models/diversity/mean_diversity.hpp"
#include "models/registry.hpp"
#include "numeric/random.hpp"
#include "numeric/sorting.hpp"

namespace cladence {
namespace {

// Simulation ends at whichever of these comes first.
constexpr double targetSplitCount = 50'000;
constexpr std::size_t targetTreeCount = 2000;
constexpr double maxSimulatedTips = 1e6;

std::vector<DatedTree> simulateSplitAges(const Model& model, const Values& values, const CladeFrame& frame) {
  SimulationDesign design{.age = frame.origin, .fromStem = frame.fromStem};
  if (frame.fraction < 1) design.sampling = {.scheme = SamplingScheme::uniform, .fraction = frame.fraction};
  const auto simulator = model.createSimulator(values, design);
  Random random(0, 0);
  if (simulator->drawSpecies(random, maxSimulatedTips) >= maxSimulatedTips) {
    fail(code::limit,
         formatText("By the age {}, {} gives trees of over {} tips, too large to simulate its pulled rate.",
                    frame.origin, model.spec().model, maxSimulatedTips));
  }
  std::vector<DatedTree> trees;
  for (double splitCount = 0; splitCount < targetSplitCount && trees.size() < targetTreeCount;) {
    const Tree tree = simulator->drawTree(random);
    DatedTree& dated = trees.emplace_back(frame.origin, frame.countFounders());
    std::vector<double> ages(tree.size(), frame.origin - (frame.fromStem ? tree.lengths[0] : 0));
    for (int node = 0; node < tree.size(); ++node) {
      if (node > 0) ages[node] = ages[tree.parents[node]] - tree.lengths[node];
      if (!tree.isTip(node) && (node > 0 || frame.fromStem)) dated.ages.push_back(std::max(ages[node], 0.0));
    }
    splitCount += static_cast<double>(dated.ages.size());
  }
  return trees;
}

}  // namespace

bool hasRateCurves(const Model& model) {
  return dynamic_cast<const DatedModel*>(&model) != nullptr || model.declaration().family == "diversity";
}

CurveSet computeCurves(const Model& model, const Values& values, const CladeFrame& frame,
                       const std::vector<double>& ages) {
  CurveSet curves;
  const int founders = frame.countFounders();
  if (const auto* dated = dynamic_cast<const DatedModel*>(&model)) {
    const auto distribution = dated->createAgeDistribution(values, frame.origin, {});
    const double logTailAtOrigin = distribution->at(frame.origin).sampled(frame.fraction).logTail();
    for (const double age : ages) {
      const AgeOdds complete = distribution->at(age);
      const AgeOdds sampled = complete.sampled(frame.fraction);
      curves[curve::speciation].push_back(complete.rate);
      curves[curve::extinction].push_back(distribution->getExtinctionRate(age));
      curves[curve::pulledSpeciation].push_back(std::exp(sampled.logDensity() - sampled.logTail()));
      curves[curve::expectedDiversity].push_back(founders * distribution->computeMeanGrowth(age, frame.origin));
      curves[curve::expectedLineages].push_back(founders * std::exp(sampled.logTail() - logTailAtOrigin));
    }
  } else {
    const DiversityRates rates(values);
    MeanDiversity means = computeMeanDiversity(rates, founders, frame.origin, ages);
    curves[curve::speciation] = std::move(means.speciation);
    curves[curve::extinction].assign(ages.size(), rates.mu);
    curves[curve::expectedDiversity] = std::move(means.species);
  }
  std::ranges::transform(curves[curve::speciation], curves[curve::extinction],
                         std::back_inserter(curves[curve::netDiversification]), std::minus());
  return curves;
}

bool completeBySimulation(CurveSet& curves, const Model& model, const Values& values, const CladeFrame& frame,
                          const std::vector<double>& ages) {
  if (curves[curve::pulledSpeciation].size() == ages.size()) return false;
  const std::vector<DatedTree> trees = simulateSplitAges(model, values, frame);
  std::vector<double> splitAges;
  for (const DatedTree& tree : trees) splitAges.append_range(tree.ages);
  sortAscending(splitAges);
  for (const double age : ages) {
    const auto olderCount = static_cast<double>(splitAges.end() - std::ranges::upper_bound(splitAges, age));
    curves[curve::expectedLineages].push_back(frame.countFounders() + olderCount / static_cast<double>(trees.size()));
  }
  if (splitAges.empty()) {
    curves[curve::pulledSpeciation].assign(ages.size(), 0);
    return true;
  }
  for (const LogRate& rate : estimateLogHazard(trees, ages))
    curves[curve::pulledSpeciation].push_back(std::exp(rate.mean));
  return true;
}

ModelPulledSpeciation computePulledSpeciation(const ModelPulledRequest& request) {
  const auto model = createModel(request.model);
  const Values values = model->getGivenValues();
  ModelPulledSpeciation result{request.grid.listAges(request.frame.origin)};
  CurveSet curves = hasRateCurves(*model) ? computeCurves(*model, values, request.frame, result.ages) : CurveSet();
  result.isSimulated = completeBySimulation(curves, *model, values, request.frame, result.ages);
  result.rates = std::move(curves[curve::pulledSpeciation]);
  return result;
}

}  // namespace cladence
