#pragma once

#include <emscripten/bind.h>

#include <type_traits>

#include "bindings/convert.hpp"
#include "bindings/schema.hpp"

namespace cladence {

/// Runs `call(input)` and returns `{ value }` or `{ error }`. An exception that reached JavaScript would leak C++
/// stack.
emscripten::val callGuarded(emscripten::val (*call)(const emscripten::val&), const emscripten::val& input);

/// Makes a function from one request to one result callable from JavaScript.
template <auto function>
void expose(const char* name) {
  using emscripten::val;
  using Request = decltype([]<class Returned, class Argument>(Returned (*)(Argument)) {
    return std::remove_cvref_t<Argument>{};
  }(+function));
  using Result = std::remove_cvref_t<std::invoke_result_t<decltype(function), Request>>;
  registerSchemas(name, getSchema<Request>(), getSchema<Result>());
  emscripten::function(
      name, +[](const val& input) {
        return callGuarded(
            [](const val& argument) {
              const auto result = [&] {
                Request request{};
                fromJs(argument, request);
                return function(std::move(request));
              }();
              return toJs(result);
            },
            input);
      });
}

}  // namespace cladence
