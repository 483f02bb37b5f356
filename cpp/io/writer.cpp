#include "io/writer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <unordered_map>
#include <utility>

#include "io/networks.hpp"
#include "io/newick_errors.hpp"
#include "io/nexus.hpp"
#include "io/tokenizer.hpp"
#include "support/text.hpp"
#include "tree/checks.hpp"
#include "tree/reroot.hpp"
#include "tree/text_index.hpp"

namespace cladence {
namespace {

enum class Dialect { newick, nexus };

bool needsQuotes(std::string_view label, Dialect dialect) {
  // This is the set that other programs need quoted, which is larger than ours.
  static constexpr auto quotedIn = [] {
    std::array<std::uint8_t, 256> kinds = wordEnds;
    for (const unsigned char byte : std::string_view("'\"{}=")) kinds[byte] |= newickWord | commandWord;
    for (const unsigned char byte : std::string_view(":/\\*`+-<>")) kinds[byte] |= commandWord;
    return kinds;
  }();
  const int kind = dialect == Dialect::newick ? newickWord : commandWord;
  return std::ranges::any_of(label, [&](unsigned char byte) { return quotedIn[byte] & kind; }) ||
         !findHybridTag(label).empty();
}

void appendLabel(std::string& text, std::string_view label, bool isQuoted) {
  if (!isQuoted) {
    text += label;
    return;
  }
  text += '\'';
  for (const char byte : label) text.append(byte == '\'' ? 2 : 1, byte);
  text += '\'';
}

void appendNexusLabel(std::string& text, std::string_view label) {
  appendLabel(text, label, needsQuotes(label, Dialect::nexus));
}

bool hasLength(const Tree& tree, int node) { return !std::isnan(tree.lengths[node]); }

/// Whether a reader could take the tip's label, after its sister's number and a comma, for that number's decimals.
bool couldBeDecimals(const Tree& tree, int tip, int sister, bool isTranslated) {
  const bool followsNumber = hasLength(tree, sister) ? !hasLength(tree, tip) : !tree.isTip(sister);
  return followsNumber && (isTranslated || looksLikeDecimals(tree.labels[tip]));
}

/// The taxa of a NEXUS file, numbered from 1.
class TaxonTable {
 public:
  explicit TaxonTable(std::string_view lines) {
    for (std::size_t end = lines.find('\n'); end != std::string_view::npos; end = lines.find('\n')) {
      labels.push(lines.substr(0, end));
      lines.remove_prefix(end + 1);
    }
    index = TextIndex(size());
    for (int entry = 0; entry < size(); ++entry) index.add(labels, entry);
  }

  int size() const { return static_cast<int>(labels.ends.size()); }
  int findNumber(std::string_view label) const { return index.find(labels, label) + 1; }

  void appendTaxaBlock(std::string& text) const {
    if (size() == 0) return;
    text += formatText("begin taxa;\n  dimensions ntax={};\n  taxlabels\n", size());
    for (int entry = 0; entry < size(); ++entry) {
      appendNexusLabel(text += "    ", labels[entry]);
      text += '\n';
    }
    text += "  ;\nend;\n";
  }

  void appendTranslateCommand(std::string& text) const {
    text += "  translate\n";
    for (int entry = 0; entry < size(); ++entry) {
      appendInteger(text += "    ", entry + 1);
      appendNexusLabel(text += ' ', labels[entry]);
      text += entry + 1 < size() ? ",\n" : "\n  ;\n";
    }
  }

