#include "models/forward_process.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numeric/random.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

constexpr double maxRejectedEvents = 1e7;

/// A run of this many lineages is checked for whether it can end within `maxNodesInTree`, which takes seconds to reach.
constexpr int checkpointLineageCount = 1 << 19;

/// The general sampling approach selects one of this many runs, in proportion to its time at the target tip count.
constexpr int generalApproachRunCount = 64;

[[noreturn]] void failForLineageLimit() {
  fail(code::limit,
       formatText("The process explodes: it needs over {} million lineages. Lower `age`, `tips` or the rates.",
                  maxNodesInTree / 1'000'000));
}

/// Whether most runs that become large would exceed `maxNodesInTree` before `age`. It extrapolates the exponential
/// growth of pilot runs, whose seed is fixed so that the answer depends only on the process.
bool explodesBefore(ForwardProcess& process, double age) {
  constexpr int pilotCount = 5;
  constexpr int firstCount = 1 << 11;
  constexpr int lastCount = 1 << 15;
  /// Below this share of living lineages, the process is too near to critical for growth to be exponential yet.
  constexpr double minLivingShare = 0.03;
  Random random(0, 0);
  int explosionCount = 0;
  double stepCount = 0;
  for (int pilot = 0; pilot < pilotCount && stepCount < maxRejectedEvents / 10;) {
    const auto growTo = [&](int lineageCount) {
      while (process.getLineageCount() < lineageCount && process.step(random)) ++stepCount;
      return process.getTime();
    };
    process.restart(random, infinity);
    ++stepCount;
    const double firstTime = growTo(firstCount);
    const double lastTime = growTo(lastCount);
    if (process.getLineageCount() < lastCount) continue;
    ++pilot;
    const double timeToLimit = (lastTime - firstTime) * std::log(double{maxNodesInTree} / lastCount) /
                               std::log(double{lastCount} / firstCount);
    explosionCount += lastTime + timeToLimit < age && process.countLivingLineages() > minLivingShare * lastCount;
  }
  return 2 * explosionCount > pilotCount;
}

Tree joinAtCrown(const Tree& left, const Tree& right) {
  Tree tree{.parents = {-1}, .lengths = {notANumber}};
  for (const Tree* side : {&left, &right}) {
    const int offset = tree.size();
    for (const int parent : side->parents) tree.parents.push_back(parent < 0 ? 0 : parent + offset);
    tree.lengths.append_range(side->lengths);
    if (tree.size() > maxNodesInTree) fail(code::limit, "The tree would have over 20 million nodes. Lower the age.");
  }
  return tree;
}

class ForwardSimulator final : public Simulator {
 public:
  ForwardSimulator(std::unique_ptr<ForwardProcess> process, const SimulationDesign& design, int minTips)
      : process_(std::move(process)), design_(design), minTips_(minTips) {
    if (design.tips && design.age) {
      fail(code::invalidOption, "A forward simulation stops at `tips` or at `age`, not both. Give one.");
    }
    if (design.sampling.totalSpecies)
      fail(code::invalidOption, "A forward simulation takes complete or uniform sampling.");
    if (design.approach && !design.tips)
      failOption("approach", {}, "needs `tips`: it selects how a simulation stops at that number.");
    const double tipsPerSplit = design.sampling.fraction * process_->getMaxSpeciesPerSplit();
    if (2 * (design.tips.value_or(minTips) - 1) > tipsPerSplit * maxNodesInTree) failForLineageLimit();
  }

  Tree drawTree(Random& random) override {
    rejectedEvents_ = 0;
    if (design_.tips) return simulateToTips(random);
    const auto drawFounderTree = [&] {
      simulateToAge(random, infinity);
      return process_->extractTree(*design_.age, design_.complete);
    };
    const Tree first = drawFounderTree();
    return design_.fromStem ? first : joinAtCrown(first, drawFounderTree());
  }

  double drawSpecies(Random& random, double maxTips) override {
    rejectedEvents_ = 0;
    const double first = simulateToAge(random, maxTips);
    return std::min(first + (design_.fromStem ? 0 : simulateToAge(random, maxTips - first)), maxTips);
  }

 private:
  void recordRejectedRun(double eventCount) {
    rejectedEvents_ += eventCount + 1;
    if (rejectedEvents_ < maxRejectedEvents) return;
    fail(code::limit,
         "The process almost never reaches the size asked for. Raise speciation, or lower extinction or `tips`.");
  }

  int simulateToAge(Random& random, double maxTips) {
    for (;;) {
      const Random initialRandom = random;
      process_->restart(random, *design_.age);
      double eventCount = 0;
      const auto needsGrowthCheck = [&] {
        // A run that has tips is ended by a finite `maxTips` instead.
        return !isGrowthChecked_ && process_->getLineageCount() > checkpointLineageCount &&
               (maxTips == infinity || process_->getTipCount() == 0);
      };
      while (process_->getTipCount() < std::max<double>(maxTips, minTips_) && !needsGrowthCheck() &&
             process_->step(random))
        ++eventCount;
      if (needsGrowthCheck()) {
        if (explodesBefore(*process_, *design_.age)) failForLineageLimit();
        // The pilot runs have overwritten this one, so it is repeated.
        isGrowthChecked_ = true;
        random = initialRandom;
        continue;
      }
      if (process_->getTipCount() >= minTips_) return process_->getTipCount();
      recordRejectedRun(eventCount);
    }
  }

