#pragma once

#include <vector>

namespace cladence {

/// Small, and by rows.
using Matrix = std::vector<std::vector<double>>;

}  // namespace cladence
