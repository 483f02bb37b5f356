#include "io/networks.hpp"

#include <map>

#include "support/text.hpp"

namespace cladence {

std::string_view findHybridTag(std::string_view label) {
  const std::size_t begin = label.rfind('#');
  if (begin == std::string_view::npos) return {};
  const auto tag = label.substr(begin);
  for (const std::string_view prefix : {"#H", "#LGT", "#R", "#"}) {
    if (tag.starts_with(prefix) && isDigitSequence(tag.substr(prefix.size()))) return tag;
  }
  return {};
}

void rejectNetwork(const Tokenizer& tokens, const ParsedTree& parsed, bool hasExtraFields) {
  struct TagUse {
    std::string_view firstLabel;
    int count = 0;
    bool isOnInternalNode = false;
    bool isWholeTipLabel = false;
  };
  std::map<std::string_view, TagUse> uses;
  for (const auto& [node, label] : parsed.labels) {
    const auto tag = findHybridTag(label);
    if (tag.empty()) continue;
    TagUse& use = uses.try_emplace(tag, label).first->second;
    const bool isRepeated = ++use.count > 1;
    use.isOnInternalNode |= !parsed.tree.isTip(node);
    use.isWholeTipLabel |= parsed.tree.isTip(node) && label == tag;
    // PAML marks branches with #1, and sample names may end in #R1, so a repeated tag alone is not enough.
    const bool isHybrid = isDigit(tag[1]) ? use.isOnInternalNode && use.isWholeTipLabel
                                          : use.isOnInternalNode || use.isWholeTipLabel || label == use.firstLabel;
    if (!hasExtraFields && !(isRepeated && isHybrid)) continue;
    throw tokens.createError(label.data(), code::unsupportedFormat,
                             formatText("This is a phylogenetic network in extended Newick, with the hybrid node {}. "
                                        "Export one of its trees, such as the major tree.",
                                        quoteExcerpt(tag)));
  }
}

}  // namespace cladence
