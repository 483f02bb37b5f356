#include "tree/tree_builder.hpp"

#include <algorithm>
#include <utility>

namespace cladence {

EditedTree createUneditedTree(Tree tree) {
  std::vector<int> nodeMap(tree.size());
  std::ranges::generate(nodeMap, [node = 0]() mutable { return node++; });
  return {std::move(tree), std::move(nodeMap)};
}

EditedTree composeEdits(const EditedTree& first, EditedTree second) {
  std::vector<int> nodeMap = first.nodeMap;
  for (int& node : nodeMap) node = node < 0 ? -1 : second.nodeMap[node];
  return {std::move(second.tree), std::move(nodeMap)};
}

TreeBuilder::TreeBuilder(const Tree& source)
    : source(source),
      tree{.name = source.name, .simulated = source.simulated, .weight = source.weight},
      nodeMap(source.size(), -1) {
  const std::size_t maxNodeCount = source.size() + 2;
  tree.parents.reserve(maxNodeCount);
  tree.lengths.reserve(maxNodeCount);
  tree.labels.ends.reserve(maxNodeCount);
  tree.labels.bytes.reserve(source.labels.bytes.size());
}

int TreeBuilder::addNode(int parent, double length, std::string_view label, std::string_view annotation) {
  if (!annotation.empty()) {
    tree.annotations.ends.resize(tree.size(), tree.annotations.bytes.size());
    tree.annotations.push(annotation);
  }
  tree.labels.push(label);
  tree.lengths.push_back(length);
  tree.parents.push_back(parent);
  return tree.size() - 1;
}

void TreeBuilder::mapBranch(int node, int copy) {
  if (nodeMap[node] < 0) nodeMap[node] = copy;
}

int TreeBuilder::copyNode(int parent, int node, double length) {
  mapBranch(node, tree.size());
  return addNode(parent, length, source.labels[node], source.annotations[node]);
}

int TreeBuilder::copyClades(int parent, int begin, int end) {
  const int first = tree.size();
  for (int node = begin; node < end; ++node) {
    const int sourceParent = source.parents[node];
    copyNode(sourceParent < begin ? parent : sourceParent - begin + first, node, source.lengths[node]);
  }
  return first;
}

int TreeBuilder::copyClade(int parent, int node, double length) {
  const int copy = copyNode(parent, node, length);
  copyClades(copy, node + 1, findCladeEnd(source, node));
  return copy;
}

EditedTree TreeBuilder::finish(Rooting rooting) {
  tree.rooting = rooting;
  if (!source.roundingErrors.empty()) {
    tree.roundingErrors.resize(tree.size());
    for (int node = 0; node < source.size(); ++node) {
      if (nodeMap[node] >= 0) tree.roundingErrors[nodeMap[node]] += source.roundingErrors[node];
    }
  }
  return {std::move(tree), std::move(nodeMap)};
}

}  // namespace cladence
