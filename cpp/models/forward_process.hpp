#pragma once

#include <memory>
#include <vector>

#include "models/simulator.hpp"
#include "numeric/constants.hpp"

namespace cladence {

/// A process that is simulated event by event from one lineage at time 0, and stores every lineage.
class ForwardProcess {
 public:
  virtual ~ForwardProcess() = default;

  /// With a finite `endTime`, events may come in any order, and the tip count is of those known to be alive then.
  virtual void restart(Random& random, double endTime) = 0;

  /// Simulates one event. Returns false where none is left before `endTime`.
  virtual bool step(Random& random) = 0;

  /// Whether the tip count can decrease.
  virtual bool canDecline() const = 0;

  /// An upper bound on the mean number of species that one split adds.
  virtual double getMaxSpeciesPerSplit() const { return 1; }

  /// Returns the tree just before `present`, a time that the run has reached, with the stem as the root's length.
  virtual Tree extractTree(double present, bool complete) = 0;

  double getTime() const { return now_; }
  int getTipCount() const { return tips_; }
  /// Of all lineages so far, including those that have split or are extinct.
  int getLineageCount() const { return static_cast<int>(lineages_.size()); }
  int countLivingLineages() const;

 protected:
  /// A branch, from one split to the next event.
  struct Lineage {
    double end = infinity;
    /// The other daughter is the next lineage. 0 until a split.
    int firstDaughter = 0;
    bool isSampled = true;

    bool splitsBefore(double present) const { return firstDaughter > 0 && end < present; }
  };

  /// Returns the index of the first daughter. Fails beyond `maxNodesInTree` lineages.
  int split(int parent, double time);

  /// Keeps the sampled lineages alive at `present`, or all if `complete`. `sources` receives each node's lineage.
  Tree buildPrunedTree(double present, bool complete, std::vector<int>* sources = nullptr);

  std::vector<Lineage> lineages_;
  double now_ = 0;
  int tips_ = 0;

 private:
  std::vector<char> isKept_;
};

/// Stops a process at an age or at a number of tips. At an age, runs with under `minTips` are rejected; without
/// `fromStem`, two such runs are joined at a crown.
std::unique_ptr<Simulator> createForwardSimulator(std::unique_ptr<ForwardProcess> process,
                                                  const SimulationDesign& design, int minTips);

}  // namespace cladence
