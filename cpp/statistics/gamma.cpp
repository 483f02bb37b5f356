#include "statistics/gamma.hpp"

#include <cmath>

#include "numeric/sorting.hpp"

namespace cladence {

std::optional<double> computeGamma(std::vector<double> splitAges) {
  sortAscending(splitAges);
  const int splits = static_cast<int>(splitAges.size());
  if (splits < 2 || !(splitAges.back() > 0)) return {};
  double cumulativeLength = 0;
  double sumAtSplits = 0;
  for (int split = splits - 1; split >= 0; --split) {
    sumAtSplits += cumulativeLength;
    const double nextAge = split > 0 ? splitAges[split - 1] : 0;
    cumulativeLength += (splits - split + 1) * ((splitAges[split] - nextAge) / splitAges.back());
  }
  return (sumAtSplits / cumulativeLength / (splits - 1) - 0.5) * std::sqrt(12.0 * (splits - 1));
}

}  // namespace cladence
