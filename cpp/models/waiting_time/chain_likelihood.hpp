#pragma once

#include <optional>
#include <vector>

#include "models/waiting_time/bidiagonal_propagator.hpp"
#include "models/waiting_time/waiting_time_model.hpp"

namespace cladence {

/// Adds a gradient with respect to the generator and the exit rates to one with respect to the chain.
void addGradient(const Chain& chain, const Bidiagonal& byGenerator, const PerPhase& byExit, Chain& gradient);

/// A waiting-time model with a Coxian distribution.
class ChainModel : public WaitingTimeModel {
 public:
  using WaitingTimeModel::WaitingTimeModel;

  virtual Chain toChain(const Values& values) const = 0;
  std::unique_ptr<Clock> createClock(const Values& values) const final { return createPhaseTypeClock(toChain(values)); }
};

/// The compressed likelihood of any Coxian, with its gradient.
class ChainLikelihood : public BranchLikelihood {
 public:
  ChainLikelihood(const ChainModel& model, const Observations& observations)
      : BranchLikelihood(model, observations), chainModel_(model) {}

  void setLevel(int level) final;
  double evaluateApproximate(const Values& values) final {
    return sumLogLikelihood(chainModel_.toChain(values), nullptr);
  }

 protected:
  double sumLogLikelihood(const Chain& chain, Chain* gradient);

  const ChainModel& chainModel_;

 private:
  struct Term {
    double pendant = 0;
    double internal = 0;
  };

  double sumZeroLengthBranches(Bidiagonal generator, const Chain& chain, Chain* gradient);

  std::vector<Term> terms_;
  std::optional<BidiagonalPropagator> propagator_;
  std::optional<BidiagonalPropagator> zeroLengthPropagator_;
  std::vector<double> rowGradients_;
};

}  // namespace cladence
