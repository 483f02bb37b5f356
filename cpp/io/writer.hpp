#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tree/tree.hpp"

// With `annotations`, both formats read back to the same bits, labels and annotations.
namespace cladence {

/// One tree a line. Without `annotations` there is no comment at all, and an unrooted tree gets three children at its
/// root, which is how plain Newick marks it.
std::string writeNewick(std::span<const Tree> trees, bool annotations);

struct TaxonList {
  /// The distinct, non-empty tip labels, each followed by a line break, which no label contains.
  std::string labels;
  /// Whether every tree has each of `labels` exactly once, and no other tip.
  bool isUniform = true;
};

TaxonList listTaxa(std::span<const Tree> trees);

/// Describes the whole file to the calls that write its parts.
struct NexusLayout {
  /// `TaxonList::labels` of all the file's trees.
  std::string_view taxa;
  /// Whether tips are written as keys of a TRANSLATE table, for which `taxa` must be uniform.
  bool translates = false;
  int firstTreeIndex = 0;
  int treeCount = 0;
};

/// Writes one part of a file with a TAXA block and a TREES block. The parts are concatenated in order.
std::string writeNexus(std::span<const Tree> trees, const NexusLayout& layout, bool annotations);

}  // namespace cladence
