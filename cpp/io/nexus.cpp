#include "io/nexus.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace cladence {
namespace {

/// NEXUS names match in any case, and with underscores for spaces.
std::string normalizeName(std::string_view token) {
  auto name = toLowerCase(unquote(token));
  std::ranges::replace(name, ' ', '_');
  return name;
}

bool isName(std::string_view token) {
  return !token.empty() && !(wordEnds[static_cast<unsigned char>(token[0])] & taxonWord);
}

/// Converts the label comments of unlabelled internal nodes into labels.
void restoreLabels(ParsedTree& parsed) {
  if (parsed.comments.empty()) return;
  std::vector<bool> isLabelled(parsed.tree.size());
  for (const auto& label : parsed.labels) isLabelled[label.node] = true;
  std::erase_if(parsed.comments, [&](const ParsedTree::Piece& comment) {
    const auto& [node, text] = comment;
    if (!text.starts_with(labelCommentPrefix) || isLabelled[node] || parsed.tree.isTip(node)) return false;
    const auto quotedLabel = text.substr(labelCommentPrefix.size() - 1, text.size() - labelCommentPrefix.size());
    if (!text.ends_with(labelCommentSuffix) || !needsLabelComment(quotedLabel.substr(1, quotedLabel.size() - 2))) {
      return false;
    }
    parsed.labels.push_back({node, quotedLabel});
    isLabelled[node] = true;
    return true;
  });
}

void readTree(Tokenizer& tokens, ParsedTree& parsed) {
  const char* begin = tokens.getPosition();
  auto& name = parsed.tree.name;
  if (tokens.skipBlanks() == '*') tokens.consume('*');
  while (true) {
    parsed.readLeadingComments(tokens);
    if (tokens.consume('=')) break;
    if (tokens.peek() == Tokenizer::endOfFile) tokens.failTruncated(begin, "The file ends before this tree.");
    const auto word = tokens.readWord(commandWord);
    if (word.empty())
      tokens.failAt(tokens.getPosition(), "An = must follow the tree's name. Write: tree name = (...);");
    name += formatText("{}{}", name.empty() ? "" : " ", unquote(word));
  }
  parseNewick(tokens, parsed);
  if (!parsed.labels.empty() && parsed.labels.back().node == 0 && endsBlock(parsed.labels.back().text)) {
    tokens.failAt(parsed.labels.back().text.data(), "A semicolon is missing before this. End each tree with one.");
  }
  tokens.requireUtf8(begin);
  restoreLabels(parsed);
}

/// Raises a syntax error if `token`, the argument just read, shows that its command encloses the start of a TREES
/// block.
void requireNoTreesBlock(Tokenizer tokens, std::string_view token) {
  if (isKeyword(token, "begin") && isKeyword(tokens.readToken(commandWord), "trees")) {
    tokens.failAt(token.data(), "The command before this block has no semicolon. Add it, or remove the text.");
  }
  if (isQuoted(token) && hasLineBreak(token) && toLowerCase(token).contains("begin trees")) {
    tokens.failAt(token.data(), "This quote is not closed before the TREES block. Close it or remove it.");
  }
}

}  // namespace

bool endsBlock(std::string_view word) { return isKeyword(word, "end") || isKeyword(word, "endblock"); }

bool needsLabelComment(std::string_view label) {
  return label.find_first_of(":;,()=") != std::string_view::npos &&
         label.find_first_of("[]\"\r\n") == std::string_view::npos;
}

void NexusReader::Names::add(std::string_view token) {
  tokens.push(token);
  normalized.push(normalizeName(token));
}

void NexusReader::Names::buildIndex() {
  index = TextIndex(size());
  for (int entry = 0; entry < size(); ++entry) index.add(normalized, entry);
}

bool NexusReader::Names::contains(std::string_view token) const {
  return index.find(normalized, normalizeName(token)) != TextIndex::absent;
}

