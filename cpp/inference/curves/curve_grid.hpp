#pragma once

#include <optional>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"

namespace cladence {

/// The options `ages` and `points`.
struct CurveGrid {
  std::optional<std::vector<double>> ages;
  int points = 0;

  /// Returns the given ages, or else `points` evenly from `origin` to the present.
  std::vector<double> listAges(double origin) const {
    std::vector<double> listed = ages.value_or(std::vector<double>());
    for (int index = points - 1; !ages && index >= 0; --index) {
      listed.push_back(origin * (static_cast<double>(index) / (points - 1)));
    }
    for (const double age : listed) {
      if (age > origin) failOption("ages", age, formatText("has {}, which is before the origin at {}.", age, origin));
    }
    return listed;
  }
};

}  // namespace cladence
