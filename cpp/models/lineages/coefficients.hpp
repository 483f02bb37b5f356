#pragma once

#include <array>
#include <vector>

#include "models/lineages/kernels.hpp"

namespace cladence::lineages {

inline constexpr int maxStateCount = 6;
inline constexpr int maxClassCount = 32;
inline constexpr int maxTypeCount = 64;
inline constexpr int maxSeriesOrder = 14;

/// The coefficients of the equations in age for the survival S = 1 - E and for D, or the gradient with respect to them:
///
///     S' = (growth - speciation S) S + R S        D' = (growth - 2 speciation S) D + R D
///
/// A type is a trait state and a rate class, with index `state * classCount + class`. R holds the rates of changing
/// type, and `growth` is speciation less extinction less the row sums of R.
struct Coefficients {
  int stateCount = 1;
  int classCount = 1;
  std::vector<double> speciation;
  std::vector<double> growth;
  /// The entries of R between the states of one class, row by row. The diagonal is 0.
  std::vector<double> transitions;
  /// The entry of R from each class to each class of the same state, itself included.
  double mixingRate = 0;

  int typeCount() const { return stateCount * classCount; }

  static Coefficients createZero(int stateCount, int classCount) {
    const int transitionCount = stateCount * stateCount;
    const std::vector<double> byType(static_cast<std::size_t>(stateCount) * classCount);
    return {stateCount, classCount, byType, byType, std::vector<double>(transitionCount)};
  }
};

struct Accuracy {
  /// The degree of the propagator's Taylor series, at most `maxSeriesOrder`.
  int order = maxSeriesOrder;
  /// The relative error of one step.
  double tolerance = 1e-13;
  /// Beyond this number of steps the solver fails with the code `limit`.
  double maxStepCount = 30'000;
};

inline constexpr auto unitWeights = [] {
  std::array<double, maxClassCount> weights{};
  weights.fill(1);
  return weights;
}();

/// output += R input, or the transpose of R times input. Both are matrices with one row of `width` entries a type.
[[gnu::always_inline]] inline void addTypeChanges(const Coefficients& coefficients, bool isTransposed,
                                                  const double* input, int width, double* output) {
  const int stateCount = coefficients.stateCount;
  const int classCount = coefficients.classCount;
  const int blockSize = classCount * width;
  std::array<double, maxTypeCount> classSum;
  for (int state = 0, offset = 0; state < stateCount; ++state, offset += blockSize) {
    if (classCount > 1) {
      combineRows<true>(input + offset, {classCount, width}, unitWeights.data(), classSum.data());
      for (int column = 0; column < width; ++column) classSum[column] *= coefficients.mixingRate;
      addOuterProduct(output + offset, {classCount, width}, unitWeights.data(), classSum.data());
    }
    if (stateCount == 1) return;
    std::array<double, maxStateCount> rates;
    for (int other = 0; other < stateCount; ++other) {
      rates[other] = coefficients.transitions[isTransposed ? other * stateCount + state : state * stateCount + other];
    }
    combineRows(input, {stateCount, blockSize}, rates.data(), output + offset);
  }
}

/// The adjoint of `addTypeChanges`: adds to the gradients by its input and by the entries of R.
[[gnu::always_inline]] inline void addTypeChangesAdjoint(const Coefficients& coefficients, bool isTransposed,
                                                         const double* input, int width, const double* byOutput,
                                                         double* byInput, Coefficients& gradient) {
  addTypeChanges(coefficients, !isTransposed, byOutput, width, byInput);
  const int stateCount = coefficients.stateCount;
  const int classCount = coefficients.classCount;
  const int blockSize = classCount * width;
  std::array<double, maxTypeCount> inputSum;
  std::array<double, maxTypeCount> adjointSum;
  for (int state = 0, offset = 0; state < stateCount; ++state, offset += blockSize) {
    if (classCount > 1) {
      combineRows<true>(input + offset, {classCount, width}, unitWeights.data(), inputSum.data());
      combineRows<true>(byOutput + offset, {classCount, width}, unitWeights.data(), adjointSum.data());
      gradient.mixingRate += computeDotProduct(inputSum.data(), adjointSum.data(), width);
    }
    for (int other = 0, otherOffset = 0; other < stateCount; ++other, otherOffset += blockSize) {
      if (other == state) continue;
      gradient.transitions[isTransposed ? other * stateCount + state : state * stateCount + other] +=
          computeDotProduct(byOutput + offset, input + otherOffset, blockSize);
    }
  }
}

}  // namespace cladence::lineages
