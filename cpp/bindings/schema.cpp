#include "bindings/schema.hpp"

#include <emscripten/bind.h>

#include <string>
#include <vector>

namespace cladence {
namespace {

using emscripten::val;

struct CallSchemas {
  const char* name;
  const Schema* request;
  const Schema* result;
};

// Constant-initialized, so that it is ready before the bindings of any file register.
constinit std::vector<CallSchemas> calls;

/// Returns `{ kind, children }`, where `children` is keyed by field name or by index.
val describeSchema(const Schema& schema) {
  constexpr std::array kindNames{"scalar", "array", "map", "variant", "aggregate"};
  val children = val::object();
  for (std::size_t index = 0; index < schema.children.size(); ++index) {
    children.set(schema.names ? val(std::string(schema.names[index])) : val(index),
                 describeSchema(*schema.children[index]));
  }
  val description = val::object();
  description.set("kind", kindNames[std::to_underlying(schema.kind)]);
  description.set("children", children);
  return description;
}

val describeCalls() {
  val descriptions = val::object();
  for (const auto& [name, request, result] : calls) {
    val description = val::object();
    description.set("input", describeSchema(*request));
    description.set("output", describeSchema(*result));
    descriptions.set(name, description);
  }
  return descriptions;
}

}  // namespace

void registerSchemas(const char* callName, const Schema* request, const Schema* result) {
  calls.push_back({callName, request, result});
}

EMSCRIPTEN_BINDINGS(schema) { emscripten::function("describeCalls", describeCalls); }

}  // namespace cladence
