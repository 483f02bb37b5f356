#pragma once

#include <array>
#include <span>
#include <vector>

#include "numeric/lagrange.hpp"

namespace cladence {

struct Weighted {
  double value = 0;
  double weight = 1;
};

inline constexpr int nodesInPanel = 8;

/// Chebyshev nodes on (-1, 1), rounded to 32nds so that each is a sum of a few powers of two.
inline constexpr std::array<double, nodesInPanel> panelNodes{-31. / 32, -27. / 32, -18. / 32, -6. / 32,
                                                             6. / 32,   18. / 32,  27. / 32,  31. / 32};
inline constexpr auto panelBasis = computeLagrangeBasis(panelNodes);

/// At this level a compressed sum of a function that is smooth on a log scale is exact to rounding.
inline constexpr int finestLevel = 6;

/// Approximates a sum over many values in [0, 1] by one over few. Each octave has 2^level panels, and a panel's values
/// are replaced by nodes whose weights match their first moments. A weight may be negative.
class Compressor {
 public:
  /// Whether a panel with no more values than nodes keeps them as they are.
  enum class Sparse { kept, replaced };

  Compressor(int level, Sparse sparse) : level_(level), sparse_(sparse) {}

  void add(double fraction, double weight = 1);

  /// Zeros come first, as one term.
  std::vector<Weighted> terms(double scale = 1) const;

 private:
  struct Panel {
    int count = 0;
    std::array<double, nodesInPanel> moments{};
    std::array<Weighted, nodesInPanel> firstValues{};
  };

  int level_;
  Sparse sparse_;
  double zeros_ = 0;
  std::vector<Panel> panels_;  // by decreasing value
};

/// Compresses terms whose values run from 0 to `top`.
std::vector<Weighted> compress(std::span<const Weighted> terms, double top, int level);

}  // namespace cladence
