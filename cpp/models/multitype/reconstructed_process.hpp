#pragma once

#include <cstddef>
#include <vector>

#include "models/multitype/descendant_table.hpp"
#include "numeric/random.hpp"
#include "tree/tree.hpp"

namespace cladence {

/// A tree in the making: its splits so far, and the lineages that have reached the current age.
struct PartialTree {
  struct Split {
    /// The index of the split above it, or -1.
    int parent;
    double age;
  };
  struct Lineage {
    int parent;
    int type;
  };

  /// A parent comes before its children.
  std::vector<Split> splits;
  std::vector<Lineage> lineages;

  /// Returns the tree whose tips are `lineages`, and sets `tipTypes` in pre-order. `stemAge` is NaN for a crown.
  Tree build(double stemAge, std::vector<int>& tipTypes) const;
};

/// The lineages of a multi-type process that have sampled descendants. They never die, and with survival S,
/// extinction E and daughter type d, one of type i splits at rate lambda_i S_d^2 / S_i, changes to type j at rate
/// q_ij S_j / S_i, and to type d, by a split whose other daughter leaves no tip, at rate 2 lambda_i S_d E_d / S_i. The
/// rates are held constant between the rows of the table.
class ReconstructedProcess {
 public:
  ReconstructedProcess(MultiTypeProcess process, DescendantTable table);

  const MultiTypeProcess& process() const { return process_; }
  const DescendantTable& table() const { return table_; }

  /// Follows `lineage` and its descendants from `startAge`, which lies between the rows `startRow - 1` and `startRow`,
  /// to the row `endRow`, appending their splits and the lineages that reach it to `tree`. Subtracts the tips that
  /// those lineages expect from `budget`, and stops and returns false once that is negative.
  bool grow(PartialTree::Lineage lineage, double startAge, std::size_t startRow, std::size_t endRow, double& budget,
            PartialTree& tree, Random& random);

  /// Starts a tree of up to `tips`. `grow` fails with the code `limit` once it has done far more work than that needs.
  void resetLimits(double tips);

 private:
  struct Pending {
    PartialTree::Lineage lineage;
    double age;
    /// `age` lies between the rows `cell` and `cell + 1`.
    std::size_t cell;
  };

  /// An event that a type can have, with its rate before the factors of survival.
  struct Event {
    /// -1 for a split.
    int newType;
    double rate;
    bool isHiddenSplit = false;
  };

  /// The events of one type.
  struct TypeRates {
    std::vector<Event> events;
    /// By cell: the total rate of events, and its integral from the present to the cell's young end.
    std::vector<double> totals;
    std::vector<double> integrals{0};
  };

  /// Returns the rate of `event` times the survival of `type`.
  double weighEvent(const Event& event, int type, std::size_t cell) const;

  MultiTypeProcess process_;
  DescendantTable table_;
  /// By cell and then type, in the middle of the cell.
  std::vector<double> survival_;
  std::vector<double> extinction_;
  std::vector<TypeRates> ratesByType_;
  std::vector<Pending> pending_;
  double remainingSplits_ = 0;
  double remainingEvents_ = 0;
};

}  // namespace cladence
