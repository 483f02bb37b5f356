#include "models/dated/gauss_rule.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

namespace cladence {
namespace {

constexpr int nodeCount = nodesInPanel / 2;
using Rule = std::array<Weighted, nodeCount>;

/// The monic orthogonal polynomials of a measure, by their three-term recurrence.
struct OrthogonalPolynomials {
  std::array<double, nodeCount> centres{};
  std::array<double, nodeCount> squaredNorms{};

  struct Evaluation {
    double value = 1;
    double slope = 0;
    /// Of the squares of the orthonormal polynomials of lower degree.
    double squareSum = 0;
  };

  Evaluation evaluate(int degree, double x) const {
    Evaluation current;
    Evaluation previous{.value = 0};
    for (int lower = 0; lower < degree; ++lower) {
      const double ratio = lower > 0 ? squaredNorms[lower] / squaredNorms[lower - 1] : 0;
      const double shifted = x - centres[lower];
      previous = std::exchange(current, {shifted * current.value - ratio * previous.value,
                                         current.value + shifted * current.slope - ratio * previous.slope,
                                         current.squareSum + current.value * current.value / squaredNorms[lower]});
    }
    return current;
  }
};

/// By Stieltjes's procedure, with values mapped from [`lowest`, `lowest` + `width`] to [0, 1].
std::optional<Rule> computeRule(std::span<const Weighted> terms, double lowest, double width) {
  OrthogonalPolynomials polynomials;
  for (int degree = 0; degree < nodeCount; ++degree) {
    double norm = 0;
    double moment = 0;
    for (const auto& [value, weight] : terms) {
      const double x = (value - lowest) / width;
      const double polynomial = polynomials.evaluate(degree, x).value;
      norm += weight * polynomial * polynomial;
      moment += weight * polynomial * polynomial * x;
    }
    if (!(norm > 1e-9 * polynomials.squaredNorms[0])) return {};
    polynomials.squaredNorms[degree] = norm;
    polynomials.centres[degree] = moment / norm;
  }
  // Newton's method converges to the largest root from above; Maehly's correction removes the roots already found.
  std::array<double, nodeCount> roots{};
  Rule rule;
  for (int node = 0; node < nodeCount; ++node) {
    double x = 1.1;
    double step = 1;
    for (int iteration = 0; iteration < 50 && std::abs(step) > 1e-9; ++iteration) {
      auto [value, slope, squareSum] = polynomials.evaluate(nodeCount, x);
      for (int found = 0; found < node; ++found) slope -= value / (x - roots[found]);
      x -= step = value / slope;
    }
    if (!(std::abs(step) <= 1e-9 && x > -0.01 && x < 1.01)) return {};
    roots[node] = x;
    rule[node] = {lowest + x * width, 1 / polynomials.evaluate(nodeCount, x).squareSum};
  }
  return rule;
}

}  // namespace

void appendGaussRule(std::span<const Weighted> terms, std::vector<Weighted>& result) {
  const auto [lowest, highest] = std::ranges::minmax(terms, {}, &Weighted::value);
  const auto rule =
      terms.size() > nodeCount + 1 ? computeRule(terms, lowest.value, highest.value - lowest.value) : std::nullopt;
  result.append_range(rule ? std::span<const Weighted>(*rule) : terms);
}

}  // namespace cladence
