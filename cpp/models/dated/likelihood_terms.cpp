#include "models/dated/likelihood_terms.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "models/dated/gauss_rule.hpp"

namespace cladence {
namespace {

/// Compresses weighted ages by octaves from both ends of each interval between breakpoints, since the density can vary
/// as sharply at a burst or a shift as at the present.
class AgeCompressor {
 public:
  AgeCompressor(std::vector<double> breakpoints, double origin, int level)
      : level_(level), edges_(std::move(breakpoints)) {
    std::erase_if(edges_, [&](double age) { return age <= 0 || age >= origin; });
    edges_.insert(edges_.begin(), 0);
    edges_.push_back(origin);
    halves_.assign(2 * (edges_.size() - 1), Compressor(level, Compressor::Sparse::kept));
  }

  void add(double age, double weight) {
    const auto interval = std::lower_bound(edges_.begin() + 1, edges_.end() - 1, age) - edges_.begin() - 1;
    const double fromYoung = age - edges_[interval];
    const double toOld = edges_[interval + 1] - age;
    halves_[2 * interval + (toOld < fromYoung)].add(2 * std::min(fromYoung, toOld) / (fromYoung + toOld), weight);
  }

  /// Returns the terms, and resets the compressor.
  std::vector<Weighted> takeTerms() {
    std::vector<Weighted> terms;
    for (std::size_t half = 0; half < halves_.size(); ++half) {
      const double youngEdge = edges_[half / 2];
      const double oldEdge = edges_[half / 2 + 1];
      for (const auto& [fraction, weight] : reduceTerms(halves_[half].terms())) {
        const double distance = fraction * (oldEdge - youngEdge) / 2;
        terms.push_back({half % 2 == 0 ? youngEdge + distance : oldEdge - distance, weight});
      }
      halves_[half] = Compressor(level_, Compressor::Sparse::kept);
    }
    return terms;
  }

 private:
  /// Halves the terms of each panel at level 0, where a search does most of its work and a panel is an octave.
  std::vector<Weighted> reduceTerms(std::vector<Weighted> terms) const {
    if (level_ > 0) return terms;
    const auto getOctave = [](const Weighted& term) { return std::min(std::ilogb(term.value), -1); };
    std::vector<Weighted> reduced;
    reduced.reserve(terms.size());
    for (const auto panel : terms | std::views::chunk_by([&](const Weighted& one, const Weighted& other) {
                              return getOctave(one) == getOctave(other);
                            })) {
      appendGaussRule(std::span<const Weighted>(panel.begin(), panel.end()), reduced);
    }
    return reduced;
  }

  int level_;
  std::vector<double> edges_;
  std::vector<Compressor> halves_;
};

/// What one tree contributes to a merged group: its ages and weights are multiplied by these.
struct Contribution {
  double ageFactor = 1;
  double weight = 1;
};

TermGroup mergeTrees(std::span<const TermGroup> trees, double origin, std::vector<double> breakpoints, int level,
                     const auto& getContribution) {
  TermGroup merged{.origin = origin, .fraction = trees.front().fraction, .missing = trees.front().missing};
  if (merged.missing.count > 0) {
    breakpoints.insert(std::ranges::lower_bound(breakpoints, merged.missing.oldestAge), merged.missing.oldestAge);
  }
  AgeCompressor compressor(std::move(breakpoints), origin, level);
  for (const TermGroup& tree : trees) {
    const Contribution contribution = getContribution(tree);
    for (const double age : tree.splitAges) compressor.add(age * contribution.ageFactor, contribution.weight);
  }
  merged.splits = compressor.takeTerms();
  for (const auto list : {&TermGroup::founders, &TermGroup::cumulatives}) {
    if (trees.size() == 1) {
      merged.*list = trees.front().*list;
      continue;
    }
    for (const TermGroup& tree : trees) {
      const auto [ageFactor, treeWeight] = getContribution(tree);
      for (const auto& [age, weight] : tree.*list) compressor.add(age * ageFactor, weight * treeWeight);
    }
    merged.*list = compressor.takeTerms();
  }
  return merged;
}

/// Removes and returns the leading groups of `trees` that satisfy `belongs`; at least the first.
std::span<const TermGroup> takeWhile(std::span<const TermGroup>& trees, const auto& belongs) {
  const std::size_t count = std::find_if_not(trees.begin() + 1, trees.end(), belongs) - trees.begin();
  return std::exchange(trees, trees.subspan(count)).first(count);
}

/// As a function of the origin, with ages in proportion to it, a tree's log-likelihood is smooth. So it is a weighted
/// sum over the same tree rescaled to each Lagrange node of a panel of origins, and those trees can be merged.
void interpolateOrigins(std::span<const TermGroup> panel, int level, std::vector<TermGroup>& groups) {
  const double centre = (panel.front().origin + panel.back().origin) / 2;
  const double halfWidth = panel.back().origin - centre;
  for (int node = 0; node < nodesInPanel; ++node) {
    const double origin = centre + halfWidth * panelNodes[node];
    groups.push_back(mergeTrees(panel, origin, {}, level, [&](const TermGroup& tree) {
      return Contribution{origin / tree.origin,
                          evaluatePolynomial(panelBasis[node], (tree.origin - centre) / halfWidth)};
    }));
  }
}

}  // namespace

std::vector<TermGroup> compressTerms(std::span<const TermGroup> trees, const std::vector<double>& breakpoints,
                                     bool dependsOnOrigin, int level) {
  std::vector<TermGroup> groups;
  const auto merge = [&](std::span<const TermGroup> members) {
    groups.push_back(mergeTrees(members, members.back().origin, breakpoints, level,
                                [](const TermGroup&) { return Contribution{}; }));
  };
  const double panelRatio = 1 + std::ldexp(1, -level);
  while (!trees.empty()) {
    const TermGroup& first = trees.front();
    auto panel = takeWhile(trees, [&](const TermGroup& tree) {
      return tree.fraction == first.fraction && first.missing.count + tree.missing.count == 0 &&
             (!dependsOnOrigin || tree.origin <= first.origin * panelRatio);
    });
    if (!dependsOnOrigin) {
      merge(panel);
    } else if (panel.size() > 4 * nodesInPanel && breakpoints.empty() && panel.back().origin > first.origin) {
      interpolateOrigins(panel, level, groups);
    } else {
      while (!panel.empty()) {
        merge(
            takeWhile(panel, [origin = panel.front().origin](const TermGroup& tree) { return tree.origin == origin; }));
      }
    }
  }
  return groups;
}

}  // namespace cladence
