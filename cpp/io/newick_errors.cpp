#include "io/newick_errors.hpp"

#include "support/text.hpp"

namespace cladence {
namespace {

constexpr std::string_view quotingAdvice = "Put a label that holds spaces or any of ( ) [ ] , : ; in single quotes.";

void rejectControlCharacter(const Tokenizer& tokens, const char* position) {
  const auto byte = static_cast<unsigned char>(*position);
  if (byte >= ' ') return;
  tokens.failAt(
      position,
      formatText("The control character {} is not allowed here. The file is damaged, or is not plain UTF-8 text.",
                 int{byte}));
}

/// Whether the remaining text is one line that ends in a file extension, or has a directory separator and no tree.
bool isFilePath(const Tokenizer& tokens) {
  constexpr std::size_t maxPathSize = 4096;
  auto text = tokens.getRemainingText();
  if (text.size() > maxPathSize) return false;
  tokens.requireEnd();
  while (isBlank(text.back())) text.remove_suffix(1);
  if (hasLineBreak(text) || text.contains(';')) return false;
  const auto extension = toLowerCase(text.substr(text.rfind('.') + 1));
  const bool hasExtension = text.contains('.') && !extension.empty() &&
                            extension.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
  return hasExtension || (!text.contains('(') && text.find_first_of("/\\") != std::string_view::npos);
}

}  // namespace

bool looksLikeDecimals(std::string_view word) {
  return !word.empty() && isDigit(word[0]) && isDigit(word.back()) &&
         word.find_first_not_of("0123456789eE+-") == std::string_view::npos;
}

void failDecimalComma(const Tokenizer& tokens, const char* comma) {
  tokens.failAt(comma,
                "This looks like a decimal comma. Write numbers with a decimal point, or, if the digits after the "
                "comma name a tip, put them in single quotes.");
}

void failLength(Tokenizer tokens) {
  const char* position = tokens.getPosition();
  if (tokens.peek() == '{') {
    throw tokens.createError(position, code::unsupportedFormat,
                             "This is a SIMMAP tree, whose branches list character states. Export it without the map, "
                             "such as with ape::write.tree.");
  }
  const auto word = tokens.readWord(newickWord);
  const char* end = tokens.getPosition();
  if (tokens.skipBlanks() == Tokenizer::endOfFile) {
    tokens.failTruncated(position, "The file ends in the middle of a branch length. It was cut short: copy it again.");
  }
  if (word.empty()) tokens.failAt(position, "A branch length must follow this colon. Add it, or remove the colon.");
  const auto advice =
      hasLineBreak(tokens.getTextSince(end))
          ? "If a line break splits the number, join the lines."
          : "Write a finite number such as 0.25 or 1e-3, or quote the label if the colon is part of it.";
  tokens.failAt(position, formatText("{} is not a branch length. {}", quoteExcerpt(word), advice));
}

void failAfterNode(Tokenizer tokens, std::string_view lastWord, bool hasLength, int depth) {
  const char* position = tokens.getPosition();
  const int next = tokens.peek();
  const auto unclosed = formatText("{}{} still open. ", depth, depth == 1 ? " bracket" : " brackets");
  if (next == Tokenizer::endOfFile) {
    tokens.failTruncated(
        position, formatText("The file ends inside a tree, with {}It was cut short, or a ) is missing.", unclosed));
  }
  rejectControlCharacter(tokens, position);
  const auto fail = [&](std::string_view message) { tokens.failAt(position, message); };
  const bool isOnNewLine = hasLineBreak(tokens.getTextSince(lastWord.data() + lastWord.size()));
  if (next == ';') fail(formatText("The tree ends with {}Add the missing ). {}", unclosed, quotingAdvice));
  if (next == ']') fail(formatText("This ] closes no comment. Remove it. {}", quotingAdvice));
  if (next == ':') fail(formatText("A branch can have only one length. {}", quotingAdvice));
  if (next == ')') fail("This ) closes nothing. Remove it, or add the missing (.");
  if (next == ',') {
    tokens.consume(',');
    if (isDigitSequence(lastWord) && looksLikeDecimals(tokens.readWord(newickWord))) failDecimalComma(tokens, position);
    fail("This comma is outside the tree's brackets. Add the missing (, or end each tree with a semicolon.");
  }
  const bool followsTreeCommand = isKeyword(lastWord, "tree") || isKeyword(lastWord, "utree");
  if (depth == 0 && (next == '(' || isOnNewLine || lastWord.empty() || followsTreeCommand)) {
    fail("A semicolon is missing before this. End each tree with one.");
  }
  if (next == '(')
    fail(formatText("A comma is missing before this (, or the tree before it is unfinished. {}", quotingAdvice));
  const auto pair = formatText("{} and {}", quoteExcerpt(lastWord), quoteExcerpt(tokens.readWord(newickWord)));
  if (isOnNewLine) {
    fail(formatText("A line break is between {}. Join the wrapped lines if they are one {}, or add the missing comma.",
                    pair, hasLength ? "number" : "label"));
  }
  if (hasLength) fail(formatText("A comma is missing between {}. Add it.", pair));
  if (isQuoted(lastWord)) fail(formatText("No comma is between {}. Write a quote inside a quoted label twice.", pair));
  tokens.failAt(position,
                formatText("A space or comment is between {}. {} If they are two tips, add the missing comma.", pair,
                           quotingAdvice));
}

void failOutsideTree(Tokenizer tokens, std::string_view word, bool isFirst) {
  if (isFirst && isFilePath(tokens)) {
    tokens.failAt(word.data(),
                  "This is a file's path or URL, and not its content. Read the file, and pass its text or bytes.");
  }
  rejectControlCharacter(tokens, word.data());
  const auto advice = isFirst ? "Remove any title line or other text, or put it in [square brackets]."
                              : "Remove text between or after trees, or put it in [square brackets], and check that "
                                "no ( is missing.";
  tokens.failAt(word.data(), formatText("A tree starts with (, but {} is here. {}", quoteExcerpt(word), advice));
}

}  // namespace cladence
