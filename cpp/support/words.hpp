#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace cladence {

/// Covers a text with machine words, which may overlap, and calls `visit(offset, word)` on each. Labels of about one
/// length take the same branches, which makes this several times faster for them than memcpy or std::hash.
template <class Visit>
[[gnu::always_inline]] inline void forEachWord(std::string_view text, Visit visit) {
  const std::size_t size = text.size();
  const auto visitPair = [&](auto word, std::size_t first, std::size_t second) {
    std::memcpy(&word, text.data() + first, sizeof word);
    visit(first, word);
    std::memcpy(&word, text.data() + second, sizeof word);
    visit(second, word);
  };
  if (size >= 16) {
    std::size_t at = 0;
    do {
      visitPair(std::uint64_t{}, at, at + 8);
      at += 16;
    } while (at + 16 < size);
    visitPair(std::uint64_t{}, size - 16, size - 8);
  } else if (size >= 8) {
    visitPair(std::uint64_t{}, 0, size - 8);
  } else if (size >= 4) {
    visitPair(std::uint32_t{}, 0, size - 4);
  } else if (size >= 2) {
    visitPair(std::uint16_t{}, 0, size - 2);
  } else if (size == 1) {
    visit(0, static_cast<std::uint8_t>(text[0]));
  }
}

}  // namespace cladence
