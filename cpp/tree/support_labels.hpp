#pragma once

#include <string_view>

namespace cladence {

/// The part of an internal node's label that describes its branch, as opposed to naming its clade: all of 95, 81.4/96,
/// 82|70, 82/NA and [pp1=0.9]; 97 in 97:Aves; 91 in Node2/91. Empty if there is none.
std::string_view extractSupport(std::string_view label);

}  // namespace cladence
