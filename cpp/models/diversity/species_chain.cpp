#include "models/diversity/species_chain.hpp"

#include <algorithm>
#include <cmath>

namespace cladence {

SpeciesChain::SpeciesChain(const DiversityRates& rates, int founders, double denseCount) : founders_(founders) {
  double spacingBelow = 1;
  for (double count = founders;;) {
    const double speciation = rates.getSpeciationRate(count);
    // The rate of births that would merge the founders' two lines of descent.
    const double merging = speciation * founders * (founders - 1) / (count + 1);
    const double births = speciation * count - merging;
    const double deaths = rates.mu * count;
    const double ratio = std::max(count / denseCount, 1.0);
    const double spacing = ratio * std::sqrt(std::sqrt(ratio));
    speciesCounts_.push_back(count);
    const bool isSaturated = (spacing == 1 ? speciation : rates.getSpeciationRate(count / 2)) == 0;
    if (spacing > count / 2 + 1 || (isSaturated && count > 2)) {
      const double down = std::max(deaths - births, 0.0) / spacingBelow;
      rows_.push_back({down, down, 0});
      return;
    }
    // These match the mean and the variance of the change in the count.
    const double up = (births + deaths + (births - deaths) * spacingBelow) / (spacing * (spacing + spacingBelow));
    const double down = (births + deaths - (births - deaths) * spacing) / (spacingBelow * (spacing + spacingBelow));
    rows_.push_back({down, down + up + merging, up});
    count += spacing;
    spacingBelow = spacing;
  }
}

void SpeciesChain::reset(const std::function<double(double)>& function) {
  values_.clear();
  for (const double count : speciesCounts_) {
    // The equation is that of the genealogy of two random species, which spans the crown with the reciprocal of this.
    values_.push_back(function(count) * (founders_ == 2 ? 3 * (count - 1) / (count + 1) : 1));
  }
}

void SpeciesChain::advance(double duration, int stepCount) {
  for (int step = 0; step < stepCount; ++step) {
    exponential_.apply(values_, duration / stepCount, rows_.size(), 0, [&](std::size_t index) { return rows_[index]; });
  }
}

}  // namespace cladence
