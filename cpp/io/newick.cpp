#include "io/newick.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "io/networks.hpp"
#include "io/newick_errors.hpp"
#include "support/text.hpp"
#include "support/words.hpp"
#include "tree/rounding.hpp"

namespace cladence {
namespace {

constexpr double noLength = std::numeric_limits<double>::quiet_NaN();
constexpr auto numberFormat = fast_float::chars_format::general | fast_float::chars_format::allow_leading_plus;

[[noreturn]] void failTooLarge(const Tokenizer& tokens) {
  throw tokens.createError(tokens.getPosition(), code::limit,
                           formatText("A tree may have {} million nodes, and this one has more. Split it into clades.",
                                      maxNodesInTree / 1'000'000));
}

/// Several times faster than Emscripten's memchr.
std::string_view truncateAtSemicolon(std::string_view text) {
  constexpr std::size_t blockSize = 240;
  std::size_t begin = 0;
  while (begin + blockSize < text.size() &&
         !countBytes({&text[begin], blockSize}, [](char byte) { return byte == ';'; }))
    begin += blockSize;
  return text.substr(0, text.find(';', begin));
}

/// The number of nodes, unless labels or comments hold punctuation. Rejects a tree past the limit before it allocates
/// memory.
std::size_t estimateNodeCount(const Tokenizer& tokens) {
  const auto text = truncateAtSemicolon(tokens.getRemainingText());
  std::size_t nodes = 1 + countBytes(text, [](char byte) { return byte == ',' || byte == '('; });
  if (nodes <= maxNodesInTree) {
    if (text.size() == tokens.getRemainingText().size()) tokens.requireEnd();
    return nodes;
  }
  Tokenizer lookahead = tokens;
  nodes = 1;
  for (auto token = lookahead.readToken(newickWord); !token.empty() && token != ";";
       token = lookahead.readToken(newickWord)) {
    nodes += token[0] == ',' || token[0] == '(';
    if (nodes > maxNodesInTree) failTooLarge(lookahead);
  }
  return nodes;
}

class NewickParser {
 public:
  NewickParser(Tokenizer& tokens, ParsedTree& parsed) : tokens(tokens), parsed(parsed), tree(parsed.tree) {}

  void parse() {
    const std::size_t nodes = estimateNodeCount(tokens);
    tree.parents.reserve(nodes);
    tree.lengths.reserve(nodes);
    parsed.labels.reserve(nodes / 2 + 1);
    int open = -1;
    do {
      int node = addNode(open);
      while (skipComments(node) == '(') {
        tokens.consume('(');
        open = node;
        node = addNode(open);
      }
      const auto label = readLabelAndLength(node);
      if (!label.empty() && isDigit(label[0])) checkDecimalComma(node, label);
      previousTipLabel = label;
      while (open >= 0 && tokens.consume(')')) {
        node = std::exchange(open, tree.parents[open]);
        skipComments(node);
        readLabelAndLength(node);
      }
      sibling = node;
      siblingLastWord = lastWord;
    } while (open >= 0 && tokens.consume(','));
    if (open >= 0 || !(tokens.consume(';') || tokens.peek() == Tokenizer::endOfFile)) {
      if (tokens.peek() == ':') rejectNetwork(tokens, parsed, true);
      failAfterNode(tokens, lastWord, !std::isnan(tree.lengths[sibling]), getDepth(open));
    }
  }

 private:
  int addNode(int parent) {
    if (tree.size() == maxNodesInTree) failTooLarge(tokens);
    tree.parents.push_back(parent);
    tree.lengths.push_back(noLength);
    return tree.size() - 1;
  }

  /// Keeps the comments for `node`, and returns the next byte.
  int skipComments(int node) {
    const int next = tokens.peek();
    if (next > ' ' && next != '[') [[likely]] {
      return next;
    }
    return skipCommentsAndBlanks(node);
  }

  [[gnu::noinline]] int skipCommentsAndBlanks(int node) {
    while (tokens.skipBlanks() == '[') parsed.comments.push_back({node, tokens.readComment()});
    return tokens.peek();
  }

  /// Returns the label.
  [[gnu::always_inline]] std::string_view readLabelAndLength(int node) {
    const auto label = lastWord = tokens.readWord(newickWord);
    if (!label.empty()) parsed.labels.push_back({node, label});
    if (skipComments(node) != ':') return label;
    tokens.consume(':');
    skipComments(node);
    tree.lengths[node] = readLength();
    skipComments(node);
    return label;
  }

  [[gnu::flatten]] double readLength() {
    const auto text = tokens.getRemainingText();
    double length = noLength;
    const char* end = fast_float::from_chars(text.data(), text.data() + text.size(), length, numberFormat).ptr;
    if (!std::isfinite(length) || !(wordEnds[static_cast<unsigned char>(*end)] & newickWord)) {
      return readMissingLength();
    }
    tokens.moveTo(end);
    lastWord = tokens.getTextSince(text.data());
    return length;
  }

