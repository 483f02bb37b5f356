#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include "models/lineages/coefficients.hpp"
#include "models/lineages/row_buffer.hpp"

namespace cladence::lineages {

/// A segment tree of matrix products: multiplies a row vector by any range of a sequence of matrices in logarithmic
/// time. Each product above the leaves is scaled to a largest entry of 1.
template <int fixedCount>
class ProductTree {
 public:
  /// Sets every leaf to zero. The caller fills them, and then calls `multiplyLevels`.
  void reset(Dimension<fixedCount> types, int leafCount) {
    types_ = types;
    levelOffsets_.assign(1, 0);
    for (int count = leafCount; count > 0; count /= 2) levelOffsets_.push_back(levelOffsets_.back() + count);
    matrices_.assignZeros(levelOffsets_.back(), types_.area());
    scales_.assign(levelOffsets_.back(), {});
  }

  double* getLeaf(int index) { return matrices_[index]; }
  const double* getLeafAdjoint(int index) const { return byMatrices_[index]; }

  void multiplyLevels() {
    for (int level = 1; level < countLevels(); ++level) {
      for (int block = levelOffsets_[level], left = levelOffsets_[level - 1]; block < levelOffsets_[level + 1];
           ++block, left += 2) {
        double* product = matrices_[block];
        for (int offset = 0; offset < types_.area(); offset += types_.count()) {
          combineRows<true>(matrices_[left + 1], types_.square(), matrices_[left] + offset, product + offset);
        }
        const double factor = 1 / *std::max_element(product, product + types_.area());
        for (int entry = 0; entry < types_.area(); ++entry) product[entry] *= factor;
        scales_[block] = {factor, scales_[left].logDivisor + scales_[left + 1].logDivisor - std::log(factor)};
      }
    }
  }

  /// Multiplies `input` by the leaves from `first` to before `last`, and returns the log of the factor that `output`
  /// lacks.
  double multiplyRange(int first, int last, const double* input, double* output) const {
    double logFactor = 0;
    std::array<double, capacity> current;
    std::copy_n(input, types_.count(), output);
    while (first < last) {
      const int block = takeBlock(first, last);
      std::copy_n(output, types_.count(), current.begin());
      combineRows<true>(matrices_[block], types_.square(), current.data(), output);
      logFactor += scales_[block].logDivisor;
    }
    return logFactor;
  }

  /// Multiplies the same range by the column vector `values`, in place and up to a positive factor.
  void multiplyRangeTransposed(int first, int last, double* values) const {
    std::array<int, maxBlockCount> blocks;
    int blockCount = 0;
    while (first < last) blocks[blockCount++] = takeBlock(first, last);
    std::array<double, capacity> current;
    while (blockCount-- > 0) {
      std::copy_n(values, types_.count(), current.begin());
      projectOnRows<true>(matrices_[blocks[blockCount]], types_.square(), current.data(), values);
    }
  }

  void resetAdjoint() { byMatrices_.assignZeros(levelOffsets_.back(), types_.area()); }

  /// The adjoint of `multiplyRange`: replaces the gradient by its output, in `adjoint`, with that by its input.
  void addRangeAdjoint(int first, int last, const double* input, double* adjoint) {
    if (first == last) return;
    std::array<int, maxBlockCount> blocks;
    std::array<std::array<double, capacity>, maxBlockCount> inputs;
    std::copy_n(input, types_.count(), inputs[0].begin());
    int index = 0;
    for (blocks[0] = takeBlock(first, last); first < last; blocks[++index] = takeBlock(first, last)) {
      combineRows<true>(matrices_[blocks[index]], types_.square(), inputs[index].data(), inputs[index + 1].data());
    }
    std::array<double, capacity> current;
    for (; index >= 0; --index) {
      std::copy_n(adjoint, types_.count(), current.begin());
      addOuterProduct(byMatrices_[blocks[index]], types_.square(), inputs[index].data(), current.data());
      projectOnRows<true>(matrices_[blocks[index]], types_.square(), current.data(), adjoint);
    }
  }

  /// The adjoint of `multiplyLevels`: moves the adjoints of all products to the leaves.
  void distributeAdjoints() {
    for (int level = countLevels() - 1; level > 0; --level) {
      for (int block = levelOffsets_[level], left = levelOffsets_[level - 1]; block < levelOffsets_[level + 1];
           ++block, left += 2) {
        double* byProduct = byMatrices_[block];
        for (int entry = 0; entry < types_.area(); ++entry) byProduct[entry] *= scales_[block].factor;
        for (int offset = 0; offset < types_.area(); offset += types_.count()) {
          projectOnRows(matrices_[left + 1], types_.square(), byProduct + offset, byMatrices_[left] + offset);
          addOuterProduct(byMatrices_[left + 1], types_.square(), matrices_[left] + offset, byProduct + offset);
        }
      }
    }
  }

 private:
  static constexpr int capacity = fixedCount > 0 ? fixedCount : maxTypeCount;
  /// Two blocks a level, for up to 65,535 leaves.
  static constexpr int maxBlockCount = 32;

  struct Scale {
    /// Applied to the product of the two children.
    double factor = 1;
    /// The log of the true product over the stored one.
    double logDivisor = 0;
  };

  int countLevels() const { return static_cast<int>(levelOffsets_.size()) - 1; }

  /// Returns the largest block that starts at leaf `first` and ends by `last`, and advances `first` past it.
  int takeBlock(int& first, int last) const {
    const int level = std::min(std::countr_zero(static_cast<unsigned>(first)),
                               std::bit_width(static_cast<unsigned>(last - first)) - 1);
    const int block = levelOffsets_[level] + (first >> level);
    first += 1 << level;
    return block;
  }

  Dimension<fixedCount> types_;
  std::vector<int> levelOffsets_;
  RowBuffer matrices_;
  RowBuffer byMatrices_;
  std::vector<Scale> scales_;
};

}  // namespace cladence::lineages
