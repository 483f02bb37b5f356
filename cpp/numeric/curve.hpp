#pragma once

#include <algorithm>
#include <vector>

#include "numeric/sorting.hpp"

namespace cladence {

/// Linear between increasing ages, and constant beyond them.
struct Curve {
  std::vector<double> ages;
  std::vector<double> values;

  struct Line {
    double age = 0;
    double value = 0;
    double slope = 0;

    double operator()(double at) const { return value + slope * (at - age); }
  };

  /// Returns the segment that contains `age`; at a breakpoint, the younger one.
  Line getSegment(double age) const { return getSegmentBefore(std::ranges::lower_bound(ages, age) - ages.begin()); }

  /// Returns the segment that ends at `ages[next]`.
  Line getSegmentBefore(std::size_t next) const {
    if (next == 0) return {.value = values.front()};
    if (next == ages.size()) return {.value = values.back()};
    return {ages[next], values[next], (values[next] - values[next - 1]) / (ages[next] - ages[next - 1])};
  }

  double operator()(double age) const { return getSegment(age)(age); }
};

/// Returns the breakpoints of all `curves` between 0 and `horizon`, in order, and then `horizon`.
inline std::vector<double> collectBreakpoints(std::initializer_list<const Curve*> curves, double horizon) {
  std::vector<double> breakpoints{horizon};
  for (const Curve* curve : curves) {
    for (const double age : curve->ages) {
      if (age > 0 && age < horizon) breakpoints.push_back(age);
    }
  }
  sortAscending(breakpoints);
  return breakpoints;
}

}  // namespace cladence
