#include "models/rate_scales.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cladence {

SearchRange DatedScales::getSpeciationRange(const ModelSpec& spec, std::size_t extinctionIndex) const {
  SearchRange range{.upper = getRateRange().upper, .offset = 0.1 / origin};
  (allowsDecline(spec) ? range.partner : range.floor) = extinctionIndex;
  return range;
}

std::vector<Values> DatedScales::getBirthDeathStarts() const {
  const double high = typicalRate / sampledShare;
  return {{yuleRate, 0}, {high + 1 / origin, high}};
}

DatedScales computeDatedScales(const Observations& observations, std::string_view analysis) {
  DatedScales scales;
  double totalLength = 0;
  for (const DatedTree& tree : observations.getDatedTrees(analysis)) {
    scales.origin = std::max(scales.origin, tree.origin);
    scales.splits += static_cast<double>(tree.ages.size());
    totalLength += std::reduce(tree.ages.begin(), tree.ages.end(), tree.founders * tree.origin);
  }
  scales.sampledShare = observations.countTips() / observations.countSpecies();
  scales.yuleRate = scales.splits / totalLength - std::log(scales.sampledShare) / scales.origin;
  scales.typicalRate = std::max(2 * scales.splits / totalLength, 1 / scales.origin);
  return scales;
}

}  // namespace cladence
