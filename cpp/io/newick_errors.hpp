#pragma once

#include <string_view>

#include "io/tokenizer.hpp"

// The parser locates a syntax error; these functions diagnose its likely cause.
namespace cladence {

/// Whether a word could be what follows a decimal comma, such as 25 or 5e-3.
bool looksLikeDecimals(std::string_view word);

[[noreturn]] void failDecimalComma(const Tokenizer& tokens, const char* comma);

/// No finite number follows a colon.
[[noreturn]] void failLength(Tokenizer tokens);

/// The token after a node is invalid. `lastWord` is its length or else its label, and `depth` counts the open brackets.
[[noreturn]] void failAfterNode(Tokenizer tokens, std::string_view lastWord, bool hasLength, int depth);

/// `word` is where a tree should start.
[[noreturn]] void failOutsideTree(Tokenizer tokens, std::string_view word, bool isFirst);

}  // namespace cladence
