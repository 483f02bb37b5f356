#include "numeric/roots.hpp"

#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <cstdint>

#include "support/error.hpp"

namespace cladence {

double findRoot(const std::function<double(double)>& function, double low, double high, double tolerance) {
  const auto isNarrow = [&](double left, double right) {
    return right - left <= tolerance || boost::math::tools::eps_tolerance<double>()(left, right);
  };
  if (low == high) return low;
  std::uintmax_t steps = 500;
  const auto [left, right] = boost::math::tools::toms748_solve(std::cref(function), low, high, isNarrow, steps);
  if (std::isnan(left + right)) fail(code::internal, "Cladence failed unexpectedly: a root was not bracketed.");
  return left + (right - left) / 2;
}

}  // namespace cladence