bool NexusReader::readCommand(Tokenizer& tokens, ParsedTree& parsed) {
  if (isSkippingCommand()) {
    skipForeignCommand(tokens);
    return false;
  }
  const auto command = tokens.readToken(commandWord);
  const auto isCommand = [&](std::string_view keyword) { return isKeyword(command, keyword); };
  if (command.empty() || command == ";" || isCommand("#nexus")) return false;
  const bool acceptsTrees = block == Block::trees || block == Block::none;
  if (acceptsTrees && (isCommand("tree") || isCommand("utree"))) {
    if (isCommand("utree")) parsed.tree.rooting = Rooting::unrooted;
    readTree(tokens, parsed);
    return true;
  }
  if (isCommand("begin")) {
    beginBlock(tokens);
  } else if (endsBlock(command)) {
    block = Block::none;
  } else if (acceptsTrees && isCommand("translate")) {
    readTranslation(tokens);
  } else if (block == Block::trees && isCommand("link")) {
    readLink(tokens);
  } else if (block == Block::taxa && isCommand("taxlabels")) {
    readTaxonLabels(tokens);
  } else if (block == Block::taxa && isCommand("title")) {
    taxaBlocks.back().title = normalizeName(readArguments(tokens).back());
  } else {
    tokens.moveTo(command.data());
    if (block == Block::foreign) {
      skipState = SkipState::betweenTokens;
    } else {
      readArguments(tokens);
    }
  }
  return false;
}

void NexusReader::beginBlock(Tokenizer& tokens) {
  const auto name = tokens.readToken(commandWord);
  if (isKeyword(name, "trees")) {
    block = Block::trees;
    translation = {};
    linkedTaxa = taxaBlocks.size() - 1;
  } else if (isKeyword(name, "taxa")) {
    block = Block::taxa;
    taxaBlocks.emplace_back();
  } else {
    block = Block::foreign;
    if (isKeyword(name, "networks") || isKeyword(name, "network")) unsupportedContent = "a phylogenetic network";
    if (isKeyword(name, "smptrees")) unsupportedContent = "SIMMAP trees";
  }
}

void NexusReader::rejectUnsupportedBlocks() const {
  if (unsupportedContent.empty()) return;
  fail(code::unsupportedFormat,
       formatText("The NEXUS file has {} and no TREES block. Export a plain tree.", unsupportedContent));
}

/// Skips to the end of the command, or as far as the buffered text allows.
void NexusReader::skipForeignCommand(Tokenizer& tokens) {
  const char* begin = tokens.getPosition();
  const char* checkpoint = begin;
  try {
    for (; isSkippingCommand() && !tokens.getRemainingText().empty(); checkpoint = tokens.getPosition()) {
      skipForeignToken(tokens);
    }
  } catch (const IncompleteInput&) {
    if (checkpoint == begin) throw;
    tokens.moveTo(checkpoint);
  }
}

void NexusReader::skipForeignToken(Tokenizer& tokens) {
  // A word longer than any keyword, such as a sequence, may be skipped in parts and has no limit.
  constexpr std::size_t maxKeywordSize = 8;
  const int next = tokens.peek();
  Tokenizer lookahead = tokens;
  const auto word = lookahead.readBufferedWord(commandWord);
  if (skipState == SkipState::insideWord || (word.size() > maxKeywordSize && !isQuote(next))) {
    tokens = lookahead;
    skipState = tokens.getRemainingText().empty() ? SkipState::insideWord : SkipState::betweenTokens;
  } else if (isBlank(next)) {
    tokens.consume(static_cast<char>(next));
  } else if (next == '[') {
    tokens.readComment();
  } else {
    const auto token = tokens.readToken(commandWord);
    requireNoTreesBlock(tokens, token);
    if (token == ";") skipState = SkipState::none;
  }
}

/// Skips the rest of a command, checking that it contains no tree. Returns its last two tokens.
std::vector<std::string_view> NexusReader::readArguments(Tokenizer& tokens) const {
  const char* begin = tokens.getPosition();
  std::vector<std::string_view> last(2);
  for (auto token = tokens.readToken(commandWord); token != ";"; token = tokens.readToken(commandWord)) {
    if (token.empty()) {
      if (block == Block::trees) tokens.failTruncated(begin, "The file ends in the middle of this command.");
      break;
    }
    if (token == "(" && (block == Block::trees || block == Block::none)) {
      tokens.failAt(token.data(),
                    "This tree is not in a TREE command. Write: tree name = (...); and end the command before it "
                    "with a semicolon.");
    }
    requireNoTreesBlock(tokens, token);
    last = {last[1], token};
  }
  return last;
}

