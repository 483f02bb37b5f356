#include "io/tokenizer.hpp"

#include <algorithm>
#include <boost/nowide/utf/utf.hpp>

#include "support/text.hpp"

namespace cladence {
namespace {

constexpr bool startsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

bool skipCharacter(const char*& position, const char* end) {
  namespace utf = boost::nowide::utf;
  return utf::is_valid_codepoint(utf::utf_traits<char>::decode(position, end));
}

}  // namespace

void SourceLocation::advanceOver(std::string_view text) {
  if (text.empty()) return;
  line +=
      countBytes(text, [](char byte) { return byte == '\n'; }) - (followsCarriageReturn && text[0] == '\n' ? 1.0 : 0.0);
  for (auto offset = text.find('\r'); offset != std::string_view::npos; offset = text.find('\r', offset + 1)) {
    line += offset + 1 == text.size() || text[offset + 1] != '\n';
  }
  followsCarriageReturn = text.back() == '\r';
  const std::size_t lineStart = text.find_last_of("\r\n") + 1;
  column = (lineStart > 0 ? 1 : column) + countBytes(text.substr(lineStart), startsCharacter);
}

bool isDigitSequence(std::string_view text) { return !text.empty() && std::ranges::all_of(text, isDigit); }

bool hasLineBreak(std::string_view text) {
  bool found = false;
  for (const char byte : text) found |= (byte == '\n') | (byte == '\r');
  return found;
}

std::string toLowerCase(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) byte += byte >= 'A' && byte <= 'Z' ? 'a' - 'A' : 0;
  return lower;
}

bool isKeyword(std::string_view word, std::string_view keyword) {
  return word.size() == keyword.size() && toLowerCase(word) == keyword;
}

std::string unquote(std::string_view token) {
  if (!isQuoted(token)) return std::string(token);
  std::string text;
  for (std::size_t offset = 1; offset + 1 < token.size(); offset += token[offset] == token[0] ? 2 : 1)
    text += token[offset];
  return text;
}

std::string quoteExcerpt(std::string_view text) {
  constexpr std::size_t maxLength = 60;
  const char* position = text.data();
  const char* end = position + text.size();
  std::string excerpt = "\"";
  while (position != end && excerpt.size() < maxLength) {
    const char* begin = position;
    const bool isPrintable = skipCharacter(position, end) && static_cast<unsigned char>(*begin) >= ' ';
    excerpt += isPrintable ? std::string_view(begin, position) : "?";
  }
  return excerpt + (position == end ? "\"" : "...\"");
}

bool Tokenizer::consume(std::string_view text) {
  const char* begin = cursor;
  for (const char byte : text) {
    if (peek() != static_cast<unsigned char>(byte)) {
      cursor = begin;
      return false;
    }
    ++cursor;
  }
  return true;
}

int Tokenizer::skipBlanksAndComments() {
  while (skipBlanks() == '[') readComment();
  return peek();
}

std::string_view Tokenizer::readComment() {
  const char* opening = cursor;
  const bool isAnnotation = opening[1] == '&';
  const char* limit = getTokenLimit(opening);
  int depth = 0;
  for (const char* current = opening; current != limit; ++current) {
    if (*current == '[') {
      ++depth;
    } else if (*current == ']' && --depth == 0) {
      cursor = current + 1;
      return getTextSince(opening);
    } else if (*current == '"' && isAnnotation && (current[-1] == '=' || current[-1] == '{' || current[-1] == ',')) {
      current = std::find(current + 1, limit, '"');
      if (current == limit) break;
    }
  }
  failUnclosed(opening, "This comment is never closed. Add its ], and check that its brackets and quotes pair up.");
}

std::string_view Tokenizer::readQuoted(WordKind kind) {
  const char* opening = cursor;
  const char* limit = getTokenLimit(opening);
  do {
    const char* closing = std::find(std::min(cursor + 1, limit), limit, *opening);
    if (closing == limit) {
      failUnclosed(opening, "This quote is never closed. Close it, and write a quote inside a label twice.");
    }
    cursor = closing + 1;
  } while (peek() == *opening);
  // Only a NEXUS command has multi-line strings. In a label, a line break indicates wrapping or a stray quote.
  if (kind != commandWord && hasLineBreak(getTextSince(opening))) {
    failAt(opening, "This quoted label runs over a line break. Join the wrapped lines, or remove a stray quote.");
  }
  return getTextSince(opening);
}

std::string_view Tokenizer::readToken(WordKind kind) {
  if (skipBlanksAndComments() == endOfFile) return getRemainingText();
  const char* begin = cursor;
  if (readWord(kind).empty()) ++cursor;
  return getTextSince(begin);
}

void Tokenizer::skipHashLines() {
  while (skipBlanks() == '#') {
    Tokenizer lookahead = *this;
    if (isKeyword(lookahead.readWord(newickWord), "#nexus")) return;
    while (peek() != '\n' && peek() != '\r' && peek() != endOfFile) ++cursor;
  }
}

void Tokenizer::requireUtf8(const char* begin) const {
  char allBits = 0;
  for (const char byte : getTextSince(begin)) allBits |= byte;
  if (!(allBits & 0x80)) return;
  for (const char* position = begin; position != cursor;) {
    const char* character = position;
    if (skipCharacter(position, cursor)) continue;
    throw createError(character, code::unsupportedFormat, "This character is not UTF-8. Save the file as UTF-8 text.");
  }
}

Error Tokenizer::createError(const char* position, std::string_view code, std::string_view message) const {
  SourceLocation location = origin;
  location.advanceOver({first, position});
  return {std::string(code), formatText("Line {}, column {}: {}", location.line, location.column, message),
          location.line, location.column};
}

void Tokenizer::failAt(const char* position, std::string_view message) const {
  throw createError(position, code::syntax, message);
}

void Tokenizer::failTruncated(const char* position, std::string_view message) const {
  throw TruncatedInputError{createError(position, code::syntax, message)};
}

void Tokenizer::failTokenTooLarge(const char* opening) const {
  throw createError(opening, code::limit,
                    formatText("A label or comment may have {} MB, and this one has more. Check that it is closed.",
                               maxTokenSize / 1'000'000));
}

void Tokenizer::failUnclosed(const char* opening, std::string_view message) const {
  if (getTokenLimit(opening) != last) failTokenTooLarge(opening);
  requireEnd();
  std::string_view enclosed(opening, last);
  while (isBlank(enclosed.back())) enclosed.remove_suffix(1);
  // A stray quote or bracket may enclose whole trees, which is not a truncation.
  if (hasLineBreak(enclosed) || enclosed.contains(");") || enclosed.back() == ';') {
    failAt(opening, message);
  }
  failTruncated(opening, message);
}

}  // namespace cladence
