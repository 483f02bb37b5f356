#include "bindings/expose.hpp"

#include <exception>
#include <new>
#include <stdexcept>

#include "support/error.hpp"
#include "support/text.hpp"

namespace cladence {

emscripten::val callGuarded(emscripten::val (*call)(const emscripten::val&), const emscripten::val& input) {
  auto outcome = emscripten::val::object();
  const auto setError = [&](std::string_view code, std::string message) {
    outcome.set("error", toJs(Error{std::string(code), std::move(message)}));
  };
  const auto setMemoryError = [&] { setError(code::limit, "Out of memory. Use fewer or smaller trees in one call."); };
  try {
    outcome.set("value", call(input));
  } catch (const Error& error) {
    outcome.set("error", toJs(error));
  } catch (const std::bad_alloc&) {
    setMemoryError();
  } catch (const std::length_error&) {
    setMemoryError();
  } catch (const std::exception& error) {
    setError(code::internal, formatText("Cladence failed unexpectedly: {}", error.what()));
  }
  return outcome;
}

}  // namespace cladence
