#pragma once

#include <memory>
#include <vector>

#include "models/likelihood.hpp"
#include "models/lineages/layout.hpp"
#include "models/lineages/pruner.hpp"

namespace cladence::lineages {

class LineageLikelihood final : public Likelihood {
 public:
  LineageLikelihood(Layout layout, std::vector<Forest> forests, const Observations& observations);

  double evaluateExact(const Values& values) override;
  void setLevel(int level) override;
  double evaluateApproximate(const Values& values) override { return sumForests(values, searchAccuracy_, nullptr); }
  bool hasGradient() const override { return true; }
  double evaluateWithGradient(const Values& values, Values& gradient) override {
    return sumForests(values, searchAccuracy_, &gradient);
  }

 private:
  double sumForests(const Values& values, Accuracy accuracy, Values* gradient);
  /// The exact value at `shiftRate` 0, for a forest of one tree.
  double mixFixedClasses(const Forest& forest, const StateRates& rates) const;

  Layout layout_;
  std::vector<Forest> forests_;
  bool isConditioned_;
  double tipCount_;
  std::unique_ptr<Pruner> pruner_;
  Accuracy searchAccuracy_;
};

}  // namespace cladence::lineages