  /// Tips grow at most in proportion to lineages, so a large run shows the fewest lineages that `tipCount` needs.
  void requireReachable(double tipCount, double peakTipCount) const {
    const double lineageCount = process_->getLineageCount();
    if (lineageCount < checkpointLineageCount) return;
    const double upperConfidenceLimit = peakTipCount + 3 * std::sqrt(peakTipCount) + 5;
    if (lineageCount * tipCount > upperConfidenceLimit * maxNodesInTree) failForLineageLimit();
  }

  Tree simulateToTips(Random& random) {
    const double tips = *design_.tips;
    const bool isGeneral = design_.approach == "general";
    const double maxTipCount = process_->canDecline() ? 2 * tips + 30 : tips + 1;
    Tree selectedTree;
    double timeAtTarget = 0;
    for (int runCount = 0; runCount < generalApproachRunCount;) {
      process_->restart(random, infinity);
      const double timeBefore = timeAtTarget;
      double present = 0;
      double eventCount = 0;
      int peakTipCount = 0;
      for (double previousTime = 0; process_->getTipCount() < maxTipCount;
           previousTime = process_->getTime(), ++eventCount) {
        peakTipCount = std::max(peakTipCount, process_->getTipCount());
        requireReachable(tips, peakTipCount);
        const bool wasAtTarget = process_->getTipCount() == tips;
        if (!process_->step(random)) break;
        if (!wasAtTarget) continue;
        if (!isGeneral && process_->getTipCount() != tips)
          return process_->extractTree(process_->getTime(), design_.complete);
        if (!isGeneral) continue;
        const double duration = process_->getTime() - previousTime;
        timeAtTarget += duration;
        if (random.uniform() * timeAtTarget < duration) present = previousTime + random.uniform() * duration;
      }
      if (present > 0) selectedTree = process_->extractTree(present, design_.complete);
      if (timeAtTarget > timeBefore || present > 0) {
        ++runCount;
        rejectedEvents_ = 0;
      } else {
        recordRejectedRun(eventCount);
      }
    }
    return selectedTree;
  }

  std::unique_ptr<ForwardProcess> process_;
  SimulationDesign design_;
  int minTips_;
  double rejectedEvents_ = 0;
  bool isGrowthChecked_ = false;
};

}  // namespace

int ForwardProcess::countLivingLineages() const {
  return static_cast<int>(std::ranges::count(lineages_, infinity, &Lineage::end));
}

int ForwardProcess::split(int parent, double time) {
  const int first = std::ssize(lineages_);
  if (first + 2 > maxNodesInTree) failForLineageLimit();
  lineages_[parent].end = time;
  lineages_[parent].firstDaughter = first;
  lineages_.emplace_back();
  lineages_.emplace_back();
  return first;
}

Tree ForwardProcess::buildPrunedTree(double present, bool complete, std::vector<int>* sources) {
  isKept_.resize(lineages_.size());
  for (auto index = lineages_.size(); index-- > 0;) {
    const Lineage& lineage = lineages_[index];
    const int first = lineage.firstDaughter;
    isKept_[index] = complete || (lineage.splitsBefore(present) ? isKept_[first] || isKept_[first + 1]
                                                                : lineage.end >= present && lineage.isSampled);
  }
  struct Pending {
    int lineage;
    int parent;
    double start;
  };
  Tree tree;
  tree.parents.reserve(2 * tips_ + 2);
  tree.lengths.reserve(2 * tips_ + 2);
  std::vector<Pending> pending{{0, -1, 0}};
  while (!pending.empty()) {
    auto [index, parent, start] = pending.back();
    pending.pop_back();
    for (;;) {
      const Lineage& lineage = lineages_[index];
      const int first = lineage.firstDaughter;
      const bool splits = lineage.splitsBefore(present);
      if (splits && isKept_[first] != isKept_[first + 1]) {
        index = first + isKept_[first + 1];
        continue;
      }
      tree.parents.push_back(parent);
      tree.lengths.push_back(std::min(lineage.end, present) - start);
      if (sources) sources->push_back(index);
      if (!splits) break;
      parent = tree.size() - 1;
      start = lineage.end;
      pending.push_back({first + 1, parent, start});
      index = first;
    }
  }
  return tree;
}

std::unique_ptr<Simulator> createForwardSimulator(std::unique_ptr<ForwardProcess> process,
                                                  const SimulationDesign& design, int minTips) {
  return std::make_unique<ForwardSimulator>(std::move(process), design, minTips);
}

}  // namespace cladence
