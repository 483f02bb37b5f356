#include <memory>
#include <utility>
#include <vector>

#include "bindings/expose.hpp"
#include "io/reader.hpp"
#include "io/writer.hpp"

using namespace cladence;

namespace cladence::requests {

struct ReadTrees {
  Bytes text;
  ReadOptions options;
};

struct ReadChunk {
  Bytes text;
  ReadOptions options;
  bool isFirst = false;
  bool isLast = false;
};

struct WriteNewick {
  std::vector<Tree> trees;
  bool annotations = true;
};

struct WriteNexus {
  std::vector<Tree> trees;
  bool annotations = true;
  Bytes taxa;
  bool translates = false;
  int firstTreeIndex = 0;
  int treeCount = 0;
};

}  // namespace cladence::requests

namespace cladence::results {

struct Taxa {
  Bytes labels;
  bool isUniform = false;
};

}  // namespace cladence::results

namespace {

TreeFile runReadTrees(const requests::ReadTrees& request) { return readTrees(request.text.content, request.options); }

/// A worker reads one file at a time. The reader is freed with the last chunk or an error.
TreeFile runReadChunk(const requests::ReadChunk& request) {
  static std::unique_ptr<TreeReader> suspendedReader;
  auto reader = std::move(suspendedReader);
  if (request.isFirst) reader = std::make_unique<TreeReader>(request.options);
  if (!reader) fail(code::internal, "A chunk came after the end of its file.");
  TreeFile part = reader->read(request.text.content, request.isLast);
  if (!request.isLast) suspendedReader = std::move(reader);
  return part;
}

Bytes runWriteNewick(const requests::WriteNewick& request) { return {writeNewick(request.trees, request.annotations)}; }

results::Taxa runListTaxa(const std::vector<Tree>& trees) {
  auto [labels, isUniform] = listTaxa(trees);
  return {{std::move(labels)}, isUniform};
}

Bytes runWriteNexus(const requests::WriteNexus& request) {
  const auto& [trees, annotations, taxa, translates, firstTreeIndex, treeCount] = request;
  return {writeNexus(trees, {taxa.content, translates, firstTreeIndex, treeCount}, annotations)};
}

}  // namespace

EMSCRIPTEN_BINDINGS(trees) {
  expose<runReadTrees>("readTrees");
  expose<runReadChunk>("readChunk");
  expose<runWriteNewick>("writeNewick");
  expose<runListTaxa>("listTaxa");
  expose<runWriteNexus>("writeNexus");
}
