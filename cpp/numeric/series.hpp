#pragma once

#include <utility>
#include <vector>

namespace cladence {

/// Numbers in a result whose count grows with the tree. JavaScript gets them as a Float64Array.
struct Series : std::vector<double> {
  using vector::vector;
  Series(std::vector<double> values) : vector(std::move(values)) {}
};

}  // namespace cladence
