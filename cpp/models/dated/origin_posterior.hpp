#pragma once

#include <vector>

#include "models/dated/dated_model.hpp"

namespace cladence {

/// The distribution of the age of the origin given the number of species, under a flat prior.
class OriginPosterior {
 public:
  /// Fails where the posterior is improper, or extends beyond the model's covariate.
  OriginPosterior(const DatedModel& model, const Values& values, double speciesCount, int founderCount,
                  double fraction);

  double draw(Random& random) const;
  double getOldestAge() const;

 private:
  // A cumulative histogram over the log of the age.
  double lowestLogAge_ = 0;
  double binWidth_ = 0;
  std::vector<double> cumulative_;
};

}  // namespace cladence
