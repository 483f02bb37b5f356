#include "bindings/tree_record.hpp"

#include <emscripten/em_js.h>

#include <algorithm>
#include <array>

#include "support/error.hpp"
#include "support/text.hpp"

using emscripten::EM_VAL;
using emscripten::val;

// clang-format off
EM_JS_DEPS(treeRecord, "$Emval");
EM_JS(EM_VAL, newByteArray, (std::size_t size), { return Emval.toHandle(new Uint8Array(size >>> 0)); });
EM_JS(void, copyToArray, (EM_VAL array, std::size_t offset, const void* source, std::size_t size), {
  Emval.toValue(array).set(HEAPU8.subarray(source >>> 0, (source >>> 0) + (size >>> 0)), offset >>> 0);
});
EM_JS(void, copyFromArray, (EM_VAL array, std::size_t offset, void* target, std::size_t size), {
  HEAPU8.set(Emval.toValue(array).subarray(offset >>> 0, (offset >>> 0) + (size >>> 0)), target >>> 0);
});
// clang-format on

namespace cladence {
namespace {

constexpr int sectionCount = 8;

struct Header {
  double weight;
  std::uint32_t tipCount;
  Rooting rooting;
  std::uint32_t simulated;
  /// Of `parents`. Where it matches, they are those that the core wrote, and their order need not be checked again.
  std::uint32_t checksum;
  std::array<std::uint32_t, sectionCount> sectionEnds;  // in bytes from the record's start
};

/// Widest elements first, which keeps every section aligned.
void forEachSection(auto& tree, auto visit) {
  visit(0, tree.lengths);
  visit(1, tree.roundingErrors);
  visit(2, tree.parents);
  visit(3, tree.labels.ends);
  visit(4, tree.annotations.ends);
  visit(5, tree.labels.bytes);
  visit(6, tree.annotations.bytes);
  visit(7, tree.name);
}

std::size_t byteSize(const auto& section) { return section.size() * sizeof(section[0]); }

void resizeSection(auto& section, std::size_t size) { section.resize(size); }
void resizeSection(std::string& section, std::size_t size) { resizeToOverwrite(section, size); }

[[noreturn]] void failCorrupted() { fail(code::invalidOption, "The tree's arrays were changed. Read the tree again."); }

}  // namespace

val toRecord(const Tree& tree) {
  Header header{tree.weight, static_cast<std::uint32_t>(tree.tipCount()), tree.rooting, tree.simulated,
                computeChecksum(tree)};
  std::uint32_t size = sizeof header;
  forEachSection(tree, [&](int index, const auto& section) { header.sectionEnds[index] = size += byteSize(section); });
  val record = val::take_ownership(newByteArray(size));
  copyToArray(record.as_handle(), 0, &header, sizeof header);
  forEachSection(tree, [&](int index, const auto& section) {
    if (section.empty()) return;
    copyToArray(record.as_handle(), header.sectionEnds[index] - byteSize(section), section.data(), byteSize(section));
  });
  return record;
}

Tree fromRecord(const val& record) {
  Header header{};
  copyFromArray(record.as_handle(), 0, &header, sizeof header);
  // A record that ends after `parents` is a tree without text.
  const auto size = record["length"].as<std::uint32_t>();
  if (size != header.sectionEnds.back() && size != header.sectionEnds[2]) failCorrupted();
  Tree tree{.rooting = header.rooting, .simulated = header.simulated != 0, .weight = header.weight};
  std::uint32_t begin = sizeof header;
  forEachSection(tree, [&](int index, auto& section) {
    const std::uint32_t end = std::min(header.sectionEnds[index], size);
    if (end < begin) failCorrupted();
    resizeSection(section, (end - begin) / sizeof(section[0]));
    if (!section.empty()) copyFromArray(record.as_handle(), begin, section.data(), byteSize(section));
    begin = end;
  });
  if (!hasConsistentSizes(tree) || (header.checksum != computeChecksum(tree) && !isInPreOrder(tree))) failCorrupted();
  return tree;
}

val toByteArray(std::string_view bytes) {
  val array = val::take_ownership(newByteArray(bytes.size()));
  copyToArray(array.as_handle(), 0, bytes.data(), bytes.size());
  return array;
}

std::string fromByteArray(const val& array) {
  std::string bytes;
  resizeToOverwrite(bytes, array["length"].as<std::size_t>());
  copyFromArray(array.as_handle(), 0, bytes.data(), bytes.size());
  return bytes;
}

}  // namespace cladence
