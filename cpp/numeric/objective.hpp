#pragma once

#include <functional>
#include <vector>

namespace cladence {

using Point = std::vector<double>;

/// A smooth function to maximize in a box. Its coordinates are like logarithms: a step of 1 is large in each.
struct Objective {
  /// Minus infinity or NaN marks an infeasible point.
  std::function<double(const Point&)> value;
  /// Optional: without it, the gradient is from finite differences.
  std::function<double(const Point&, Point& gradient)> valueAndGradient;
  Point lower;
  Point upper;
};

}  // namespace cladence
