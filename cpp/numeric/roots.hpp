#pragma once

#include <functional>

namespace cladence {

/// A zero of `function` between `low` and `high`, where its finite values must differ in sign. `tolerance` is
/// absolute; 0 asks for the last bits.
double findRoot(const std::function<double(double)>& function, double low, double high, double tolerance);

}  // namespace cladence