  /// R writes a missing length as NA or NaN.
  [[gnu::noinline]] double readMissingLength() {
    if (tokens.peek() == ':') rejectNetwork(tokens, parsed, true);
    Tokenizer lookahead = tokens;
    const auto word = isQuote(tokens.peek()) ? std::string_view() : lookahead.readWord(newickWord);
    if (!isKeyword(word, "na") && !isKeyword(word, "nan") && !isKeyword(word, "-nan")) failLength(tokens);
    tokens = lookahead;
    lastWord = word;
    return noLength;
  }

  /// `A:0,5` is valid Newick for a branch of length 0 and a tip named 5, and `)0,95:1` for a tip named 95.
  void checkDecimalComma(int tip, std::string_view label) const {
    if (!isDigitSequence(siblingLastWord) || siblingLastWord.data() + siblingLastWord.size() + 1 != label.data())
      return;
    if (!looksLikeDecimals(label)) return;
    if (tokens.peek() == Tokenizer::endOfFile) return;
    const bool hasLength = !std::isnan(tree.lengths[tip]);
    const bool followsLength = !std::isnan(tree.lengths[sibling]);
    const bool followsSupport = !followsLength && !tree.isTip(sibling);
    const bool tipsAreNumbered = isDigitSequence(previousTipLabel);
    if (followsLength ? !hasLength : followsSupport && (hasLength || !tipsAreNumbered)) {
      failDecimalComma(tokens, label.data() - 1);
    }
  }

  int getDepth(int node) const {
    int depth = 0;
    for (; node >= 0; node = tree.parents[node]) ++depth;
    return depth;
  }

  Tokenizer& tokens;
  ParsedTree& parsed;
  Tree& tree;
  std::string_view lastWord;
  int sibling = 0;
  std::string_view siblingLastWord;
  std::string_view previousTipLabel;
};

/// Joins the pieces of each node. Only labels can be in quotes.
void concatenatePieces(const std::vector<ParsedTree::Piece>& pieces, int nodes, NodeText& texts) {
  if (pieces.empty()) return;
  auto& offsets = texts.ends;
  offsets.resize(nodes);
  for (const auto& [node, text] : pieces) offsets[node] += isQuoted(text) ? unquote(text).size() : text.size();
  std::uint32_t size = 0;
  for (auto& offset : offsets) offset = std::exchange(size, size + offset);
  resizeToOverwrite(texts.bytes, size);
  char* const bytes = texts.bytes.data();
  for (const auto& [node, text] : pieces) {
    char* const target = bytes + offsets[node];
    if (isQuoted(text)) {
      offsets[node] += unquote(text).copy(target, text.size());
    } else {
      forEachWord(text, [&](std::size_t offset, auto word) { std::memcpy(target + offset, &word, sizeof word); });
      offsets[node] += text.size();
    }
  }
}

void divideLengths(Tree& tree, double clockRate) {
  for (double& length : tree.lengths) {
    length /= clockRate;
    if (std::isinf(length))
      fail(code::limit, formatText("The clock rate {} makes a branch length overflow.", clockRate));
  }
  for (double& error : tree.roundingErrors) error /= clockRate;
}

}  // namespace

void parseNewick(Tokenizer& tokens, ParsedTree& parsed) {
  parsed.readLeadingComments(tokens);
  if (tokens.peek() == Tokenizer::endOfFile)
    tokens.failTruncated(tokens.getPosition(), "The file ends before its tree.");
  if (tokens.peek() == ';') tokens.failAt(tokens.getPosition(), "This tree is empty. Remove it.");
  const char* begin = tokens.getPosition();
  NewickParser(tokens, parsed).parse();
  if (countBytes(tokens.getTextSince(begin), [](char byte) { return byte == '#'; }) > 1) {
    rejectNetwork(tokens, parsed, false);
  }
}

bool readNewickStatement(Tokenizer& tokens, ParsedTree& parsed, bool isFirst) {
  Tokenizer lookahead = tokens;
  const auto opening = lookahead.readToken(newickWord);
  if (opening.empty() || opening == ";") {
    tokens = lookahead;
    return false;
  }
  if (opening != "(") {
    // Any word is Newick for a tree of one tip. It is taken as one only if it is quoted or all that the file holds.
    auto token = lookahead.readToken(newickWord);
    if (token == ":" && !lookahead.readToken(newickWord).empty()) token = lookahead.readToken(newickWord);
    const bool isLoneTip = token == ";" && (isQuoted(opening) || (isFirst && lookahead.readToken(newickWord).empty()));
    if (!isLoneTip) failOutsideTree(tokens, opening, isFirst);
  }
  parseNewick(tokens, parsed);
  return true;
}

Tree assembleTree(ParsedTree parsed) {
  concatenatePieces(parsed.labels, parsed.tree.size(), parsed.tree.labels);
  concatenatePieces(parsed.comments, parsed.tree.size(), parsed.tree.annotations);
  // Commas in comments make the parser reserve too much.
  parsed.tree.parents.shrink_to_fit();
  parsed.tree.lengths.shrink_to_fit();
  inferRoundingErrors(parsed.tree);
  if (parsed.clockRate != 1) divideLengths(parsed.tree, parsed.clockRate);
  return std::move(parsed.tree);
}

}  // namespace cladence
