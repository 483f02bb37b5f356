#pragma once

#include <string>
#include <vector>

#include "io/newick.hpp"
#include "tree/text_index.hpp"

namespace cladence {

bool endsBlock(std::string_view word);

/// ape misreads punctuation in an internal node's label in NEXUS, even in quotes. Such a label is written as the node's
/// first comment, between this prefix and `labelCommentSuffix`.
inline constexpr std::string_view labelCommentPrefix = "[&nodeLabel=\"";
inline constexpr std::string_view labelCommentSuffix = "\"]";

/// Whether `label` is written in a label comment.
bool needsLabelComment(std::string_view label);

/// Reads a NEXUS file command by command. Outside foreign blocks, an incomplete command changes no state.
class NexusReader {
 public:
  /// True if the command was a tree.
  bool readCommand(Tokenizer& tokens, ParsedTree& parsed);

  /// Whether the text continues a command of a foreign block, which `readCommand` skips without buffering it.
  bool isSkippingCommand() const { return skipState != SkipState::none; }

  /// Raises unsupported-format if the file had a block of networks or of SIMMAP trees.
  void rejectUnsupportedBlocks() const;

  /// Replaces Translate keys and taxon numbers at the tips with names.
  void translateTips(const Tokenizer& tokens, ParsedTree& parsed) const;

 private:
  /// The names of a TAXLABELS or TRANSLATE command.
  struct Names {
    std::string title;
    NodeText tokens;  // as written
    NodeText normalized;
    TextIndex index;

    void add(std::string_view token);
    void buildIndex();
    bool contains(std::string_view token) const;
    int size() const { return static_cast<int>(tokens.ends.size()); }
  };

  struct Translation {
    NodeText keys;
    TextIndex index;
    Names names;
  };

  enum class Block { none, taxa, trees, foreign };
  enum class SkipState { none, betweenTokens, insideWord };

  void beginBlock(Tokenizer& tokens);
  void readTaxonLabels(Tokenizer& tokens);
  void readTranslation(Tokenizer& tokens);
  void readLink(Tokenizer& tokens);
  std::vector<std::string_view> readArguments(Tokenizer& tokens) const;

  void skipForeignCommand(Tokenizer& tokens);
  void skipForeignToken(Tokenizer& tokens);

  Block block = Block::none;
  SkipState skipState = SkipState::none;
  std::string_view unsupportedContent;
  std::vector<Names> taxaBlocks{1};
  std::size_t linkedTaxa = 0;
  Translation translation;
};

}  // namespace cladence
