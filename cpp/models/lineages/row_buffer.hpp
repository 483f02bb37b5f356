#pragma once

#include <cstddef>
#include <cstring>
#include <vector>

namespace cladence::lineages {

/// A matrix of doubles that keeps its allocation from one evaluation of the likelihood to the next.
class RowBuffer {
 public:
  /// Keeps the existing rows if `width` is unchanged. New rows have unspecified values.
  void resize(std::size_t rowCount, std::size_t width) {
    width_ = width;
    if (values_.size() < rowCount * width) values_.resize(rowCount * width);
  }

  void assignZeros(std::size_t rowCount, std::size_t width) {
    resize(rowCount, width);
    if (rowCount > 0) std::memset(values_.data(), 0, rowCount * width * sizeof(double));
  }

  double* operator[](std::size_t row) { return values_.data() + row * width_; }
  const double* operator[](std::size_t row) const { return values_.data() + row * width_; }

 private:
  std::vector<double> values_;
  std::size_t width_ = 0;
};

}  // namespace cladence::lineages
