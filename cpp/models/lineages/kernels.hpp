#pragma once

#include <cstring>

// The three BLAS level-2 operations on the small row-major matrices of the lineage engine. Eigen does not vectorize for
// WebAssembly, so these use 128-bit vectors directly. They are inlined where the width is a constant, which removes its
// loops. Other calls share one copy, which keeps the download small.
namespace cladence::lineages {

using Pair = double __attribute__((vector_size(16)));

[[gnu::always_inline]] inline Pair loadPair(const double* source) {
  Pair pair;
  std::memcpy(&pair, source, sizeof pair);
  return pair;
}

[[gnu::always_inline]] inline void storePair(double* target, Pair pair) { std::memcpy(target, &pair, sizeof pair); }

/// Row j starts at `j * stride`, which may be negative.
struct Shape {
  int rowCount;
  int width;
  int stride = width;
};

namespace inlined {

/// output += sum over j of weights[j] * row j. With `isAssignment`, the previous output is ignored.
template <bool isAssignment = false>
[[gnu::always_inline]] inline void combineRows(const double* rows, Shape shape, const double* weights, double* output) {
  const auto initial = [&](int column) { return isAssignment ? Pair{} : loadPair(output + column); };
  int column = 0;
  for (; column + 8 <= shape.width; column += 8) {
    Pair sum0 = initial(column);
    Pair sum1 = initial(column + 2);
    Pair sum2 = initial(column + 4);
    Pair sum3 = initial(column + 6);
    for (int index = 0; index < shape.rowCount; ++index) {
      const double* row = rows + (index * shape.stride + column);
      sum0 += weights[index] * loadPair(row);
      sum1 += weights[index] * loadPair(row + 2);
      sum2 += weights[index] * loadPair(row + 4);
      sum3 += weights[index] * loadPair(row + 6);
    }
    storePair(output + column, sum0);
    storePair(output + column + 2, sum1);
    storePair(output + column + 4, sum2);
    storePair(output + column + 6, sum3);
  }
  for (; column + 2 <= shape.width; column += 2) {
    Pair sum = initial(column);
    for (int index = 0; index < shape.rowCount; ++index) {
      sum += weights[index] * loadPair(rows + (index * shape.stride + column));
    }
    storePair(output + column, sum);
  }
  if (column == shape.width) return;
  double sum = isAssignment ? 0 : output[column];
  for (int index = 0; index < shape.rowCount; ++index) sum += weights[index] * rows[index * shape.stride + column];
  output[column] = sum;
}

/// row j += weights[j] * input. With `isAssignment`, the previous rows are ignored.
template <bool isAssignment = false>
[[gnu::always_inline]] inline void addOuterProduct(double* rows, Shape shape, const double* weights,
                                                   const double* input) {
  const auto update = [](double* target, Pair term) {
    storePair(target, isAssignment ? term : loadPair(target) + term);
  };
  int column = 0;
  for (; column + 8 <= shape.width; column += 8) {
    const Pair input0 = loadPair(input + column);
    const Pair input1 = loadPair(input + column + 2);
    const Pair input2 = loadPair(input + column + 4);
    const Pair input3 = loadPair(input + column + 6);
    for (int index = 0; index < shape.rowCount; ++index) {
      double* row = rows + (index * shape.stride + column);
      const double weight = weights[index];
      update(row, weight * input0);
      update(row + 2, weight * input1);
      update(row + 4, weight * input2);
      update(row + 6, weight * input3);
    }
  }
  for (; column + 2 <= shape.width; column += 2) {
    const Pair pair = loadPair(input + column);
    for (int index = 0; index < shape.rowCount; ++index) {
      double* row = rows + (index * shape.stride + column);
      update(row, weights[index] * pair);
    }
  }
  if (column == shape.width) return;
  for (int index = 0; index < shape.rowCount; ++index) {
    double& entry = rows[index * shape.stride + column];
    entry = (isAssignment ? 0 : entry) + weights[index] * input[column];
  }
}

[[gnu::always_inline]] inline double computeDotProduct(const double* left, const double* right, int width) {
  const auto multiply = [&](int column) { return loadPair(left + column) * loadPair(right + column); };
  Pair sum{};
  int column = 0;
  for (; column + 8 <= width; column += 8) {
    sum += (multiply(column) + multiply(column + 2)) + (multiply(column + 4) + multiply(column + 6));
  }
  for (; column + 2 <= width; column += 2) sum += multiply(column);
  return sum[0] + sum[1] + (column < width ? left[column] * right[column] : 0);
}

/// output[j] += row j . input. With `isAssignment`, the previous output is ignored.
template <bool isAssignment = false>
[[gnu::always_inline]] inline void projectOnRows(const double* rows, Shape shape, const double* input, double* output) {
  for (int index = 0; index < shape.rowCount; ++index) {
    const int offset = index * shape.stride;
    const double product = computeDotProduct(rows + offset, input, shape.width);
    output[index] = isAssignment ? product : output[index] + product;
  }
}

}  // namespace inlined

template <auto kernel, class... Arguments>
[[gnu::noinline]] void callShared(Arguments... arguments) {
  kernel(arguments...);
}

/// Calls `kernel`, inlined only if `shape.width` is known to the compiler.
template <auto kernel, class Rows, class Output>
[[gnu::always_inline]] inline void callKernel(Rows* rows, Shape shape, const double* input, Output* output) {
  if (__builtin_constant_p(shape.width)) return kernel(rows, shape, input, output);
  callShared<kernel>(rows, shape, input, output);
}

template <bool isAssignment = false>
[[gnu::always_inline]] inline void combineRows(const double* rows, Shape shape, const double* weights, double* output) {
  callKernel<inlined::combineRows<isAssignment>>(rows, shape, weights, output);
}

template <bool isAssignment = false>
[[gnu::always_inline]] inline void addOuterProduct(double* rows, Shape shape, const double* weights,
                                                   const double* input) {
  callKernel<inlined::addOuterProduct<isAssignment>>(rows, shape, weights, input);
}

template <bool isAssignment = false>
[[gnu::always_inline]] inline void projectOnRows(const double* rows, Shape shape, const double* input, double* output) {
  callKernel<inlined::projectOnRows<isAssignment>>(rows, shape, input, output);
}

using inlined::computeDotProduct;

/// The number of types: `fixedCount` at compile time, or a run-time value where `fixedCount` is 0.
template <int fixedCount>
struct Dimension {
  int runtimeCount = 0;

  constexpr int count() const { return fixedCount > 0 ? fixedCount : runtimeCount; }
  /// The number of entries in a square matrix.
  constexpr int area() const { return count() * count(); }
  constexpr Shape square() const { return {count(), count()}; }
};

}  // namespace cladence::lineages
