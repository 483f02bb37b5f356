#include "io/revbayes.hpp"

namespace cladence {
namespace {

/// Skips columns up to the end of the line or the start of a tree. Returns whether there is a tree.
bool findTreeInLine(Tokenizer& tokens) {
  while (true) {
    const char* begin = tokens.getPosition();
    const int next = tokens.skipBlanks();
    if (next == Tokenizer::endOfFile || hasLineBreak(tokens.getTextSince(begin))) return false;
    Tokenizer lookahead = tokens;
    if (next == '[') lookahead.readComment();
    if (lookahead.peek() == '(' || (next == '[' && tokens.getRemainingText().starts_with("[&"))) return true;
    if (next != '[') lookahead.readToken(newickWord);
    tokens = lookahead;
  }
}

}  // namespace

bool readTraceRow(Tokenizer& tokens, ParsedTree& parsed) {
  tokens.skipHashLines();
  const auto iteration = tokens.readToken(newickWord);
  if (iteration.empty()) return false;
  tokens.moveTo(iteration.data());
  const bool hasTree = findTreeInLine(tokens);
  if (!hasTree) {
    if (isKeyword(unquote(iteration), "iteration")) return false;
    constexpr auto message = "This row of the trace has no tree. Give the .trees file of the run, not its .log file.";
    if (tokens.peek() == Tokenizer::endOfFile) tokens.failTruncated(iteration.data(), message);
    tokens.failAt(iteration.data(), message);
  }
  if (tokens.getPosition() != iteration.data()) parsed.tree.name = unquote(iteration);
  parseNewick(tokens, parsed);
  tokens.requireUtf8(iteration.data());
  if (findTreeInLine(tokens)) {
    throw tokens.createError(tokens.getPosition(), code::unsupportedFormat,
                             "This row of the trace has a second tree. Keep one column of trees in a file.");
  }
  return true;
}

}  // namespace cladence
