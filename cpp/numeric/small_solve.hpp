#pragma once

#include <cstddef>

// LU factorization of small matrices that need no pivoting. At five rows it is the inner loop of a likelihood, and
// its entries may be SIMD vectors.
namespace cladence {

/// Replaces `matrix` by L, with the reciprocals of its diagonal, and by U, whose diagonal of ones is implicit.
template <class Matrix>
[[gnu::always_inline]] inline void factorWithoutPivoting(Matrix& matrix) {
  const std::size_t size = matrix.size();
#pragma GCC unroll 5
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    const auto inverse = matrix[pivot][pivot] = 1 / matrix[pivot][pivot];
    for (std::size_t column = pivot + 1; column < size; ++column) {
      const auto upper = matrix[pivot][column] *= inverse;
      for (std::size_t row = pivot + 1; row < size; ++row) matrix[row][column] -= matrix[row][pivot] * upper;
    }
  }
}

/// Replaces `vector` by the solution x of L U x = `vector`.
template <class Matrix, class Vector>
[[gnu::always_inline]] inline void solveFactored(const Matrix& factors, Vector& vector) {
  const std::size_t size = vector.size();
#pragma GCC unroll 5
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t column = 0; column < row; ++column) vector[row] -= factors[row][column] * vector[column];
    vector[row] *= factors[row][row];
  }
#pragma GCC unroll 5
  for (std::size_t count = 1; count <= size; ++count) {
    const std::size_t row = size - count;
    for (std::size_t column = row + 1; column < size; ++column) vector[row] -= factors[row][column] * vector[column];
  }
}

/// Replaces `vector` by the solution x of (L U)' x = `vector`.
template <class Matrix, class Vector>
[[gnu::always_inline]] inline void solveFactoredTransposed(const Matrix& factors, Vector& vector) {
  const std::size_t size = vector.size();
#pragma GCC unroll 5
  for (std::size_t column = 0; column < size; ++column) {
    for (std::size_t row = 0; row < column; ++row) vector[column] -= factors[row][column] * vector[row];
  }
#pragma GCC unroll 5
  for (std::size_t count = 1; count <= size; ++count) {
    const std::size_t column = size - count;
    for (std::size_t row = column + 1; row < size; ++row) vector[column] -= factors[row][column] * vector[row];
    vector[column] *= factors[column][column];
  }
}

/// Replaces `vector` by the solution x of `matrix` x = `vector`.
template <class Matrix, class Vector>
void solveWithoutPivoting(Matrix matrix, Vector& vector) {
  factorWithoutPivoting(matrix);
  solveFactored(matrix, vector);
}

}  // namespace cladence
