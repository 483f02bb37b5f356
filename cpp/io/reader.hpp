#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/format.hpp"
#include "io/nexus.hpp"
#include "support/error.hpp"
#include "tree/tree.hpp"

namespace cladence {

/// Each tree costs JavaScript about a kilobyte, however small it is.
inline constexpr int maxTreesKept = 2'000'000;

struct ReadOptions {
  /// A number of trees or, below 1, a fraction of `treesInFile`.
  double burnin = 0;
  int thin = 1;
  double treesInFile = 0;
  /// Keeps no tree, but counts them and, if the burn-in is known, enforces the limits.
  bool countOnly = false;
};

struct TreeFile {
  std::vector<Tree> trees;
  std::string format;
  std::vector<Warning> warnings;
  double treesInFile = 0;
  /// The nodes or trees kept so far, as a fraction of their limit.
  double limitFraction = 0;
  /// In the last chunk: whether the trees are those of `simulate`. They all have its tip labels, and differ in
  /// topology, unlike the copies of one such tree with other lengths.
  bool simulated = false;
};

/// Reads a file in chunks split anywhere. It buffers little more text than the longest tree or command.
class TreeReader {
 public:
  explicit TreeReader(const ReadOptions& options);

  /// Returns the trees and warnings that this chunk completes.
  TreeFile read(const std::string& chunk, bool isLast);

 private:
  void readStatement(Tokenizer& tokens, TreeFile& file);
  void keepTree(const Tokenizer& tokens, ParsedTree parsed, TreeFile& file);
  void warnOfDuplicateTips(const Tree& tree, TreeFile& file);
  void trackSimulatedLabels(const Tree& tree);
  void requireTrees(const Tokenizer& tokens) const;

  ReadOptions options;
  std::int64_t firstKept;
  std::string buffer;
  std::size_t retrySize = 0;
  SourceLocation origin;
  std::optional<Format> format;
  NexusReader nexus;
  std::int64_t parsedTreeCount = 0;
  int keptTreeCount = 0;
  int keptNodeCount = 0;
  bool hasDuplicateWarning = false;
  bool hasClockRateWarning = false;
  bool hasOnlySimulatedLabels = true;
  bool hasVariedTopology = false;
  std::vector<std::int32_t> firstTopology;
};

/// Reads a whole file, counting its trees first where the burn-in is a fraction or a limit may be exceeded.
TreeFile readTrees(const std::string& text, ReadOptions options);

}  // namespace cladence
