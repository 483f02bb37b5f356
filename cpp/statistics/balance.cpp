#include "statistics/balance.hpp"

#include <cstdlib>

#include "tree/splits.hpp"

namespace cladence {

std::optional<double> computeCollessIndex(const Tree& tree) {
  const auto simplified = removeSpuriousSplits(tree);
  const Tree& topology = simplified ? *simplified : tree;
  const auto childCounts = countChildrenByNode(topology);
  const auto tipCounts = countTipsByNode(topology);
  double index = 0;
  for (int node = 0; node < topology.size(); ++node) {
    if (childCounts[node] > 2) return {};
    if (childCounts[node] == 2) index += std::abs(tipCounts[node] - 2 * tipCounts[node + 1]);
  }
  return index;
}

double computeSackinIndex(const Tree& tree) {
  const auto simplified = removeSpuriousSplits(tree);
  const Tree& topology = simplified ? *simplified : tree;
  const auto tipCounts = countTipsByNode(topology);
  double index = 0;
  for (int node = 0; node < topology.size(); ++node) {
    if (!topology.isTip(node) && tipCounts[node + 1] < tipCounts[node]) index += tipCounts[node];
  }
  return index;
}

}  // namespace cladence
