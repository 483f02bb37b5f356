#include <optional>
#include <string>
#include <vector>

#include "bindings/expose.hpp"
#include "molecular/corrtest.hpp"
#include "statistics/beta.hpp"
#include "statistics/branching_times.hpp"
#include "statistics/lineages.hpp"
#include "statistics/summary.hpp"
#include "tree/ages.hpp"
#include "tree/checks.hpp"

using namespace cladence;

namespace cladence::results {

struct UnmetPrecondition {
  std::string code;
  std::string message;
};

struct Suitability {
  std::optional<UnmetPrecondition> dated;
  std::optional<UnmetPrecondition> waitingTime;
  std::optional<UnmetPrecondition> beta;
  std::optional<UnmetPrecondition> corrTest;
};

}  // namespace cladence::results

namespace {

std::vector<LineagesThroughTime> computeLineageCurves(const std::vector<Tree>& trees) {
  std::vector<LineagesThroughTime> curves;
  forEachInSet(trees, [&](const Tree& tree) { curves.push_back(lineagesThroughTime(tree)); });
  return curves;
}

void requireModelTree(const Tree& tree, std::string_view analysis) {
  requireTips(tree, 2, analysis);
  requireLengths(tree, analysis);
  if (computeTipDepthRange(tree).maximum > 0) return;
  fail(code::unsuitableTree, "Every branch has length 0. Export the tree again with its lengths.");
}

void requireDatedTree(const Tree& tree) {
  requireModelTree(tree, "A dated model");
  requireUltrametric(tree, "A dated model");
}

void requireWaitingTimeTree(const Tree& tree) {
  requireModelTree(tree, "A waiting-time model");
  requireRooted(tree, "A waiting-time model");
}

results::Suitability checkSuitability(const Tree& tree) {
  const auto check = [&](void (*require)(const Tree&)) -> std::optional<results::UnmetPrecondition> {
    try {
      require(tree);
      return {};
    } catch (const Error& error) {
      return {{error.code, error.message}};
    }
  };
  return {check(requireDatedTree), check(requireWaitingTimeTree), check(requireBetaTree), check(requireCorrTestTree)};
}

}  // namespace

EMSCRIPTEN_BINDINGS(shape) {
  expose<summarize>("summarize");
  expose<branchingTimes>("branchingTimes");
  expose<computeLineageCurves>("lineagesThroughTime");
  expose<estimateBeta>("estimateBeta");
  expose<checkSuitability>("checkSuitability");
}
