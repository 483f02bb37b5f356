#pragma once

#include <vector>

#include "models/dated/constant_rates.hpp"

namespace cladence {

/// The derivatives of a log-likelihood by the parameters of one epoch.
struct EpochGradient {
  double byLambda = 0;
  double byMu = 0;
  double byLogSurvival = 0;
};

/// Piecewise-constant rates, with an optional mass extinction at the young end of each epoch.
class EpisodicDistribution final : public NodeAgeDistribution {
 public:
  /// Appends an epoch older than all others; the first has `youngestAge` 0. `survival` is the probability that a
  /// species survives the event at `youngestAge`.
  void add(double youngestAge, const ConstantRates& rates, double survival);

  AgeOdds at(double age) const override;
  double getExtinctionRate(double age) const override;
  void addSensitivity(double age, const AgeOdds& odds, const OddsSensitivity& sensitivity) override;

  /// Returns the gradient of the accumulated sensitivities for each epoch. Call it once.
  std::vector<EpochGradient> backpropagate();

 private:
  struct Epoch {
    ConstantRates rates;
    /// At the young end, with the mass extinction applied.
    AgeOdds initialOdds;
    OddsSensitivity initialSensitivity;
    /// At the old end, once an older epoch has been added.
    AgeOdds finalLocalOdds;
  };

  /// An age, its epoch, and its odds measured from the young end of that epoch.
  struct Location {
    double age = -1;
    std::size_t index = 0;
    AgeOdds localOdds;
  };

  /// An age on a boundary belongs to the younger epoch.
  const Location& locate(double age) const;
  void addEpochSensitivity(const Location& location, double scale, const OddsSensitivity& sensitivity);

  std::vector<double> youngestAges_;
  std::vector<Epoch> epochs_;
  /// Successive ages are mostly equal or in the same epoch.
  mutable Location lastLocation_;
};

}  // namespace cladence
