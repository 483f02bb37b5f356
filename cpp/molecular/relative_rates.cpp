#include "molecular/relative_rates.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/constants.hpp"

namespace cladence {

RelativeRates computeRelativeRates(const Tree& tree) {
  // The geometric mean of the two children's depths; 0 at a tip.
  std::vector<double> meanDepths(tree.size());
  const auto getDepth = [&](int node) { return tree.lengths[node] + meanDepths[node]; };
  for (int node = tree.size() - 1; node > 0; --node) {
    double& mean = meanDepths[tree.parents[node]];
    mean = std::sqrt(getDepth(node)) * (tree.isFirstChild(node) ? mean : 1);
  }

  RelativeRates rates{.logRates = std::vector<double>(tree.size(), notANumber)};
  if (meanDepths[0] == 0) {
    auto tips = countTipsByNode(tree);
    for (int node = 0; node < tree.size(); ++node) tips[node] *= meanDepths[node] > 0;
    rates.root = static_cast<int>(std::ranges::max_element(tips) - tips.begin());
  }
  rates.logRates[rates.root] = 0;
  for (int node = rates.root + 1; node < tree.size(); ++node) {
    const int parent = tree.parents[node];
    if (meanDepths[parent] > 0)
      rates.logRates[node] = rates.logRates[parent] + std::log(getDepth(node) / meanDepths[parent]);
  }
  return rates;
}

}  // namespace cladence
