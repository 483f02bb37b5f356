#include "models/dated/episodic_distribution.hpp"

#include <algorithm>
#include <cmath>

namespace cladence {

void EpisodicDistribution::add(double youngestAge, const ConstantRates& rates, double survival) {
  AgeOdds initialOdds;
  if (!epochs_.empty()) {
    Epoch& younger = epochs_.back();
    younger.finalLocalOdds = younger.rates.at(youngestAge - youngestAges_.back());
    initialOdds = younger.initialOdds.followedBy(younger.finalLocalOdds);
  }
  if (survival != 1) initialOdds.logGrowth += std::log(survival);
  youngestAges_.push_back(youngestAge);
  epochs_.push_back({rates, initialOdds});
  lastLocation_ = {};
}

AgeOdds EpisodicDistribution::at(double age) const {
  const Location& location = locate(age);
  return epochs_[location.index].initialOdds.followedBy(location.localOdds);
}

double EpisodicDistribution::getExtinctionRate(double age) const {
  return epochs_[locate(age).index].rates.getExtinctionRate(age);
}

void EpisodicDistribution::addSensitivity(double age, const AgeOdds& odds, const OddsSensitivity& sensitivity) {
  addEpochSensitivity(locate(age), odds.scale, sensitivity);
}

std::vector<EpochGradient> EpisodicDistribution::backpropagate() {
  std::vector<EpochGradient> gradients(epochs_.size());
  for (auto index = epochs_.size(); index-- > 0;) {
    const auto& [rates, initialOdds, sensitivity, finalLocalOdds] = epochs_[index];
    gradients[index] = {rates.getLambdaDerivative(), rates.getMuDerivative(), sensitivity.byLogGrowth};
    if (index == 0) break;
    addEpochSensitivity({youngestAges_[index], index - 1, epochs_[index - 1].finalLocalOdds}, initialOdds.scale,
                        sensitivity);
  }
  return gradients;
}

const EpisodicDistribution::Location& EpisodicDistribution::locate(double age) const {
  if (age == lastLocation_.age) return lastLocation_;
  std::size_t index = lastLocation_.index;
  if (age <= youngestAges_[index] || (index + 1 < epochs_.size() && age > youngestAges_[index + 1])) {
    index = std::lower_bound(youngestAges_.begin() + 1, youngestAges_.end(), age) - youngestAges_.begin() - 1;
  }
  return lastLocation_ = {age, index, epochs_[index].rates.at(age - youngestAges_[index])};
}

void EpisodicDistribution::addEpochSensitivity(const Location& location, double scale,
                                               const OddsSensitivity& sensitivity) {
  const auto& [age, index, local] = location;
  Epoch& epoch = epochs_[index];
  const double elapsed = age - youngestAges_[index];
  // `scale` is one of the two scales below, so one of the factors is 1.
  const auto rescale = [&](double ownScale) {
    return ownScale == scale ? sensitivity.byOdds : sensitivity.byOdds * std::exp(ownScale - scale);
  };
  const double byLocalOdds = rescale(epoch.initialOdds.logGrowth + local.scale);
  epoch.rates.addSensitivity(elapsed, local, {byLocalOdds, sensitivity.byLogGrowth, sensitivity.byLogRate});
  epoch.initialSensitivity.byOdds += rescale(epoch.initialOdds.scale);
  epoch.initialSensitivity.byLogGrowth += sensitivity.byLogGrowth + byLocalOdds * local.odds;
}

}  // namespace cladence
