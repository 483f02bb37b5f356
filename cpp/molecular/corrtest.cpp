#include "molecular/corrtest.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <span>

#include "molecular/resolved_tree.hpp"
#include "molecular/time_tree.hpp"
#include "numeric/constants.hpp"
#include "tree/ages.hpp"
#include "tree/checks.hpp"
#include "tree/edits.hpp"
#include "tree/reroot.hpp"
#include "tree/tree_builder.hpp"

namespace cladence {
namespace {

/// The smallest tree in which two lineages other than the root have descendants three generations below.
constexpr int minTips = 6;
constexpr int minTrainingTips = 60;
constexpr int maxTrainingTips = 400;
constexpr double maxTotalCladeTips = 5e7;

Sisters parseSisterOrder(const CorrTestRequest& request) {
  if (request.sisters == "as-written") return Sisters::asWritten;
  return request.sisters == "resampled" ? Sisters::resampled : Sisters::symmetric;
}

double getPublishedBand(double score) {
  if (score >= 0.92) return 0.001;
  if (score >= 0.83) return 0.01;
  return score >= 0.5 ? 0.05 : 1;
}

std::optional<CorrScore> computeScore(const Tree& binary, const RelativeRates& rates, const CorrTestRequest& request) {
  const auto features = computeRateFeatures(binary, rates, parseSisterOrder(request), request.seed);
  if (!features) return {};
  const double logit = computePublishedLogit(*features);
  const double score = 1 / (1 + std::exp(-logit));
  return CorrScore{score, logit, getPublishedBand(score), *features};
}

void requireSubstitutionLengths(const Tree& tree) {
  const bool ultrametric = isUltrametric(tree);
  if (!ultrametric && !hasContemporaneousTips(tree)) return;
  fail(code::unsuitableTree,
       formatText("{}, so there is no rate variation for `corrTest` to test. Use the tree from before dating, with "
                  "lengths in substitutions.",
                  ultrametric ? "All tips are equally far from the root, as in a dated tree"
                              : "Many tips share the greatest depth, as in a dated tree with fossil tips"));
}

EditedTree extractValidIngroup(Tree tree, std::span<const std::string> outgroup) {
  if (outgroup.empty()) {
    requireCorrTestTree(tree);
    if (!isRooted(tree)) {
      fail(code::unrooted, formatText("`corrTest` needs a rooted tree, and this one is unrooted. Pass an `outgroup`, "
                                      "or write [&R] before the tree if its root, with {} children, is real.",
                                      countChildrenByNode(tree)[0]));
    }
    std::vector<int> nodeMap(tree.size());
    std::iota(nodeMap.begin(), nodeMap.end(), 0);
    return {std::move(tree), std::move(nodeMap)};
  }
  // Rerooting a dated tree on a nested outgroup would hide its equal depths.
  if (std::ranges::all_of(tree.lengths | std::views::drop(1), [](double length) { return length >= 0; })) {
    requireSubstitutionLengths(tree);
  }
  EditedTree ingroup = dropOutgroup(tree, outgroup);
  requireTips(ingroup.tree, minTips, "Once the outgroup is dropped, `corrTest`");
  requireCorrTestTree(ingroup.tree);
  // The branch between the outgroup and the ingroup has no rate.
  const int crown = findCrown(ingroup.tree);
  std::ranges::replace_if(ingroup.nodeMap, [&](int node) { return node <= crown; }, -1);
  return ingroup;
}

int countUndefinedRates(const RelativeRates& rates) {
  return static_cast<int>(std::ranges::count_if(rates.logRates, [](double rate) { return std::isnan(rate); }));
}

[[noreturn]] void failUndefined(const RelativeRates& rates) {
  const int undefinedCount = countUndefinedRates(rates);
  fail(code::tooFewTips,
       formatText(
           "`corrTest` compares rates across three generations of lineages, and too few here have distinct rates. {}",
           undefinedCount == 0
               ? "Use a tree with more tips."
               : formatText("Zero lengths leave {} of {} rates undefined: drop identical sequences with `dropTips`, "
                            "or use a larger tree.",
                            undefinedCount, rates.logRates.size())));
}

std::vector<Warning> collectWarnings(const Tree& ingroup, const RelativeRates& rates) {
  std::vector<Warning> warnings;
  const int tips = ingroup.tipCount();
  if (tips < minTrainingTips || tips > maxTrainingTips) {
    warnings.push_back(
        {"outside-training", formatText("The score and its P bands were trained on {} to {} tips, and the ingroup has "
                                        "{}. Use the Monte Carlo P-value, from `replicates`.",
                                        minTrainingTips, maxTrainingTips, tips)});
  }
  if (const auto count =
          std::ranges::count_if(countChildrenByNode(ingroup), [](int children) { return children > 2; })) {
    warnings.push_back({"resolved-polytomies", formatText("Resolved {}{} with branches of length 0.", count,
                                                          count == 1 ? " polytomy" : " polytomies")});
  }
  if (const int undefinedCount = countUndefinedRates(rates)) {
    warnings.push_back(
        {"left-out-lineages", formatText("Left out {} of {} lineages, whose rates zero lengths leave undefined.",
                                         undefinedCount, rates.logRates.size())});
  }
  return warnings;
}

std::vector<CladeScore> scoreClades(const EditedTree& ingroup, const ResolvedTree& resolved,
                                    const CorrTestRequest& request) {
  const Tree& tree = ingroup.tree;
  const auto tips = countTipsByNode(tree);
  std::vector<int> originalNodes(tree.size());
  for (int node = 0; node < std::ssize(ingroup.nodeMap); ++node) {
    if (ingroup.nodeMap[node] >= 0) originalNodes[ingroup.nodeMap[node]] = node;
  }
  std::vector<int> cladeRoots;
  double totalTips = 0;
  for (int node = findCrown(tree) + 1; node < tree.size(); ++node) {
    if (tips[node] < *request.minCladeTips || tips[node + 1] == tips[node]) continue;
    cladeRoots.push_back(node);
    totalTips += tips[node];
  }
  if (totalTips > maxTotalCladeTips) {
    fail(code::limit,
         formatText("The {} clades hold over 50 million tips in all. Raise `minCladeTips`.", cladeRoots.size()));
  }
  std::vector<CladeScore> clades;
  for (const int node : cladeRoots) {
    const int firstTip = findFirstTip(tree, node);
    const Tree binary = extractClade(resolved.tree, resolved.nodeMap[node]);
    clades.push_back(
        {.node = originalNodes[node],
         .label = std::string(tree.labels[node]),
         .tipCount = tips[node],
         .tips = {std::string(tree.labels[firstTip]), std::string(tree.labels[findCladeEnd(tree, node) - 1])},
         .result = isUltrametric(binary) ? std::nullopt : computeScore(binary, computeRelativeRates(binary), request)});
  }
  return clades;
}

}  // namespace

void requireCorrTestTree(const Tree& tree) {
  requireTips(tree, minTips, "`corrTest`");
  requireLengths(tree, "`corrTest`");
  requireSubstitutionLengths(tree);
}

CorrTestResult corrTest(CorrTestRequest request) {
  const EditedTree ingroup = extractValidIngroup(std::move(request.tree), request.outgroup);
  const bool keepsOrder = parseSisterOrder(request) == Sisters::asWritten;
  const ResolvedTree resolved = resolveTree(ingroup.tree, keepsOrder ? ChildOrder::asWritten : ChildOrder::canonical);
  const RelativeRates rates = computeRelativeRates(resolved.tree);
  const auto score = computeScore(resolved.tree, rates, request);
  if (!score) failUndefined(rates);

  CorrTestResult test{
      .result = *score, .tipCount = ingroup.tree.tipCount(), .warnings = collectWarnings(ingroup.tree, rates)};
  // The contrasts of a polytomy depend on the order in which it is resolved.
  test.rateVariation =
      estimateRateVariation(keepsOrder ? computeRateContrasts(resolveTree(ingroup.tree, ChildOrder::canonical).tree)
                                       : computeRateContrasts(resolved.tree));
  test.rates.reserve(ingroup.nodeMap.size());
  for (const int index : ingroup.nodeMap) {
    test.rates.push_back(index < 0 ? notANumber : std::exp(rates.logRates[resolved.nodeMap[index]]));
  }
  if (request.minCladeTips) test.clades = scoreClades(ingroup, resolved, request);
  if (request.fitsNull) test.nullModel = fitNullModel(resolved.tree, rates);
  return test;
}

}  // namespace cladence
