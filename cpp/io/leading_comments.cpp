#include <fast_float/fast_float.h>

#include <cmath>
#include <optional>

#include "io/newick.hpp"
#include "numeric/constants.hpp"

namespace cladence {
namespace {

/// Parses a number or a quotient of two, between blanks. NaN for other text and for a result that is not finite.
double parseRatio(std::string_view text) {
  const auto parseNumber = [](std::string_view digits) {
    while (!digits.empty() && isBlank(digits.front())) digits.remove_prefix(1);
    while (!digits.empty() && isBlank(digits.back())) digits.remove_suffix(1);
    double value = notANumber;
    const char* end = digits.data() + digits.size();
    return fast_float::from_chars(digits.data(), end, value).ptr == end ? value : notANumber;
  };
  const std::size_t slash = text.find('/');
  const double divisor = slash == std::string_view::npos ? 1 : parseNumber(text.substr(slash + 1));
  const double ratio = parseNumber(text.substr(0, slash)) / divisor;
  return std::isfinite(ratio) ? ratio : notANumber;
}

/// The text of the value in MrBayes' [&clockrate=value]. A list of several keys is another program's annotation.
std::optional<std::string_view> findClockRate(std::string_view comment) {
  constexpr std::string_view key = "[&clockrate";
  if (!comment.starts_with(key)) return {};
  const std::size_t equals = comment.find_first_not_of(' ', key.size());
  if (comment[equals] != '=' || comment.rfind('=') != equals) return {};
  return comment.substr(equals + 1, comment.size() - equals - 2);
}

}  // namespace

void ParsedTree::readLeadingComments(Tokenizer& tokens) {
  while (tokens.skipBlanks() == '[') {
    const auto comment = tokens.readComment();
    const auto command = toLowerCase(comment.substr(0, 4));
    if (command == "[&r]") {
      tree.rooting = Rooting::rooted;
    } else if (command == "[&u]") {
      tree.rooting = Rooting::unrooted;
    } else if (command.starts_with("[&w") && (isBlank(command[3]) || isDigit(command[3]))) {
      tree.weight = parseRatio(comment.substr(3, comment.size() - 4));
      if (!(tree.weight >= 0))
        tokens.failAt(comment.data(), "A tree's weight must be a number of 0 or more, or a fraction such as 1/3.");
    } else if (const auto rate = findClockRate(comment)) {
      clockRate = parseRatio(*rate);
      if (!(clockRate > 0)) tokens.failAt(comment.data(), "A tree's clock rate must be a number above 0.");
    } else {
      comments.push_back({0, comment});
    }
  }
}

}  // namespace cladence
