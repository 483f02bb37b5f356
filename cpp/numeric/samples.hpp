#pragma once

#include <span>
#include <vector>

// Summaries of a sample of numbers, which must not be empty.
namespace cladence {

double computeMean(std::span<const double> values);

/// 0 for one value.
double computeStandardDeviation(std::span<const double> values);

/// Interpolates between order statistics, as R does by default.
double computeQuantile(std::span<const double> sorted, double probability);

/// The finite values, in increasing order.
std::vector<double> sortFinite(std::vector<double> values);

}  // namespace cladence
