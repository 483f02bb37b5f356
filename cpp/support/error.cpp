#include "support/error.hpp"

#include "support/text.hpp"

namespace cladence {

void fail(std::string_view code, std::string_view message) { throw Error{std::string(code), std::string(message)}; }

void failOption(std::string_view option, std::optional<double> value, std::string_view reason) {
  throw Error{.code = std::string(code::invalidOption),
              .message = formatText("{} {}", option, reason),
              .option = std::string(option),
              .value = value,
              .reason = std::string(reason)};
}

}  // namespace cladence
