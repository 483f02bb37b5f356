#pragma once

#include <memory>

#include "models/model.hpp"
#include "models/waiting_time/clock.hpp"
#include "numeric/compression.hpp"

namespace cladence {

/// A model in which each new lineage waits an independent time to its split.
class WaitingTimeModel : public Model {
 public:
  using Model::Model;

  virtual std::unique_ptr<Clock> createClock(const Values& values) const = 0;

  /// The constant rate of extinction.
  virtual double getExtinctionRate(const Values& /*values*/) const { return 0; }

  std::unique_ptr<Simulator> createSimulator(const Values& values, const SimulationDesign& design) const override;
  Derived computeDerived(const Values& values, const std::vector<double>& tips) const final;

  /// Reports tips at different depths, and internal branches of length 0.
  std::vector<Warning> getWarnings(const Values& values, const Observations& observations) const override;

 protected:
  const Branches& getBranches(const Observations& observations) const { return observations.getBranches(spec().model); }
};

/// The density of each internal branch times the survival of each pendant one: no extinction, and complete sampling.
class BranchLikelihood : public Likelihood {
 public:
  BranchLikelihood(const WaitingTimeModel& model, const Observations& observations);

  double evaluateExact(const Values& values) override;
  void setLevel(int level) override;
  double evaluateApproximate(const Values& values) override;

 protected:
  const WaitingTimeModel& model_;
  const Branches& branches_;

 private:
  double sumBranches(std::span<const Weighted> pendant, std::span<const Weighted> internal, const Values& values) const;

  std::vector<Weighted> pendant_;
  std::vector<Weighted> internal_;
};

}  // namespace cladence
