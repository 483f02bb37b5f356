#pragma once

#include <string>
#include <utility>
#include <vector>

namespace cladence {

/// Values by name, in an order that means something to the reader.
template <class T>
using Named = std::vector<std::pair<std::string, T>>;

}  // namespace cladence
