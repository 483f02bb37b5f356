// Any input must give an error with a location, or valid trees that are the same when read in chunks, and the same
// after being written and read again.
#include "io/reader.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "io/writer.hpp"
#include "tree/clades.hpp"
#include "tree/edits.hpp"
#include "tree/reroot.hpp"
#include "tree/splits.hpp"

using namespace cladence;

namespace {

bool isWellFormed(const Tree& tree) { return hasConsistentSizes(tree) && isInPreOrder(tree); }

void require(bool condition, const char* property) {
  if (condition) return;
  std::fprintf(stderr, "Property violated: %s\n", property);
  std::abort();
}

std::string formatNexus(const std::vector<Tree>& trees) {
  const auto taxa = listTaxa(trees);
  return writeNexus(trees, {taxa.labels, taxa.isUniform, 0, static_cast<int>(trees.size())}, true);
}

/// Returns the trees as NEXUS, or the error's message.
template <class Read>
std::string captureOutcome(Read read) {
  try {
    return formatNexus(read());
  } catch (const Error& error) {
    require(error.code != code::syntax || (error.line >= 1 && error.column >= 1), "a syntax error has a location");
    return error.message;
  }
}

std::vector<Tree> readInChunks(const std::string& text, std::size_t chunkSize) {
  TreeReader reader({});
  std::vector<Tree> trees;
  for (std::size_t offset = 0; offset <= text.size(); offset += chunkSize) {
    for (auto& tree : reader.read(text.substr(offset, chunkSize), offset + chunkSize > text.size()).trees) {
      trees.push_back(std::move(tree));
    }
  }
  return trees;
}

void checkEdits(const std::vector<Tree>& trees) {
  const Tree& tree = trees[0];
  std::vector<std::string> tips;
  for (const int tip : listTips(tree)) {
    if (tree.labels[tip].size() % 2 == 1) tips.emplace_back(tree.labels[tip]);
  }
  const auto check = [](auto edit) {
    try {
      require(isWellFormed(edit()), "an edit gives a valid tree");
    } catch (const Error& error) {
      require(!error.message.empty(), "an edit's error has a message");
    }
  };
  check([&] { return rootAtMidpoint(tree).tree; });
  check([&] { return makeUltrametric(tree, 1); });
  check([&] { return dropTips(tree, tips).tree; });
  check([&] { return dropExtinctTips(tree).tree; });
  check([&] { return removeSpuriousSplits(tree).value_or(tree); });
  check([&] {
    const auto split = splitClades({.tree = tree, .age = 1, .minTips = 1});
    return split.clades.empty() ? tree : split.clades.back().tree;
  });
  if (tips.empty()) return;
  check([&] { return dropOutgroup(tree, tips).tree; });
  check([&] { return selectClade({.trees = trees, .tips = tips}).trees.back(); });
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  // The reader buffers the first 263 bytes to detect the format, so padding moves the chunk boundaries into the input.
  const std::string text = std::string(size % 2 * 300, ' ') + std::string(data, size);
  std::vector<Tree> trees;
  const auto expected = captureOutcome([&] { return trees = readTrees(text, {}).trees; });
  require(expected == captureOutcome([&] { return readInChunks(text, 1 + size % 23); }), "chunking changes nothing");
  if (trees.empty()) return 0;
  require(std::ranges::all_of(trees, isWellFormed), "the trees are valid");
  require(expected == captureOutcome([&] { return readTrees(expected, {}).trees; }), "NEXUS reads back");
  const auto newick = writeNewick(trees, true);
  require(newick == writeNewick(readTrees(newick, {}).trees, true), "Newick reads back");
  checkEdits(trees);
  return 0;
}
