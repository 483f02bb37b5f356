#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "support/words.hpp"
#include "tree/tree.hpp"

namespace cladence {

/// A hash index of the entries of a NodeText. It stores only their indices, so each call takes the texts.
class TextIndex {
 public:
  static constexpr int absent = -1;

  TextIndex() : TextIndex(0) {}
  explicit TextIndex(std::size_t capacity) : tags(std::bit_ceil(2 * capacity + 1)), entries(tags.size()) {}

  /// Returns the first entry added with the same text, which is `entry` if the text is new.
  int add(const NodeText& texts, int entry) {
    const auto [slot, tag] = probe(texts, texts[entry]);
    if (tags[slot] != 0) return entries[slot];
    tags[slot] = tag;
    return entries[slot] = entry;
  }

  int find(const NodeText& texts, std::string_view text) const {
    const std::size_t slot = probe(texts, text).slot;
    return tags[slot] != 0 ? entries[slot] : absent;
  }

 private:
  struct Probe {
    std::size_t slot;
    std::uint8_t tag;
  };

  static std::uint64_t computeHash(std::string_view text) {
    constexpr std::uint64_t goldenRatio = 0x9E3779B97F4A7C15;
    std::uint64_t hash = text.size() * goldenRatio;
    forEachWord(text, [&](std::size_t /*offset*/, std::uint64_t word) {
      hash = (hash ^ word) * goldenRatio;
      hash ^= hash >> 32;
    });
    return hash * goldenRatio;
  }

  Probe probe(const NodeText& texts, std::string_view text) const {
    const std::uint64_t hash = computeHash(text);
    const std::size_t mask = tags.size() - 1;
    const auto tag = static_cast<std::uint8_t>((hash >> 24) | 1);
    std::size_t slot = (hash >> 32) & mask;
    while (tags[slot] != 0 && (tags[slot] != tag || texts[entries[slot]] != text)) slot = (slot + 1) & mask;
    return {slot, tag};
  }

  // Seven bits of each text's hash, or 0 in a free slot. They fit in the cache, and avoid most string comparisons.
  std::vector<std::uint8_t> tags;
  std::vector<int> entries;
};

}  // namespace cladence
