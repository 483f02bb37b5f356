#include "models/lineages/reconstruction.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <utility>

#include "models/lineages/pruner.hpp"
#include "support/heartbeat.hpp"
#include "support/text.hpp"
#include "tree/ages.hpp"

namespace cladence::lineages {
namespace {

constexpr Accuracy accuracy{.order = 11, .tolerance = 1e-11};

/// The four-point Gauss-Legendre rule on (0, 1).
constexpr std::array gaussNodes{0.06943184420297371, 0.33000947820757187, 0.6699905217924281, 0.9305681557970262};
constexpr std::array gaussWeights{0.17392742256872692, 0.32607257743127305, 0.32607257743127305, 0.17392742256872692};
constexpr int maxPanelCount = 16;

using Vector = std::vector<double>;

/// One branch of the tree, with D at its bottom and the adjoint at its top.
struct Segment {
  int node = 0;
  int regime = 0;
  double bottomAge = 0;
  double topAge = 0;
  Vector bottom;
  Vector top;
};

void normalize(Vector& weights) {
  for (double& weight : weights) weight = std::max(weight, 0.0);
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= sum;
}

class Reconstructor {
 public:
  Reconstructor(const LineageModel& model, const Observations& observations)
      : layout_(model.layout()),
        tree_(observations.trees().front()),
        rates_(layout_.expandValues(model.getGivenValues())),
        coefficients_(layout_.createCoefficients(rates_)),
        extinction_(layout_.expandByType(rates_.extinction, rates_.sigma)),
        multipliers_(layout_.listMultipliers(rates_.sigma)),
        forest_(std::move(createForests(observations, model.getForestOptions()).front())),
        pruner_(createPruner(layout_.typeCount())) {
    Coefficients gradient = Coefficients::createZero(layout_.stateCount, layout_.classCount);
    if (!std::isfinite(pruner_->evaluate(forest_, coefficients_, false, accuracy, &gradient))) {
      fail(code::unsuitableTree,
           formatText("{} gives the data no probability at these `parameters`.", model.spec().model));
    }
    const Series zeros(tree_.size());
    const std::vector<ShiftEvidence> noEvidence(tree_.size());
    result_ = {zeros, zeros, zeros, zeros, zeros, noEvidence, noEvidence};
    if (layout_.stateCount > 1) result_.stateProbabilities.assign(tree_.size(), Vector(layout_.stateCount));
  }

  Reconstruction reconstruct() && {
    const std::vector<double> ages = computeNodeAges(tree_);
    const int crown = findCrown(tree_);
    const std::vector<int> childCounts = countChildrenByNode(tree_);
    for (int index = 0; const Split& split : forest_.splits) {
      sendHeartbeat();
      for (int child = 0; child < split.childCount; ++child) {
        const Link& link = split.children[child];
        if (link.isPartial) continue;
        const auto top = pruner_->getTopAdjoint(index, child);
        const auto bottom = pruner_->getBottomVector(link);
        const Segment whole{link.node,
                            link.regime,
                            ages[link.node],
                            split.age,
                            {bottom.begin(), bottom.end()},
                            {top.begin(), top.end()}};
        // A chain of single-child nodes cuts the link into several branches.
        for (int node = link.node;; node = tree_.parents[node]) {
          const bool isLast = node <= crown || childCounts[tree_.parents[node]] > 1;
          recordSegment(cutSegment(whole, node, ages[node], isLast ? split.age : ages[tree_.parents[node]]));
          if (isLast) break;
        }
      }
      ++index;
    }
    if (forest_.splits[forest_.origins.front()].childCount == 2) {
      const auto atCrown = pruner_->getBottomVector({.split = forest_.origins.front()});
      recordSegment({crown, 0, 0, 0, {atCrown.begin(), atCrown.end()}, Vector(layout_.typeCount(), 1)});
    }
    for (int node = 0; node < crown; ++node) copyFromCrown(node, crown);
    return std::move(result_);
  }

 private:
  Segment cutSegment(Segment segment, int node, double bottomAge, double topAge) {
    if (bottomAge > segment.bottomAge) pruner_->propagate(segment.regime, segment.bottomAge, bottomAge, segment.bottom);
    if (topAge < segment.topAge) pruner_->propagateAdjoint(segment.regime, topAge, segment.topAge, segment.top);
    return {node, segment.regime, bottomAge, topAge, std::move(segment.bottom), std::move(segment.top)};
  }

  /// Returns the posterior probability of each type at `age`.
  const Vector& computePosterior(const Segment& segment, double age) {
    posterior_ = segment.bottom;
    adjoint_ = segment.top;
    if (age > segment.bottomAge) pruner_->propagate(segment.regime, segment.bottomAge, age, posterior_);
    if (age < segment.topAge) pruner_->propagateAdjoint(segment.regime, age, segment.topAge, adjoint_);
    std::ranges::transform(posterior_, adjoint_, posterior_.begin(), std::multiplies());
    normalize(posterior_);
    return posterior_;
  }

