#include "models/dated/age_distribution.hpp"

#include <numbers>

#include "numeric/roots.hpp"

namespace cladence {

double NodeAgeDistribution::invertOdds(double odds, double origin) const {
  // log(1 + H / odds) is finite at age 0, and keeps its precision however small `odds` is.
  const auto residual = [&](double age) { return -at(age).sampled(1 / odds).logTail() - std::numbers::ln2; };
  return residual(origin) <= 0 ? origin : findRoot(residual, 0, origin, 0);
}

}  // namespace cladence