 private:
  NodeText labels;
  TextIndex index;
};

struct TreeStyle {
  Dialect dialect;
  bool annotations;
  /// If set, tips are written as their numbers.
  const TaxonTable* translation = nullptr;
};

void appendNode(std::string& text, const Tree& tree, int node, const TreeStyle& style, bool isAmbiguous) {
  const auto label = tree.labels[node];
  if (style.translation && tree.isTip(node)) {
    // Other programs reject a quoted key, so a space sets it apart from the number before the comma.
    if (isAmbiguous) text += ' ';
    appendInteger(text, style.translation->findNumber(label));
  } else if (style.dialect == Dialect::nexus && !tree.isTip(node) && needsLabelComment(label)) {
    ((text += labelCommentPrefix) += label) += labelCommentSuffix;
  } else {
    appendLabel(text, label, isAmbiguous || needsQuotes(label, style.dialect));
  }
  // BEAST's [&...] precedes the length; NHX's [&&...] and RAxML's [95] follow it.
  const auto annotation = style.annotations ? tree.annotations[node] : std::string_view();
  const bool precedesLength = annotation.starts_with("[&") && !annotation.starts_with("[&&");
  if (precedesLength) text += annotation;
  if (hasLength(tree, node)) appendExact(text += ':', tree.lengths[node]);
  if (!precedesLength && !annotation.empty()) text += annotation;
}

void appendLeadingComments(std::string& text, const Tree& tree, Dialect dialect) {
  // Many programs reject a comment in Newick, so [&R] is omitted where two branches at the root imply it.
  const bool isImplied = dialect == Dialect::newick && std::ranges::count(tree.parents, 0) < 3;
  if (tree.rooting == Rooting::rooted && !isImplied) text += "[&R] ";
  if (tree.rooting == Rooting::unrooted) text += "[&U] ";
  if (tree.weight == 1) return;
  appendExact(text += "[&W ", tree.weight);
  text += "] ";
}

void appendTree(std::string& text, const Tree& tree, const TreeStyle& style) {
  int lastClosed = 0;
  for (int node = 0; node < tree.size(); ++node) {
    if (!tree.isTip(node)) {
      text += '(';
      continue;
    }
    appendNode(
        text, tree, node, style,
        node == 0 || (text.back() == ',' && couldBeDecimals(tree, node, lastClosed, style.translation != nullptr)));
    const int nextParent = node + 1 < tree.size() ? tree.parents[node + 1] : -1;
    for (lastClosed = node; tree.parents[lastClosed] != nextParent;) {
      lastClosed = tree.parents[lastClosed];
      appendNode(text += ')', tree, lastClosed, style, lastClosed == 0 && endsBlock(tree.labels[0]));
    }
    text += nextParent < 0 ? ';' : ',';
  }
  text += '\n';
}

/// Avoids the reallocations of a large text. Pages that are never written cost nothing.
std::string reserveText(std::span<const Tree> trees) {
  constexpr std::size_t punctuationAndLength = 24;
  std::size_t size = 0;
  for (const Tree& tree : trees) {
    size += tree.labels.bytes.size() + tree.annotations.bytes.size() + punctuationAndLength * tree.parents.size();
  }
  std::string text;
  text.reserve(size);
  return text;
}

}  // namespace

std::string writeNewick(std::span<const Tree> trees, bool annotations) {
  std::string text = reserveText(trees);
  const TreeStyle style{Dialect::newick, annotations};
  for (const Tree& tree : trees) {
    if (annotations) appendLeadingComments(text, tree, Dialect::newick);
    if (annotations || tree.rooting != Rooting::unrooted || isRooted(tree)) {
      appendTree(text, tree, style);
    } else {
      appendTree(text, unroot(tree).tree, style);
    }
  }
  return text;
}

TaxonList listTaxa(std::span<const Tree> trees) {
  TaxonList taxa;
  std::unordered_map<std::string_view, const Tree*> lastTreeByLabel;
  for (const Tree& tree : trees) {
    for (const int tip : listTips(tree)) {
      const auto label = tree.labels[tip];
      auto& lastTree = lastTreeByLabel[label];
      if (!lastTree && !label.empty()) (taxa.labels += label) += '\n';
      taxa.isUniform = taxa.isUniform && !label.empty() && lastTree != &tree;
      lastTree = &tree;
    }
  }
  const auto hasAllTaxa = [&](const Tree& tree) { return std::cmp_equal(tree.tipCount(), lastTreeByLabel.size()); };
  taxa.isUniform = taxa.isUniform && std::ranges::all_of(trees, hasAllTaxa);
  return taxa;
}

std::string writeNexus(std::span<const Tree> trees, const NexusLayout& layout, bool annotations) {
  std::string text = reserveText(trees);
  const TaxonTable taxa(layout.taxa);
  if (layout.firstTreeIndex == 0) {
    taxa.appendTaxaBlock(text += "#NEXUS\n");
    text += "begin trees;\n";
    if (layout.translates) taxa.appendTranslateCommand(text);
  }
  int treeNumber = layout.firstTreeIndex;
  for (const Tree& tree : trees) {
    ++treeNumber;
    appendNexusLabel(text += "  tree ", tree.name.empty() ? formatText("tree{}", treeNumber) : tree.name);
    appendLeadingComments(text += " = ", tree, Dialect::nexus);
    appendTree(text, tree, {Dialect::nexus, annotations, layout.translates ? &taxa : nullptr});
  }
  if (treeNumber == layout.treeCount) text += "end;\n";
  return text;
}

}  // namespace cladence
