#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "support/error.hpp"

namespace cladence {

/// The limit on one label or comment, in bytes. It bounds the text that the reader buffers between trees.
inline constexpr std::ptrdiff_t maxTokenSize = 16'000'000;

/// Thrown at the end of a chunk that is not the last. The reader retries the statement when it has more text.
struct IncompleteInput {};

/// A syntax error that a truncated file would explain.
struct TruncatedInputError : Error {};

/// A line and a column, from 1. Columns count characters, and LF, CR and CRLF each end a line.
struct SourceLocation {
  double line = 1;
  double column = 1;
  bool followsCarriageReturn = false;

  void advanceOver(std::string_view text);
};

/// What ends an unquoted word, besides blanks, control characters and `[],;`.
enum WordKind : std::uint8_t {
  taxonWord = 1,    // nothing else
  newickWord = 2,   // ( ) :
  commandWord = 4,  // ( ) =
};

inline constexpr auto wordEnds = [] {
  std::array<std::uint8_t, 256> kinds{};
  constexpr std::uint8_t all = taxonWord | newickWord | commandWord;
  for (int byte = 0; byte <= ' '; ++byte) kinds[byte] = all;
  kinds['['] = kinds[']'] = kinds[','] = kinds[';'] = all;
  kinds['('] = kinds[')'] = newickWord | commandWord;
  kinds[':'] = newickWord;
  kinds['='] = commandWord;
  return kinds;
}();

constexpr bool isBlank(int byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
constexpr bool isQuote(int byte) { return byte == '\'' || byte == '"'; }
constexpr bool isDigit(int byte) { return byte >= '0' && byte <= '9'; }
constexpr bool isQuoted(std::string_view token) { return !token.empty() && isQuote(token[0]); }

/// Counts the bytes that satisfy `predicate`. An 8-bit counter for each block lets the compiler use 16 SIMD lanes.
template <class Predicate>
std::size_t countBytes(std::string_view text, Predicate predicate) {
  constexpr std::size_t blockSize = 240;
  std::size_t count = 0;
  for (std::size_t begin = 0; begin < text.size(); begin += blockSize) {
    std::uint8_t blockCount = 0;
    for (const char byte : text.substr(begin, blockSize)) blockCount += predicate(byte);
    count += blockCount;
  }
  return count;
}

/// Advances towards the end of a `newickWord`, 16 bytes at a time, and stops early in the last 16 before `last`.
[[gnu::always_inline]] inline const char* skipNewickWordBlocks(const char* position, const char* last) {
  using Block [[gnu::vector_size(16)]] = unsigned char;
  for (Block bytes; last - position >= 16; position += 16) {
    std::memcpy(&bytes, position, sizeof bytes);
    // Each of the pairs ( ) and : ; differs only in its lowest bit.
    const Block paired = bytes | 1;
    const auto isEnd =
        (bytes <= ' ') | (paired == ')') | (paired == ';') | (bytes == ',') | (bytes == '[') | (bytes == ']');
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(isEnd);
    if ((low | high) != 0) return position + (std::countr_zero(low) + (low == 0 ? std::countr_zero(high) : 0)) / 8;
  }
  return position;
}

bool isDigitSequence(std::string_view text);
bool hasLineBreak(std::string_view text);
std::string toLowerCase(std::string_view text);

/// Whether `word` is the lower-case `keyword`, in any case.
bool isKeyword(std::string_view word, std::string_view keyword);

/// Removes a token's enclosing quotes, and undoubles those inside.
std::string unquote(std::string_view token);

/// The start of a user's text in double quotes, for a message.
std::string quoteExcerpt(std::string_view text);

/// Splits Newick, NEXUS and trace files into words, quoted labels, comments and punctuation. Tokens are views of the
/// text.
class Tokenizer {
 public:
  static constexpr int endOfFile = -1;

  /// `text` starts at `origin` in the file, and `isLast` says that it runs to the file's end.
  Tokenizer(const std::string& text, SourceLocation origin, bool isLast)
      : first(text.c_str()), cursor(first), last(first + text.size()), origin(origin), isLast(isLast) {}

  const char* getPosition() const { return cursor; }
  void moveTo(const char* position) { cursor = position; }
  std::string_view getTextSince(const char* position) const { return {position, cursor}; }
  /// The buffered text after the cursor. A NUL follows it.
  std::string_view getRemainingText() const { return {cursor, last}; }

  int peek() const {
    if (cursor != last) return static_cast<unsigned char>(*cursor);
    requireEnd();
    return endOfFile;
  }

  /// Throws IncompleteInput unless the text reaches the end of the file.
  void requireEnd() const {
    if (!isLast) throw IncompleteInput{};
  }

  bool consume(char expected) {
    if (peek() != expected) return false;
    ++cursor;
    return true;
  }

  bool consume(std::string_view text);

  /// Returns the next byte.
  int skipBlanks() {
    while (isBlank(peek())) ++cursor;
    return peek();
  }

  int skipBlanksAndComments();

  /// Reads from a `[` to its `]`. Comments nest, and an annotation's quoted value may hold brackets.
  std::string_view readComment();

  /// A word, or a quoted label with its quotes; empty before punctuation. A quote inside a word is a letter.
  [[gnu::always_inline]] std::string_view readWord(WordKind kind) {
    if (isQuote(*cursor)) return readQuoted(kind);
    const auto word = readBufferedWord(kind);
    if (std::ssize(word) > maxTokenSize) failTokenTooLarge(&word.front());
    peek();
    return word;
  }

  /// The part of an unquoted word that is buffered.
  [[gnu::always_inline]] std::string_view readBufferedWord(WordKind kind) {
    const char* begin = cursor;
    const char* end = kind == newickWord ? skipNewickWordBlocks(begin, last) : begin;
    while (!(wordEnds[static_cast<unsigned char>(*end)] & kind)) ++end;
    cursor = end;
    return getTextSince(begin);
  }

  /// Skips lines that start with #, other than #NEXUS, and blanks.
  void skipHashLines();

  /// A word, a quoted label or one mark of punctuation, after any blanks and comments. Empty at the file's end.
  std::string_view readToken(WordKind kind);

  void requireUtf8(const char* begin) const;

  Error createError(const char* position, std::string_view code, std::string_view message) const;
  [[noreturn]] void failAt(const char* position, std::string_view message) const;
  [[noreturn]] void failTruncated(const char* position, std::string_view message) const;

 private:
  std::string_view readQuoted(WordKind kind);
  /// The end of the range in which a token that starts at `opening` must close.
  const char* getTokenLimit(const char* opening) const {
    return last - opening > maxTokenSize ? opening + maxTokenSize : last;
  }
  [[noreturn]] void failTokenTooLarge(const char* opening) const;
  [[noreturn]] void failUnclosed(const char* opening, std::string_view message) const;

  const char* first;
  const char* cursor;
  const char* last;
  SourceLocation origin;
  bool isLast;
};

}  // namespace cladence
