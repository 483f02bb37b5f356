#pragma once

#include <array>
#include <cstddef>

namespace cladence {

/// Row i holds the coefficients, constant first, of the polynomial that is 1 at node i and 0 at the others.
template <std::size_t size>
constexpr auto computeLagrangeBasis(const std::array<double, size>& nodes) {
  std::array<std::array<double, size>, size> basis{};
  for (std::size_t own = 0; own < size; ++own) {
    auto& polynomial = basis[own];
    polynomial[0] = 1;
    for (std::size_t other = 0; other < size; ++other) {
      if (other == own) continue;
      for (std::size_t power = size; power-- > 0;) {
        const double raised = power > 0 ? polynomial[power - 1] : 0;
        polynomial[power] = (raised - nodes[other] * polynomial[power]) / (nodes[own] - nodes[other]);
      }
    }
  }
  return basis;
}

/// Coefficients come constant first.
template <std::size_t size>
constexpr double evaluatePolynomial(const std::array<double, size>& coefficients, double x) {
  double sum = coefficients[size - 1];
  for (std::size_t power = size - 1; power-- > 0;) sum = sum * x + coefficients[power];
  return sum;
}

}  // namespace cladence
