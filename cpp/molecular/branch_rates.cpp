#include "molecular/branch_rates.hpp"

#include <algorithm>
#include <boost/random/poisson_distribution.hpp>
#include <cmath>
#include <cstdint>

#include "tree/ages.hpp"
#include "tree/checks.hpp"

namespace cladence {
namespace {

constexpr double defaultSd = 0.3;
/// The default variance of the log rate from the crown to the deepest tip.
constexpr double defaultNuPerHeight = 0.3;

/// A branch keeps its rate through single-child nodes.
void applyIndependentRates(Tree& tree, double sd, Random& random) {
  const auto children = countChildrenByNode(tree);
  double rate = 1;
  for (int node = findCrown(tree) + 1; node < tree.size(); ++node) {
    if (children[tree.parents[node]] > 1) rate = drawUnitMeanLognormal(sd, random);
    tree.lengths[node] *= rate;
  }
}

/// Kishino, Thorne and Bruno (2001): rates diffuse from node to node, and a branch has the mean of its two ends.
void applyAutocorrelatedRates(Tree& tree, double nu, Random& random) {
  std::vector<double> rates(tree.size(), 1);
  for (int node = findCrown(tree) + 1; node < tree.size(); ++node) {
    const double start = rates[tree.parents[node]];
    rates[node] = start * drawUnitMeanLognormal(std::sqrt(nu * tree.lengths[node]), random);
    tree.lengths[node] *= (start + rates[node]) / 2;
  }
}

double addSamplingNoise(double sites, double length, Random& random) {
  const double expected = length * sites;
  // Past 2^53 a double cannot hold the count, and the noise is below 1e-8.
  if (!(expected > 0 && expected < 0x1p53)) return length;
  return static_cast<double>(boost::random::poisson_distribution<std::int64_t>(expected)(random.engine())) / sites;
}

}  // namespace

double drawUnitMeanLognormal(double sd, Random& random) { return std::exp(sd * (random.normal() - sd / 2)); }

std::vector<Tree> simulateRates(const RateSimulation& request) {
  const Tree& dated = request.tree;
  requireLengths(dated, "`simulateRates`");
  requireRooted(dated, "`simulateRates`");
  const double height = std::ranges::max(computeCrownDepths(dated));
  const double nu = request.nu.value_or(height > 0 ? defaultNuPerHeight / height : 0);
  // The copies are one history, not `simulated` ones that may be pooled, and comments such as heights no longer hold.
  std::vector<Tree> trees(request.replicates.count, Tree{.parents = dated.parents,
                                                         .lengths = dated.lengths,
                                                         .labels = dated.labels,
                                                         .name = dated.name,
                                                         .rooting = Rooting::rooted});
  for (int replicate = request.replicates.first; Tree& tree : trees) {
    Random random(request.replicates.seed, replicate++);
    if (request.model == "independent") {
      applyIndependentRates(tree, request.sd.value_or(defaultSd), random);
    } else {
      applyAutocorrelatedRates(tree, nu, random);
    }
    for (double& length : tree.lengths) {
      length *= request.rate;
      if (std::isinf(length)) fail(code::limit, "A simulated length is beyond the range of a double. Lower `rate`.");
      if (request.sites) length = addSamplingNoise(*request.sites, length, random);
    }
  }
  return trees;
}

}  // namespace cladence
