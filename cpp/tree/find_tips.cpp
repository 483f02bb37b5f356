#include "tree/find_tips.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"
#include "tree/text_index.hpp"

namespace cladence {
namespace {

enum class NodeScope { tips, nodes };

bool isCandidate(const Tree& tree, int node, NodeScope scope) {
  return (scope == NodeScope::nodes || tree.isTip(node)) && !tree.labels[node].empty();
}

NodeText replaceSpaces(NodeText texts) {
  for (char& byte : texts.bytes) byte = byte == ' ' ? '_' : byte;
  return texts;
}

constexpr int maxComparedLength = 120;
constexpr int maxDistance = 2 * maxComparedLength;

/// The case-insensitive Levenshtein distance, capped at `bound`. Omitting a suffix of `label` costs 2.
int computeEditDistance(std::string_view name, std::string_view label, int bound) {
  const auto foldCase = [](char byte) {
    return byte == ' ' ? '_' : byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
  };
  const int columnCount = std::min<int>(label.size(), maxComparedLength);
  std::array<int, maxComparedLength + 1> row;
  std::iota(row.begin(), row.begin() + columnCount + 1, 0);
  int rowMinimum = 0;
  for (const char letter : name.substr(0, maxComparedLength)) {
    int diagonal = row[0];
    rowMinimum = ++row[0];
    for (int column = 1; column <= columnCount; ++column) {
      const int replaced = diagonal + (foldCase(letter) != foldCase(label[column - 1]));
      diagonal = row[column];
      row[column] = std::min(replaced, std::min(row[column], row[column - 1]) + 1);
      rowMinimum = std::min(rowMinimum, row[column]);
    }
    if (rowMinimum >= bound) return bound;
  }
  return std::min({row[columnCount], rowMinimum + 2, bound});
}

std::string suggestNames(const Tree& tree, std::string_view name, NodeScope scope) {
  struct Suggestion {
    int distance = maxDistance;
    std::string_view label;
  };
  std::array<Suggestion, 3> nearest;
  for (int node = 0; node < tree.size(); ++node) {
    if (!isCandidate(tree, node, scope)) continue;
    Suggestion next{computeEditDistance(name, tree.labels[node], nearest.back().distance), tree.labels[node]};
    for (auto& suggestion : nearest) {
      if (next.distance < suggestion.distance) std::swap(next, suggestion);
    }
  }
  std::string list;
  for (const auto& [distance, label] : nearest) {
    if (distance < maxDistance) list += formatText("{}\"{}\"", list.empty() ? "" : ", ", label);
  }
  return list.empty() ? "The tree has no names." : formatText("The nearest names are {}.", list);
}

std::vector<int> findNodes(const Tree& tree, std::span<const std::string> names, NodeScope scope) {
  constexpr int absent = TextIndex::absent;
  NodeText queries;
  for (const auto& name : names) queries.push(name);
  queries = replaceSpaces(std::move(queries));
  TextIndex index(names.size());
  std::vector<int> entries;
  entries.reserve(names.size());
  for (int entry = 0; entry < std::ssize(names); ++entry) entries.push_back(index.add(queries, entry));

  // The nodes that match a name form a linked list.
  const NodeText labels = replaceSpaces(tree.labels);
  std::vector<int> firstMatch(names.size(), absent);
  std::vector<int> nextMatch(tree.size());
  for (int node = 0; node < tree.size(); ++node) {
    const int entry = isCandidate(tree, node, scope) ? index.find(queries, labels[node]) : absent;
    if (entry != absent) nextMatch[node] = std::exchange(firstMatch[entry], node);
  }

  const auto kind = scope == NodeScope::tips ? "tip" : "node";
  std::vector<int> nodes;
  for (const auto& name : names) {
    int found = firstMatch[entries[nodes.size()]];
    if (found == absent) {
      const auto otherCount =
          std::ranges::count_if(entries, [&](int entry) { return firstMatch[entry] == absent; }) - 1;
      fail(code::unknownTip,
           formatText("The tree has no {} named \"{}\". {}{}", kind, name, suggestNames(tree, name, scope),
                      otherCount > 0 ? formatText(" It also lacks {} more of the names given.", otherCount) : ""));
    }
    int matchCount = 0;
    int exactMatchCount = 0;
    for (int node = found; node != absent; node = nextMatch[node], ++matchCount) {
      if (tree.labels[node] != name) continue;
      found = node;
      ++exactMatchCount;
    }
    if (matchCount > 1 && exactMatchCount != 1) {
      fail(code::invalidOption,
           formatText("The name \"{}\" matches {} {}s. {}", name, matchCount, kind,
                      scope == NodeScope::tips ? "Give each its own name in the file."
                                               : "Select the clade by its tips or its node index instead."));
    }
    nodes.push_back(found);
  }
  return nodes;
}

/// Hashes the size and the first, middle and last 8 bytes of `text`. The high bits are the best mixed.
std::uint64_t computeSampledHash(std::string_view text) {
  constexpr std::uint64_t goldenRatio = 0x9E3779B97F4A7C15;
  std::uint64_t hash = text.size();
  if (text.size() < 8) {
    for (const unsigned char byte : text) hash = hash << 8 | byte;
    return hash * goldenRatio;
  }
  const auto mixWord = [&](std::size_t offset) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data() + offset, sizeof word);
    hash = (std::rotl(hash, 29) ^ word) * goldenRatio;
  };
  mixWord(0);
  mixWord((text.size() - 8) / 2);
  mixWord(text.size() - 8);
  return hash;
}

}  // namespace

std::vector<int> findTips(const Tree& tree, std::span<const std::string> names) {
  return findNodes(tree, names, NodeScope::tips);
}

std::vector<int> countNamedTipsByNode(const Tree& tree, std::span<const std::string> names) {
  std::vector<int> counts(tree.size());
  for (const int tip : findTips(tree, names)) counts[tip] = 1;
  for (int node = tree.size() - 1; node > 0; --node) counts[tree.parents[node]] += counts[node];
  return counts;
}

std::string suggestTipNames(const Tree& tree, std::string_view name) {
  return suggestNames(tree, name, NodeScope::tips);
}

std::string_view findDuplicateTip(const Tree& tree) {
  // A bit set of sampled hashes clears nearly all tips without a branch, and only the rest go into an index.
  const auto tips = listTips(tree);
  const int hashBits = std::min<int>(std::bit_width(tips.size()) + 4, 28);
  std::vector<std::uint32_t> seen((std::size_t{1} << hashBits) / 32);
  std::vector<std::uint32_t> repeated(seen.size());
  std::vector<std::uint32_t> hashes(tips.size());
  std::size_t collisionCount = 0;
  for (std::size_t index = 0; index < tips.size(); ++index) {
    const std::uint32_t hash = hashes[index] = computeSampledHash(tree.labels[tips[index]]) >> (64 - hashBits);
    const std::uint32_t collision = seen[hash / 32] & (1U << hash % 32);
    collisionCount += collision != 0;
    repeated[hash / 32] |= collision;
    seen[hash / 32] |= 1U << hash % 32;
  }
  TextIndex candidates(2 * collisionCount);
  for (std::size_t index = 0; index < tips.size(); ++index) {
    if ((repeated[hashes[index] / 32] >> hashes[index] % 32 & 1) == 0) continue;
    const int tip = tips[index];
    if (!tree.labels[tip].empty() && candidates.add(tree.labels, tip) != tip) return tree.labels[tip];
  }
  return {};
}

int findLabel(const Tree& tree, const std::string& label) { return findNodes(tree, {&label, 1}, NodeScope::nodes)[0]; }

}  // namespace cladence
