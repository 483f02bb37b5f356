#include "models/lineages/branch_rates.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "models/lineages/reconstruction.hpp"
#include "numeric/sorting.hpp"
#include "support/text.hpp"

namespace cladence::lineages {
namespace {

constexpr double minNearbyProbability = 0.6;
constexpr double minBayesFactor = 20;

/// Returns `node`, its parent and its children: the branches among which a shift's position is often uncertain.
std::vector<int> listNearbyNodes(const Tree& tree, const std::vector<int>& cladeEnds, int node) {
  std::vector<int> nodes{node, tree.parents[node]};
  for (int child = node + 1; child < cladeEnds[node]; child = cladeEnds[child]) nodes.push_back(child);
  return nodes;
}

/// Selects shifts of one direction greedily, from the most probable branch down. A selected shift uses up the
/// evidence of its nearby branches, so that it is reported once.
std::vector<RateShift> selectShifts(const Tree& tree, const std::vector<int>& cladeEnds,
                                    std::vector<ShiftEvidence> evidence) {
  std::vector<int> candidates;
  // A shift on a stem has no sister clade to show it.
  for (int node = findCrown(tree) + 1; node < tree.size(); ++node) {
    if (evidence[node].probability >= minNearbyProbability / 4) candidates.push_back(node);
  }
  sortByKey(candidates, [&](int node) { return -evidence[node].probability; });
  std::vector<RateShift> shifts;
  for (const int node : candidates) {
    const auto [probability, prior] = evidence[node];
    const double bayesFactor = probability / std::max(1 - probability, 1e-12) * (1 - prior) / prior;
    if (!(bayesFactor >= minBayesFactor)) continue;
    const std::vector<int> nearby = listNearbyNodes(tree, cladeEnds, node);
    double nearbyProbability = 0;
    for (const int other : nearby) nearbyProbability += evidence[other].probability;
    if (nearbyProbability < minNearbyProbability) continue;
    for (const int other : nearby) evidence[other].probability = 0;
    shifts.push_back({.node = node, .bayesFactor = bayesFactor});
  }
  return shifts;
}

std::vector<RateShift> listSupportedShifts(const Tree& tree, const Reconstruction& reconstruction) {
  const std::vector<int> cladeEnds = findCladeEnds(tree);
  const std::vector<int> tipCounts = countTipsByNode(tree);
  std::vector<RateShift> shifts;
  for (const bool isIncrease : {true, false}) {
    for (RateShift& shift :
         selectShifts(tree, cladeEnds, isIncrease ? reconstruction.increases : reconstruction.decreases)) {
      const int node = shift.node;
      const int parent = tree.parents[node];
      shift.tipCount = tipCounts[node];
      shift.tips = {std::string(tree.labels[findFirstTip(tree, node)])};
      if (shift.tipCount > 1) shift.tips.emplace_back(tree.labels[cladeEnds[node] - 1]);
      shift.direction = isIncrease ? "increase" : "decrease";
      shift.probability = reconstruction.shiftProbability[node];
      shift.speciation = reconstruction.nodeSpeciation[node];
      shift.extinction = reconstruction.nodeExtinction[node];
      shift.parentSpeciation = reconstruction.nodeSpeciation[parent];
      shift.parentExtinction = reconstruction.nodeExtinction[parent];
      shifts.push_back(std::move(shift));
    }
  }
  sortByKey(shifts, [](const RateShift& shift) { return -shift.bayesFactor; });
  return shifts;
}

}  // namespace

BranchRates estimateBranchRates(const Model& model, const Observations& observations) {
  if (model.declaration().family != "lineage") {
    failOption("model", {},
               formatText("is '{}', which gives every lineage the same rates. Use lineage-shifts, trait-dependent or "
                          "trait-independent.",
                          model.spec().model));
  }
  const Tree& tree = observations.trees().front();
  Reconstruction reconstruction = reconstructTypes(static_cast<const LineageModel&>(model), observations);
  BranchRates rates{.shifts = listSupportedShifts(tree, reconstruction),
                    .warnings = model.getWarnings(model.getGivenValues(), observations)};
  for (const int tip : listTips(tree)) {
    rates.tipSpeciation.push_back(reconstruction.nodeSpeciation[tip]);
    rates.tipExtinction.push_back(reconstruction.nodeExtinction[tip]);
  }
  rates.speciation = std::move(reconstruction.speciation);
  rates.extinction = std::move(reconstruction.extinction);
  rates.shiftProbability = std::move(reconstruction.shiftProbability);
  if (!reconstruction.stateProbabilities.empty())
    rates.stateProbabilities = std::move(reconstruction.stateProbabilities);
  return rates;
}

}  // namespace cladence::lineages
