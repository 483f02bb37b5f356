// This file compiles fmt for the whole core, and only for the types that it formats.
#define FMT_BUILTIN_TYPES 0
#define FMT_OPTIMIZE_SIZE 2

#include "support/text.hpp"

#include <fmt/compile.h>
#include <fmt/format-inl.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

template auto fmt::detail::dragonbox::to_decimal(double) noexcept -> decimal_fp<double>;

template <>
struct fmt::formatter<cladence::detail::TextArgument> {
  static constexpr auto parse(format_parse_context& context) { return context.begin(); }

  static auto format(const cladence::detail::TextArgument& argument, format_context& context) {
    std::string text(argument.text);
    if (argument.isNumber) {
      const double value = argument.number;
      const double decimals = value == std::floor(value) ? 0 : 5 - std::floor(std::log10(std::abs(value)));
      const double factor = std::pow(10.0, decimals);
      cladence::appendExact(text, decimals > 0 && std::isfinite(factor) ? std::round(value * factor) / factor : value);
    }
    return std::copy(text.begin(), text.end(), context.out());
  }
};

namespace cladence {

void appendExact(std::string& text, double value) {
  std::array<char, 32> digits{};
  text.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value));
}

void appendInteger(std::string& text, std::int64_t value) { text += fmt::format_int(value).c_str(); }

std::string detail::formatArguments(fmt::string_view pattern, std::initializer_list<TextArgument> arguments) {
  const std::vector<fmt::format_args::format_arg> list(arguments.begin(), arguments.end());
  return fmt::vformat(pattern, {list.data(), static_cast<int>(list.size())});
}

}  // namespace cladence
