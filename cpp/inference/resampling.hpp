#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/model.hpp"
#include "numeric/series.hpp"

namespace cladence {

/// All that a replicate needs of the observed trees.
struct ResamplingDesign {
  /// 'tips', 'age' or 'both': what simulated trees share with the observed ones.
  std::string conditionOn;
  Series tipCounts;
  /// The ages of the origins. Empty where the trees are not dated.
  Series origins;
  /// The share of tips whose trait state is unknown.
  double unknownStateShare = 0;
};

ResamplingDesign createDesign(const Observations& observations, std::string conditionOn);

/// Returns the design under which estimates vary as they do among real trees. `keepsAge` asks for the same origin even
/// where the rates of `model` do not change with time.
ResamplingDesign chooseRefitDesign(const Model& model, const Observations& observations, bool keepsAge);

/// The number of species in each clade as a simulator counts them: the total where it is data, or else the tips.
std::vector<double> listSpeciesCounts(const ObservationScheme& scheme, const std::vector<double>& tipCounts);

/// Draws sets of trees like the observed set.
class Resampler {
 public:
  /// `model` must outlive it.
  Resampler(const Model& model, Values values, const ObservationScheme& scheme, const ResamplingDesign& design);

  Observations draw(Random& random);

  /// The mean number of species in a clade, each capped at `maxRatio` times the observed number.
  double drawSpecies(Random& random, double maxRatio);

 private:
  struct Clade {
    SimulationDesign design;
    double observedTips;
    double observedSpecies;
    std::shared_ptr<Simulator> simulator;
  };

  const Model& model_;
  Values values_;
  ObservationScheme scheme_;
  double unknownStateShare_;
  std::vector<Clade> clades_;
};

}  // namespace cladence
