#pragma once

#include <string_view>
#include <vector>

#include "tree/tree.hpp"

namespace cladence {

struct EditedTree {
  Tree tree;
  /// For each node of the source, the node of `tree` whose branch contains that node's branch, or -1. Joined branches
  /// map to the same node.
  std::vector<int> nodeMap;
};

/// `tree` with the identity map.
EditedTree createUneditedTree(Tree tree);

/// Returns `second`, an edit of `first.tree`, with its map composed so that it starts from the source of `first`.
EditedTree composeEdits(const EditedTree& first, EditedTree second);

/// Builds a tree in pre-order from parts of another. Each method that adds nodes returns the first new index.
class TreeBuilder {
 public:
  explicit TreeBuilder(const Tree& source);

  int addNode(int parent, double length, std::string_view label = {}, std::string_view annotation = {});

  /// Records that the branch of `copy` contains that of the source's `node`, unless `node` is already mapped.
  void mapBranch(int node, int copy);

  /// Adds a node with the label and annotation of the source's `node`.
  int copyNode(int parent, int node, double length);

  /// Copies the sister clades in the source's node range [begin, end).
  int copyClades(int parent, int begin, int end);

  /// Copies one clade, with a new length for its stem.
  int copyClade(int parent, int node, double length);

  EditedTree finish(Rooting rooting);

 private:
  const Tree& source;
  Tree tree;
  std::vector<int> nodeMap;
};

}  // namespace cladence
