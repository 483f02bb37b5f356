#include "models/diversity/mean_diversity.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "models/diversity/species_chain.hpp"
#include "numeric/sorting.hpp"

namespace cladence {

MeanDiversity computeMeanDiversity(const DiversityRates& rates, int founders, double origin,
                                   const std::vector<double>& ages) {
  constexpr double denseCount = 128;
  SpeciesChain species(rates, 1, denseCount);
  SpeciesChain speciations = species;
  species.reset([](double count) { return count; });
  speciations.reset([&](double count) { return count * rates.getSpeciationRate(count); });

  std::vector<int> order = orderByKey(ages);
  std::ranges::reverse(order);
  MeanDiversity means{ages, ages};
  double older = origin;
  for (const std::size_t index : order) {
    const double duration = older - ages[index];
    const double steps = std::min(std::abs(rates.lambda - rates.mu) * duration, 30.0) + 4 * duration / origin;
    for (SpeciesChain* chain : {&species, &speciations}) chain->advance(duration, static_cast<int>(std::ceil(steps)));
    older = ages[index];
    means.species[index] = std::max(species.getExpectation(founders), 0.0);
    means.speciation[index] = std::max(speciations.getExpectation(founders) / species.getExpectation(founders), 0.0);
  }
  return means;
}

}  // namespace cladence
