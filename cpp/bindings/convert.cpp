#include "bindings/convert.hpp"

namespace cladence {

using emscripten::val;

std::vector<val> createKeys(std::span<const std::string_view> names) {
  std::vector<val> keys;
  keys.reserve(names.size());
  for (const auto name : names) keys.emplace_back(std::string(name));
  return keys;
}

std::vector<std::string> listDefinedKeys(const val& object) {
  std::vector<std::string> keys;
  fromJs(val::global("Object").call<val>("keys", object), keys);
  std::erase_if(keys, [&](const std::string& key) { return object[key].isUndefined(); });
  return keys;
}

std::size_t getLength(const val& array) { return array["length"].as<std::size_t>(); }

}  // namespace cladence
