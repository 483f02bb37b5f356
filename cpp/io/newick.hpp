#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/tokenizer.hpp"
#include "tree/tree.hpp"

namespace cladence {

/// A tree whose labels and comments are views of the file's text, so that a discarded tree is cheap.
struct ParsedTree {
  struct Piece {
    int node;
    std::string_view text;
  };

  Tree tree;
  std::vector<Piece> labels;  // in file order, with their quotes; none is empty
  std::vector<Piece> comments;
  /// From MrBayes' [&clockrate=...]: the lengths in the file are times multiplied by it.
  double clockRate = 1;

  /// Reads the comments before a tree. [&R], [&U], [&W] and [&clockrate] set fields; any other annotates the root.
  void readLeadingComments(Tokenizer& tokens);
};

/// Reads one tree and its semicolon, which the file's last tree may lack.
void parseNewick(Tokenizer& tokens, ParsedTree& parsed);

/// Reads the next tree of a Newick file. False if only blanks, comments or a stray semicolon were there.
bool readNewickStatement(Tokenizer& tokens, ParsedTree& parsed, bool isFirst);

/// Copies the labels and comments out of the text, infers the rounding of the lengths, and divides by the clock rate.
Tree assembleTree(ParsedTree parsed);

}  // namespace cladence
