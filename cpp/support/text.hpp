#pragma once

#include <fmt/base.h>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

namespace cladence {

/// Leaves the new bytes uninitialized. The standard resize fills them one at a time in Emscripten's library.
inline void resizeToOverwrite(std::string& text, std::size_t size) {
  text.resize_and_overwrite(size, [](char* /*bytes*/, std::size_t count) { return count; });
}

/// Appends the shortest digits that parse back to the same bits.
void appendExact(std::string& text, double value);
void appendInteger(std::string& text, std::int64_t value);

namespace detail {

/// Trivially destructible, so that a call needs no clean-up code.
struct TextArgument {
  explicit TextArgument(std::string_view value) : text(value) {}
  explicit TextArgument(const char& value) : text(&value, 1) {}
  template <class Number>
    requires std::is_arithmetic_v<Number>
  explicit TextArgument(const Number& value) : number(static_cast<double>(value)), isNumber(true) {}

  std::string_view text;
  double number = 0;
  bool isNumber = false;
};

std::string formatArguments(fmt::string_view pattern, std::initializer_list<TextArgument> arguments);

}  // namespace detail

/// fmt::format for messages and labels: a number that is not an integer keeps six significant digits.
template <class... Arguments>
std::string formatText(fmt::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  return detail::formatArguments(pattern.get(), {detail::TextArgument(arguments)...});
}

}  // namespace cladence
