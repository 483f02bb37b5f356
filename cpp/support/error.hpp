#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace cladence {

/// The stable codes of CladenceError.
namespace code {
inline constexpr std::string_view syntax = "syntax";
inline constexpr std::string_view unsupportedFormat = "unsupported-format";
inline constexpr std::string_view limit = "limit";
inline constexpr std::string_view invalidOption = "invalid-option";
inline constexpr std::string_view missingLengths = "missing-lengths";
inline constexpr std::string_view negativeLength = "negative-length";
inline constexpr std::string_view notUltrametric = "not-ultrametric";
inline constexpr std::string_view unrooted = "unrooted";
inline constexpr std::string_view tooFewTips = "too-few-tips";
inline constexpr std::string_view unknownTip = "unknown-tip";
inline constexpr std::string_view sameTaxa = "same-taxa";
inline constexpr std::string_view unsuitableTree = "unsuitable-tree";
inline constexpr std::string_view internal = "internal";
}  // namespace code

/// Thrown for every failure. The message says what is wrong, where, and what to do. It writes the names of
/// options and functions in backticks, which the command line replaces by its flags and commands.
struct Error {
  std::string code;
  std::string message;
  /// The location in a file, from 1; 0 where the error has none.
  double line = 0;
  double column = 0;
  /// The path of the invalid option, such as `sampling.totalSpecies`. `message` is `option`, a space and `reason`.
  std::optional<std::string> option;
  std::optional<double> value;
  std::optional<std::string> reason;
};

struct Warning {
  std::string code;
  std::string message;
};

[[noreturn]] void fail(std::string_view code, std::string_view message);

/// Throws `invalid-option`. `reason` completes a sentence whose subject is `option`, so that each interface can put its
/// own flag or field label there.
[[noreturn]] void failOption(std::string_view option, std::optional<double> value, std::string_view reason);

}  // namespace cladence
