#include "molecular/date_tree.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>

#include "molecular/rate_variation.hpp"
#include "molecular/relative_ages.hpp"
#include "molecular/time_tree.hpp"
#include "numeric/constants.hpp"
#include "numeric/sorting.hpp"
#include "support/text.hpp"
#include "tree/ages.hpp"
#include "tree/checks.hpp"
#include "tree/find_tips.hpp"
#include "tree/reroot.hpp"

namespace cladence {
namespace {

constexpr int varianceDrawCount = 200;
/// The first streams belong to the replicates.
constexpr std::uint64_t varianceStream = std::uint64_t{1} << 40;
/// Leaves replicates the range in which to vary without underflow.
constexpr double minRelativeAge = 1e-100;

void requireIngroupCalibrations(const DatingRequest& request) {
  for (std::size_t index = 0; index < request.calibrations.size(); ++index) {
    for (const std::string& tip : request.calibrations[index].tips) {
      const auto normalize = [](char byte) { return byte == '_' ? ' ' : byte; };
      const auto isSameName = [&](const std::string& name) {
        return std::ranges::equal(name, tip, {}, normalize, normalize);
      };
      if (std::ranges::none_of(request.outgroup, isSameName)) continue;
      failOption(formatText("calibrations[{}].tips", index), {},
                 formatText("names \"{}\", which is in the outgroup. Only nodes of the ingroup can be dated.", tip));
    }
  }
}

Tree extractValidIngroup(DatingRequest& request) {
  if (request.outgroup.empty() && !isRooted(request.tree)) {
    fail(code::unrooted,
         "`dateTree` needs a rooted tree, and this one is unrooted. Pass an `outgroup`, or write [&R] "
         "before the tree if its root is real.");
  }
  requireIngroupCalibrations(request);
  Tree source = request.outgroup.empty() ? std::move(request.tree) : extractIngroup(request.tree, request.outgroup);
  requireTips(source, 2, request.outgroup.empty() ? "`dateTree`" : "Once the outgroup is dropped, `dateTree`");
  requireLengths(source, "`dateTree`");
  if (std::ranges::max(computeCrownDepths(source)) == 0) {
    fail(code::unsuitableTree, "`dateTree` needs lengths in substitutions, and every length in the ingroup is 0.");
  }
  return source;
}

/// Returns `source` from its crown, without annotations, and with the branches of single-child nodes joined.
Tree removeSingleChildNodes(const Tree& source) {
  const auto childCounts = countChildrenByNode(source);
  const int crown = findCrown(source);
  Tree tree{.name = source.name, .rooting = Rooting::rooted, .weight = source.weight};
  std::vector<int> nodeMap(source.size());
  double length = 0;
  for (int node = crown; node < source.size(); ++node) {
    const int parent = node == crown ? -1 : nodeMap[source.parents[node]];
    if (node > crown) length += source.lengths[node];
    nodeMap[node] = childCounts[node] == 1 ? parent : tree.size();
    if (childCounts[node] == 1) continue;
    tree.parents.push_back(parent);
    tree.lengths.push_back(std::exchange(length, 0));
    tree.labels.push(source.labels[node]);
  }
  return tree;
}

/// Orders sisters by the first of their tip labels, so that random draws do not depend on the input's child order.
DatingModel createCanonicalModel(const Tree& tree) {
  std::vector<std::string_view> firstLabels(tree.size());
  std::vector<int> nodeCounts(tree.size(), 1);
  for (int node = tree.size() - 1; node > 0; --node) {
    if (tree.isTip(node)) firstLabels[node] = tree.labels[node];
    const int parent = tree.parents[node];
    firstLabels[parent] =
        nodeCounts[parent] == 1 ? firstLabels[node] : std::min(firstLabels[parent], firstLabels[node]);
    nodeCounts[parent] += nodeCounts[node];
  }
  DatingModel model{.tree = {.parents = tree.parents, .lengths = tree.lengths}, .nodeMap = Series(tree.size())};
  std::vector<int> children;
  for (int node = 0; node < tree.size(); ++node) {
    children.clear();
    for (int child = node + 1; child < node + nodeCounts[node]; child += nodeCounts[child]) children.push_back(child);
    sortIndicesByKey(children, [&](int child) {
      return std::tuple(firstLabels[child], nodeCounts[child], tree.lengths[child], child);
    });
    const int parent = static_cast<int>(model.nodeMap[node]);
    for (int index = parent + 1; const int child : children) {
      model.nodeMap[child] = index;
      model.tree.parents[index] = parent;
      model.tree.lengths[index] = tree.lengths[child];
      index += nodeCounts[child];
    }
  }
  return model;
}

/// Reorders `values` from the nodes of `model.tree` to those of the dated tree.
std::vector<double> mapToDatedTree(const DatingModel& model, std::span<const double> values) {
  std::vector<double> mapped(values.size());
  std::ranges::transform(model.nodeMap, mapped.begin(), [&](double node) { return values[static_cast<int>(node)]; });
  return mapped;
}

void setLengthsFromAges(Tree& tree, std::span<const double> ages) {
  tree.lengths[0] = notANumber;
  for (int node = 1; node < tree.size(); ++node) tree.lengths[node] = ages[tree.parents[node]] - ages[node];
}

/// Calls `visit` with the calibrated ages of each replicate, by node of the dated tree.
template <class Visit>
void forEachReplicate(const AgeReplicateRequest& request, Visit visit) {
  const DatingModel& model = request.model;
  const auto& [seed, first, count] = request.replicates;
  const RelativeDating dating(model.tree);
  for (int replicate = first; replicate < first + count; ++replicate) {
    Random random(seed, replicate);
    VarianceComponents variances;
    std::ranges::copy_n(&model.variances[std::size_t{component::count} * (replicate % varianceDrawCount)],
                        component::count, variances.begin());
    auto ages = dating.drawAges(variances, model.rootDepth, random);
    calibrateAges(model.tree, model.bounds, random.uniform(), ages);
    visit(mapToDatedTree(model, ages));
  }
}

}  // namespace

Dating dateTree(DatingRequest request) {
  const Tree ingroup = extractValidIngroup(request);
  const bool hasFossilTips = !isUltrametric(ingroup) && hasContemporaneousTips(ingroup);
  Dating result{.tree = removeSingleChildNodes(ingroup)};
  DatingModel& model = result.model = createCanonicalModel(result.tree);
  result.calibratedNodes = findCalibratedNodes(result.tree, request.calibrations);
  std::vector<int> calibratedNodes = result.calibratedNodes;
  for (int& node : calibratedNodes) node = static_cast<int>(model.nodeMap[node]);
  model.bounds = mergeCalibrations(model.tree, request.calibrations, calibratedNodes);

  const RateContrasts contrasts = computeRateContrasts(model.tree);
  model.rootDepth = contrasts.rootDepth;
  Random random(request.seed, varianceStream);
  const double minSampling = request.sites ? 1 / (*request.sites * contrasts.rootDepth) : 0;
  for (const auto& draw : sampleVarianceComponents(contrasts, minSampling, varianceDrawCount, random)) {
    model.variances.append_range(draw);
  }

  const ZeroLengths zeros = replaceZeroLengths(model.tree, request.sites);
  std::vector<double> ages = RelativeDating(model.tree).getAges();
  for (int node = 0; node < model.tree.size(); ++node) {
    if (model.tree.isTip(node) || ages[node] >= minRelativeAge) continue;
    fail(code::unsuitableTree, formatText("`dateTree` cannot date this tree: its lengths imply ages below {} of the "
                                          "root's. Check the root, and that lengths are in substitutions.",
                                          minRelativeAge));
  }
  result.warnings = checkCalibrations(request.calibrations, calibratedNodes, ages);
  if (zeros.count > 0) {
    result.warnings.push_back({"zero-lengths", formatText("Replaced {} of {} lengths, which are 0 or a placeholder for "
                                                          "it, by up to {}: about half a substitution.",
                                                          zeros.count, model.tree.size() - 1, zeros.replacement)});
  }
  if (hasFossilTips) {
    result.warnings.push_back(
        {"already-dated",
         "Many tips share the greatest depth, as in a dated tree with fossil tips, but `dateTree` "
         "puts every tip at the present. For a dated tree, use `dropExtinctTips` instead."});
  }

  calibrateAges(model.tree, model.bounds, 0.5, ages);
  result.ages = mapToDatedTree(model, ages);
  setLengthsFromAges(result.tree, result.ages);
  result.rates = mapToDatedTree(model, model.tree.lengths);
  for (int node = 0; node < result.tree.size(); ++node) result.rates[node] /= result.tree.lengths[node];
  return result;
}

Series drawNodeAges(const AgeReplicateRequest& request) {
  Series draws;
  draws.reserve(static_cast<std::size_t>(request.replicates.count) * (request.tree.size() - request.tree.tipCount()));
  forEachReplicate(request, [&](const std::vector<double>& ages) {
    for (int node = 0; node < request.tree.size(); ++node) {
      if (!request.tree.isTip(node)) draws.push_back(ages[node]);
    }
  });
  return draws;
}

std::vector<Tree> drawDatedTrees(const AgeReplicateRequest& request) {
  std::vector<Tree> trees;
  forEachReplicate(
      request, [&](const std::vector<double>& ages) { setLengthsFromAges(trees.emplace_back(request.tree), ages); });
  return trees;
}

Tree annotateAges(AgeAnnotationRequest request) {
  Tree& tree = request.tree;
  const std::string intervalKey = formatText(",height_{}%_CI={{", 100 * request.level);
  std::string text;
  for (int node = 0; node < tree.size(); ++node) {
    appendExact(text = "[&height=", request.ages[node]);
    if (!tree.isTip(node) && std::isfinite(request.upper[node])) {
      appendExact(text += intervalKey, request.lower[node]);
      appendExact(text += ',', request.upper[node]);
      text += '}';
    }
    if (node > 0) appendExact(text += ",rate=", request.rates[node]);
    tree.annotations.push(text += ']');
  }
  return std::move(tree);
}

}  // namespace cladence