  static double computeMean(const Vector& probabilities, const Vector& rates) {
    return std::inner_product(probabilities.begin(), probabilities.end(), rates.begin(), 0.0);
  }

  void recordSegment(const Segment& segment) {
    const int node = segment.node;
    const Vector& atNode = computePosterior(segment, segment.bottomAge);
    result_.speciation[node] = result_.nodeSpeciation[node] = computeMean(atNode, coefficients_.speciation);
    result_.extinction[node] = result_.nodeExtinction[node] = computeMean(atNode, extinction_);
    if (layout_.stateCount > 1) {
      Vector& byState = result_.stateProbabilities[node];
      std::ranges::fill(byState, 0);
      for (int type = 0; type < layout_.typeCount(); ++type) byState[type / layout_.classCount] += atNode[type];
      normalize(byState);
    }
    if (!(segment.topAge > segment.bottomAge)) return;
    recordBranchMeans(segment);
    if (rates_.sigma > 0 && rates_.shiftRate > 0) recordShifts(segment);
  }

  void recordBranchMeans(const Segment& segment) {
    const int stepCount = pruner_->countSteps(segment.regime, segment.bottomAge, segment.topAge);
    const int panelCount = std::min((stepCount + 1) / 2, maxPanelCount);
    double speciation = 0;
    double extinction = 0;
    for (int panel = 0; panel < panelCount; ++panel) {
      for (std::size_t point = 0; point < gaussNodes.size(); ++point) {
        const double age = std::lerp(segment.bottomAge, segment.topAge, (panel + gaussNodes[point]) / panelCount);
        const Vector& posterior = computePosterior(segment, age);
        speciation += gaussWeights[point] * computeMean(posterior, coefficients_.speciation);
        extinction += gaussWeights[point] * computeMean(posterior, extinction_);
      }
    }
    result_.speciation[segment.node] = speciation / panelCount;
    result_.extinction[segment.node] = extinction / panelCount;
  }

  /// Returns the joint posterior of the classes at the two ends: entry `bottomClass * classCount + topClass`.
  Vector computeJointClasses(const Segment& segment) {
    const int classCount = layout_.classCount;
    const int typeCount = layout_.typeCount();
    Vector byBottomClass(static_cast<std::size_t>(classCount) * typeCount);
    for (int type = 0; type < typeCount; ++type)
      byBottomClass[type % classCount * typeCount + type] = segment.bottom[type];
    pruner_->propagate(segment.regime, segment.bottomAge, segment.topAge, byBottomClass);
    Vector joint(static_cast<std::size_t>(classCount) * classCount);
    for (int bottomClass = 0; bottomClass < classCount; ++bottomClass) {
      for (int type = 0; type < typeCount; ++type) {
        joint[bottomClass * classCount + type % classCount] +=
            byBottomClass[bottomClass * typeCount + type] * segment.top[type];
      }
    }
    normalize(joint);
    return joint;
  }

  void recordShifts(const Segment& segment) {
    const int classCount = layout_.classCount;
    const Vector joint = computeJointClasses(segment);
    const double priorOfPair =
        -std::expm1(-rates_.shiftRate * (segment.topAge - segment.bottomAge)) / (classCount * classCount);
    double changeProbability = 0;
    ShiftEvidence increase;
    ShiftEvidence decrease;
    for (int slower = 0; slower < classCount; ++slower) {
      for (int faster = slower + 1; faster < classCount; ++faster) {
        const double upward = joint[faster * classCount + slower];
        const double downward = joint[slower * classCount + faster];
        changeProbability += upward + downward;
        if (multipliers_[faster] < minShiftFactor * multipliers_[slower]) continue;
        increase = {increase.probability + upward, increase.priorProbability + priorOfPair};
        decrease = {decrease.probability + downward, increase.priorProbability};
      }
    }
    result_.shiftProbability[segment.node] = std::min(changeProbability, 1.0);
    result_.increases[segment.node] = increase;
    result_.decreases[segment.node] = decrease;
  }

  /// The model has no part in the single-child nodes above the crown.
  void copyFromCrown(int node, int crown) {
    for (Series* column :
         {&result_.speciation, &result_.extinction, &result_.nodeSpeciation, &result_.nodeExtinction}) {
      (*column)[node] = (*column)[crown];
    }
    if (layout_.stateCount > 1) result_.stateProbabilities[node] = result_.stateProbabilities[crown];
  }

  Layout layout_;
  const Tree& tree_;
  StateRates rates_;
  Coefficients coefficients_;
  Vector extinction_;
  Vector multipliers_;
  Forest forest_;
  std::unique_ptr<Pruner> pruner_;
  Reconstruction result_;
  Vector posterior_;
  Vector adjoint_;
};

}  // namespace

Reconstruction reconstructTypes(const LineageModel& model, const Observations& observations) {
  return Reconstructor(model, observations).reconstruct();
}

}  // namespace cladence::lineages