void NexusReader::readLink(Tokenizer& tokens) {
  Tokenizer link = tokens;
  readArguments(tokens);
  while (link.getPosition() < tokens.getPosition()) {
    if (!isKeyword(link.readToken(commandWord), "taxa") || link.readToken(commandWord) != "=") continue;
    const auto linked = std::ranges::find(taxaBlocks, normalizeName(link.readToken(commandWord)), &Names::title);
    if (linked != taxaBlocks.end()) linkedTaxa = linked - taxaBlocks.begin();
  }
}

void NexusReader::readTaxonLabels(Tokenizer& tokens) {
  const char* begin = tokens.getPosition();
  Names names{.title = taxaBlocks.back().title};
  for (auto token = tokens.readToken(taxonWord); token != ";"; token = tokens.readToken(taxonWord)) {
    if (token.empty()) tokens.failAt(begin, "The file ends inside this list of taxa. End it with a semicolon.");
    if (isName(token)) names.add(token);
  }
  tokens.requireUtf8(begin);
  names.buildIndex();
  taxaBlocks.back() = std::move(names);
}

void NexusReader::readTranslation(Tokenizer& tokens) {
  const char* begin = tokens.getPosition();
  Translation table;
  std::vector<std::string_view> keys;
  for (auto key = tokens.readToken(taxonWord); key != ";"; key = tokens.readToken(taxonWord)) {
    const auto name = tokens.readToken(taxonWord);
    const auto separator = isName(name) ? tokens.readToken(taxonWord) : name;
    if (separator.empty()) tokens.failAt(begin, "The file ends inside this Translate table. It was cut short.");
    if (!isName(key) || !isName(name) || (separator != "," && separator != ";")) {
      tokens.failAt(separator.data(),
                    formatText("The Translate entry {} must be a key and one name, then a comma or the final "
                               "semicolon. Put a name that holds spaces in single quotes, and join wrapped lines.",
                               quoteExcerpt(key)));
    }
    keys.push_back(key);
    table.keys.push(unquote(key));
    table.names.add(name);
    if (separator == ";") break;
  }
  tokens.requireUtf8(begin);
  table.names.buildIndex();
  table.index = TextIndex(keys.size());
  for (int entry = 0; entry < table.names.size(); ++entry) {
    if (table.index.add(table.keys, entry) == entry) continue;
    tokens.failAt(keys[entry].data(),
                  formatText("The Translate key {} is used twice. Keep one.", quoteExcerpt(keys[entry])));
  }
  translation = std::move(table);
}

void NexusReader::translateTips(const Tokenizer& tokens, ParsedTree& parsed) const {
  const Names& taxa = taxaBlocks[linkedTaxa];
  const bool translates = translation.names.size() > 0;
  for (auto& [node, label] : parsed.labels) {
    if (!parsed.tree.isTip(node)) continue;
    if (translates) {
      const int entry = isQuoted(label) ? translation.index.find(translation.keys, unquote(label))
                                        : translation.index.find(translation.keys, label);
      if (entry != TextIndex::absent) {
        label = translation.names.tokens[entry];
      } else if (!translation.names.contains(label) && !taxa.contains(label)) {
        tokens.failAt(label.data(),
                      formatText("The tip {} is not in the Translate table. Add it there.", quoteExcerpt(label)));
      }
    } else if (taxa.size() > 0 && isDigitSequence(label) && !taxa.contains(label)) {
      long long number = 0;
      for (const char digit : label) number = std::min(10 * number + (digit - '0'), taxa.size() + 1LL);
      if (number < 1 || number > taxa.size()) {
        tokens.failAt(
            label.data(),
            formatText("There is no taxon {}: the TAXA block numbers them 1 to {}. Correct the tree or the block.",
                       quoteExcerpt(label), taxa.size()));
      }
      label = taxa.tokens[number - 1];
    }
  }
}

}  // namespace cladence
