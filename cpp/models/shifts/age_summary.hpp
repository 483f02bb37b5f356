#pragma once

#include <cstddef>
#include <vector>

#include "numeric/compression.hpp"

namespace cladence {

/// Gives a short quadrature rule for the sum of a smooth function over the ages in any interval, in logarithmic time.
class AgeSummary {
 public:
  explicit AgeSummary(std::vector<double> ages);

  /// Appends terms for the ages in (`younger`, `older`], as distances from `younger`. They are densest near `younger`,
  /// where the function may vary on a log scale.
  void appendTerms(double younger, double older, std::vector<Weighted>& terms) const;

 private:
  /// A run of consecutive ages, with the two-point Gauss rule that has its first three moments.
  struct Block {
    Weighted first;
    Weighted second;
  };

  void summarize(std::size_t block, std::size_t begin, std::size_t end);

  std::vector<double> ages_;
  /// A binary heap: block 1 has all ages, and block b has the halves 2b and 2b + 1.
  std::vector<Block> blocks_;
};

}  // namespace cladence
