#include "models/multitype/reconstructed_process.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numeric/sorting.hpp"
#include "support/error.hpp"

namespace cladence {
namespace {

constexpr double baseLimit = 1e7;
/// Most events change a type, or belong to a rejected piece.
constexpr double maxEventsPerSplit = 1000;
constexpr double maxSplitsPerTip = 100;

}  // namespace

Tree PartialTree::build(double stemAge, std::vector<int>& tipTypes) const {
  std::vector<int> cladeSizes(splits.size(), 1);
  for (const Lineage& lineage : lineages) {
    if (lineage.parent >= 0) ++cladeSizes[lineage.parent];
  }
  for (auto split = std::ssize(splits) - 1; split > 0; --split) cladeSizes[splits[split].parent] += cladeSizes[split];

  Tree tree;
  tree.parents.resize(splits.size() + lineages.size());
  tree.lengths.resize(tree.parents.size());
  std::vector<int> nodes(splits.size());
  std::vector<int> nextChildNodes(splits.size());
  const auto addNode = [&](int parent, double age, int cladeSize) {
    const int node = parent < 0 ? 0 : std::exchange(nextChildNodes[parent], nextChildNodes[parent] + cladeSize);
    tree.parents[node] = parent < 0 ? -1 : nodes[parent];
    tree.lengths[node] = (parent < 0 ? stemAge : splits[parent].age) - age;
    return node;
  };
  for (std::size_t split = 0; split < splits.size(); ++split) {
    nodes[split] = addNode(splits[split].parent, splits[split].age, cladeSizes[split]);
    nextChildNodes[split] = nodes[split] + 1;
  }
  tipTypes.assign(tree.size(), -1);
  for (const auto& [parent, type] : lineages) tipTypes[addNode(parent, 0, 1)] = type;
  std::erase(tipTypes, -1);
  return tree;
}

inline double ReconstructedProcess::weighEvent(const Event& event, int type, std::size_t cell) const {
  const std::size_t offset = cell * table_.typeCount;
  if (event.newType < 0) {
    const double survival = survival_[offset + process_.getDaughterType(type)];
    return event.rate * survival * survival;
  }
  const std::size_t index = offset + event.newType;
  return event.rate * survival_[index] * (event.isHiddenSplit ? extinction_[index] : 1);
}

ReconstructedProcess::ReconstructedProcess(MultiTypeProcess process, DescendantTable table)
    : process_(std::move(process)), table_(std::move(table)), ratesByType_(table_.typeCount) {
  for (std::size_t index = table_.typeCount; index < table_.entries.size(); ++index) {
    const Descendants& younger = table_.entries[index - table_.typeCount];
    const Descendants& older = table_.entries[index];
    survival_.push_back(std::sqrt(younger.survival) * std::sqrt(older.survival));
    extinction_.push_back((younger.extinction + older.extinction) / 2);
  }
  for (int type = 0; auto& [events, totals, integrals] : ratesByType_) {
    const int daughter = process_.getDaughterType(type);
    events.push_back({-1, process_.speciation[type]});
    if (daughter != type) events.push_back({daughter, 2 * process_.speciation[type], true});
    for (int target = 0; target < process_.typeCount(); ++target) {
      if (target != type) events.push_back({target, process_.transitions[type][target]});
    }
    std::erase_if(events, [](const Event& event) { return event.rate == 0; });
    for (std::size_t cell = 0; cell + 1 < table_.size(); ++cell) {
      double total = 0;
      for (const Event& event : events) total += weighEvent(event, type, cell);
      totals.push_back(total / survival_[cell * table_.typeCount + type]);
      integrals.push_back(integrals.back() + totals.back() * (table_.ages[cell + 1] - table_.ages[cell]));
    }
    ++type;
  }
}

void ReconstructedProcess::resetLimits(double tips) {
  remainingEvents_ = baseLimit;
  remainingSplits_ = baseLimit / 4 + maxSplitsPerTip * tips;
}

bool ReconstructedProcess::grow(PartialTree::Lineage lineage, double startAge, std::size_t startRow, std::size_t endRow,
                                double& budget, PartialTree& tree, Random& random) {
  const double* const ages = table_.ages.data();
  const auto endDescendants = table_[endRow];
  pending_.clear();
  double age = startAge;
  for (std::size_t cell = startRow - 1; --remainingEvents_ >= 0;) {
    const auto& [events, totals, integrals] = ratesByType_[lineage.type];
    const double target = integrals[cell] + totals[cell] * (age - ages[cell]) - random.exponential();
    if (target <= integrals[endRow]) {
      tree.lineages.push_back(lineage);
      budget -= endDescendants[lineage.type].mean;
      // Each pending lineage will subtract at least 1.
      if (static_cast<double>(pending_.size()) > budget) return false;
      if (pending_.empty()) return true;
      lineage = pending_.back().lineage;
      age = pending_.back().age;
      cell = pending_.back().cell;
      pending_.pop_back();
      continue;
    }
    if (target <= integrals[cell]) cell = endRow + countBelow({&integrals[endRow], cell - endRow}, target) - 1;
    age = std::min(age, ages[cell] + (target - integrals[cell]) / totals[cell]);
    const Event* event = events.data();
    if (events.size() > 1) {
      double remaining = random.uniform() * totals[cell] * survival_[cell * table_.typeCount + lineage.type];
      while (event != &events.back() && (remaining -= weighEvent(*event, lineage.type, cell)) >= 0) ++event;
    }
    if (event->newType >= 0) {
      lineage.type = event->newType;
      continue;
    }
    if (--remainingSplits_ < 0) break;
    remainingEvents_ = std::min(remainingEvents_ + maxEventsPerSplit, baseLimit);
    tree.splits.push_back({lineage.parent, age});
    lineage = {static_cast<int>(tree.splits.size()) - 1, process_.getDaughterType(lineage.type)};
    pending_.push_back({lineage, age, cell});
  }
  fail(code::limit,
       "The process almost never reaches the size asked for. Raise speciation, or lower extinction, `tips` or the "
       "rates of change between types.");
}

}  // namespace cladence
