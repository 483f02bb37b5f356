#include "models/waiting_time/dated_branches.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numeric/sorting.hpp"
#include "tree/ages.hpp"

namespace cladence {
namespace {

/// Every bottom age has the same `terms`, so compression gives each the same lengths.
std::vector<Bundle::Term> compressTerms(const std::vector<Bundle::Term>& terms, int level) {
  const double maxLength = std::ranges::max_element(terms, {}, &Bundle::Term::length)->length;
  std::vector<Bundle::Term> compressed;
  for (int node = 0; node < nodesInPanel; ++node) {
    Compressor compressor(level, Compressor::Sparse::kept);
    for (const auto& [length, weights] : terms)
      compressor.add(std::max(length / maxLength, 1e-299), weights[node / 2][node % 2]);
    const auto nodeTerms = compressor.terms(maxLength);
    compressed.resize(nodeTerms.size());
    for (std::size_t index = 0; index < nodeTerms.size(); ++index) {
      compressed[index].length = nodeTerms[index].value;
      compressed[index].weights[node / 2][node % 2] = nodeTerms[index].weight;
    }
  }
  return compressed;
}

void sortTerms(Bundle& bundle) { sortByKey(bundle.terms, &Bundle::Term::length); }

}  // namespace

Bundle bundlePendantBranches(std::span<const Weighted> lengths) {
  Bundle bundle{.pairCount = 1};
  for (const auto& [length, weight] : lengths) bundle.terms.push_back({length, {DoublePair{weight, 0}}});
  sortTerms(bundle);
  return bundle;
}

DatedBranches::DatedBranches(const Observations& observations, std::string_view model)
    : resolution_(observations.getBranches(model).shortest) {
  const auto& datedTrees = observations.getDatedTrees(model);
  for (std::size_t index = 0; const Tree& tree : observations.trees()) {
    const auto ages = computeNodeAges(tree);
    const auto addBranch = [&](int node, double length) {
      if (!tree.isTip(node)) branches_.push_back({ages[node], length});
    };
    forEachBranch(tree, addBranch);
    const int crown = findCrown(tree);
    if (observations.founders() == 1) addBranch(crown, datedTrees[index++].origin - ages[crown]);
  }
  sortByKey(branches_, &Branch::bottomAge);
}

// A panel with no more branches than nodes keeps their bottom ages. The terms are not yet sorted.
Bundle DatedBranches::createBundle(std::span<const Branch> panel, double offset) const {
  const int branchCount = static_cast<int>(panel.size());
  const bool isInterpolated = branchCount > nodesInPanel;
  const double lowerEdge = std::log(panel.front().bottomAge + offset);
  const double halfWidth = (std::log(panel.back().bottomAge + offset) - lowerEdge) / 2;
  Bundle bundle{.pairCount = std::min((branchCount + 1) / 2, Bundle::maxPairs)};
  for (int node = 0; node < nodesInPanel; ++node) {
    bundle.bottomAges[node / 2][node % 2] =
        isInterpolated ? std::max(std::exp(lowerEdge + halfWidth * (1 + panelNodes[node])) - offset, 0.0)
                       : panel[std::min(node, branchCount - 1)].bottomAge;
  }
  bundle.terms.reserve(panel.size());
  for (int index = 0; index < branchCount; ++index) {
    const auto [bottomAge, length] = panel[index];
    if (length <= 0) bundle.resolution = resolution_;
    auto& weights = length > 0 ? bundle.terms.emplace_back(length).weights : bundle.zeroLengthWeights;
    if (!isInterpolated) {
      weights[index / 2][index % 2] += 1;
      continue;
    }
    const double position = halfWidth > 0 ? (std::log(bottomAge + offset) - lowerEdge) / halfWidth - 1 : 0;
    for (int node = 0; node < nodesInPanel; node += 2) {
      weights[node / 2] += DoublePair{evaluatePolynomial(panelBasis[node], position),
                                      evaluatePolynomial(panelBasis[node + 1], position)};
    }
  }
  return bundle;
}

void DatedBranches::forEachBundle(std::span<const double> edges, double offset, int level,
                                  const std::function<void(Bundle)>& visit) const {
  std::span<const Branch> remaining = branches_;
  for (std::size_t edge = 0; !remaining.empty(); ++edge) {
    const auto end = edge + 1 < edges.size() ? std::ranges::upper_bound(remaining, edges[edge], {}, &Branch::bottomAge)
                                             : remaining.end();
    if (end == remaining.begin()) continue;
    Bundle bundle = createBundle({remaining.begin(), end}, offset);
    remaining = {end, remaining.end()};
    if (level < finestLevel && bundle.terms.size() > nodesInPanel) bundle.terms = compressTerms(bundle.terms, level);
    sortTerms(bundle);
    visit(std::move(bundle));
  }
}

}  // namespace cladence
