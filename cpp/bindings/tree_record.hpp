#pragma once

#include <emscripten/val.h>

#include <string>
#include <string_view>

#include "tree/tree.hpp"

// JavaScript holds a tree as one Uint8Array, cheap to make and to post to a worker. js/tree.ts reads the same layout.
namespace cladence {

emscripten::val toRecord(const Tree& tree);
Tree fromRecord(const emscripten::val& record);

/// Conversions to and from a Uint8Array. They copy, because a view of the heap is detached when memory grows.
emscripten::val toByteArray(std::string_view bytes);
std::string fromByteArray(const emscripten::val& array);

}  // namespace cladence
