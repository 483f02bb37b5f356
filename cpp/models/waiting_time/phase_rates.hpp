#pragma once

#include <algorithm>
#include <array>

#include "models/waiting_time/bidiagonal_propagator.hpp"

namespace cladence {

/// The coefficients of y' = (Q - mu) y + q f, for a Coxian with generator Q and exit rates q.
template <int size>
struct PhaseRates {
  /// Minus the diagonal of Q - mu.
  std::array<double, size> leaving{};
  std::array<double, size> onward{};
  std::array<double, size> exits{};
};

struct PhaseRatesGradient {
  Bidiagonal byGenerator;
  PerPhase byExit{};
};

/// Returns the asymptotic decay rate of y' = (Q - mu) y + q `slope` y[0], or 0 where y grows. It is the smallest root
/// of the characteristic polynomial of an M-matrix, to which Newton's method converges monotonically from below.
template <int size>
double computeDecayRate(const PhaseRates<size>& rates, double slope, double tolerance) {
  double decayRate = 0;
  for (int iteration = 0; iteration < 100; ++iteration) {
    // The polynomial is product - slope * numerator. Derivatives are by -decayRate.
    double product = 1;
    double productDerivative = 0;
    double numerator = 0;
    double numeratorDerivative = 0;
    for (int phase = size - 1; phase >= 0; --phase) {
      numerator = rates.exits[phase] * product + rates.onward[phase] * numerator;
      numeratorDerivative = rates.exits[phase] * productDerivative + rates.onward[phase] * numeratorDerivative;
      productDerivative = productDerivative * (rates.leaving[phase] - decayRate) + product;
      product *= rates.leaving[phase] - decayRate;
    }
    const double value = product - slope * numerator;
    const double derivative = productDerivative - slope * numeratorDerivative;
    if (!(value > 0 && derivative > 0)) break;
    decayRate += value / derivative;
    if (value < tolerance * derivative) break;
  }
  return std::min(decayRate, std::ranges::min(rates.leaving));
}

}  // namespace cladence
