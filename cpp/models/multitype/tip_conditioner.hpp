#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "models/multitype/reconstructed_process.hpp"

namespace cladence {

/// Grows a tree to exactly a given number of tips, by rejection in small pieces. Each piece is accepted in proportion
/// to the probability that the whole partial tree ends with that many tips, and is otherwise regrown. That probability
/// is approximated from two moments, and only at ages so young that the number of tips is a sum of many small terms.
/// The older part of the tree, and the last piece, are exact.
class TipConditioner {
 public:
  /// `process` must outlive the conditioner.
  TipConditioner(ReconstructedProcess& process, double tips);

  /// The row of the table at which the first stage ends.
  std::size_t getFirstRow() const { return stageRows_.front(); }

  /// Grows `tree` anew from its origin to a row. False where the lineages there expect more tips than a budget.
  using GrowFromOrigin = std::function<bool(std::size_t row, double budget, Random& random)>;

  /// Leaves an accepted tree in `tree`, to which `growFromOrigin` writes.
  void drawTree(const GrowFromOrigin& growFromOrigin, PartialTree& tree, Random& random);

 private:
  /// Of a set of lineages: their number, and the mean and the variance of the tips that they leave.
  struct Moments {
    double count = 0;
    double mean = 0;
    double variance = 0;

    Moments operator+(const Moments& other) const;
    Moments operator-(const Moments& other) const;
    double computeProbability(double tips) const;
  };

  double getBudget(std::size_t row) const { return row == 0 ? tips_ : 2 * tips_; }
  Moments sumMoments(std::span<const PartialTree::Lineage> lineages, std::size_t row) const;
  double boundProbability(const Moments& piece, const Moments& rest) const;
  double growFirstStage(const GrowFromOrigin& growFromOrigin, double maxDispersion, PartialTree& tree, Random& random);
  bool growStage(std::size_t startRow, std::size_t endRow, PartialTree& tree, Random& random);

  ReconstructedProcess& process_;
  double tips_;
  /// The rows of the table at which stages end, from the oldest to 0.
  std::vector<std::size_t> stageRows_;
  /// A low value of the variance over the mean after the first stage, from pilot draws with a fixed seed.
  std::optional<double> minDispersion_;
};

}  // namespace cladence
