#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "io/reader.hpp"
#include "molecular/branch_rates.hpp"
#include "molecular/calibrations.hpp"
#include "molecular/corrtest.hpp"
#include "molecular/date_tree.hpp"
#include "molecular/rate_variation.hpp"
#include "molecular/resolved_tree.hpp"

namespace cladence {
namespace {

Tree parseTree(const std::string& newick) { return readTrees(newick, {}).trees.front(); }

/// A balanced tree with `levelCount` branches of length 1 from the root to each tip.
std::string createBalancedNewick(int levelCount, const std::string& name = "t") {
  if (levelCount == 0) return name + ":1";
  return "(" + createBalancedNewick(levelCount - 1, name + "a") + "," +
         createBalancedNewick(levelCount - 1, name + "b") + "):1";
}

/// Contrasts that equal their expectations under `truth`, which is then the maximum of the likelihood.
RateContrasts createExactContrasts(const VarianceComponents& truth) {
  RateContrasts contrasts{.rootDepth = 1};
  for (int index = 1; index <= 500; ++index) {
    const double age = index / 500.0;
    contrasts.splits.push_back({truth[0] * age + truth[1] + truth[2] / age, {age, 1, 1 / age}});
  }
  return contrasts;
}

TEST(Molecular, ResolvesPolytomiesAndJoinsSingleChildNodes) {
  const auto [tree, nodeMap] = resolveTree(parseTree("(((A:1):2,(B:4,C:5):6,D:7,E:8));"), ChildOrder::asWritten);
  EXPECT_EQ(tree.parents, (std::vector{-1, 0, 1, 2, 2, 4, 4, 1, 0}));
  EXPECT_EQ(tree.lengths, (std::vector<double>{0, 0, 0, 3, 6, 4, 5, 7, 8}));
  EXPECT_EQ(nodeMap, (std::vector{0, 0, 3, 3, 4, 5, 6, 7, 8}));
}

TEST(Molecular, CherryContrastHasTheVarianceOfTwoBranches) {
  const RateContrasts contrasts = computeRateContrasts(parseTree("(A:1,B:3):0;"));
  ASSERT_EQ(contrasts.splits.size(), 1U);
  EXPECT_NEAR(contrasts.splits[0].square, std::log(3) * std::log(3), 1e-12);
  EXPECT_EQ(contrasts.splits[0].coefficients, (VarianceComponents{0.5, 2, 2}));
}

TEST(Molecular, RecoversNuFromExactContrasts) {
  for (const VarianceComponents& truth : {VarianceComponents{0.4, 0.05, 0.002}, {0.4, 0, 0}, {0, 0.1, 0.002}}) {
    const auto [nu, interval] = estimateRateVariation(createExactContrasts(truth));
    EXPECT_NEAR(nu, truth[0], 0.002);
    EXPECT_LE(interval[0], truth[0]);
    EXPECT_GT(interval[1], truth[0]);
  }
}

TEST(Molecular, PosteriorDrawsCenterOnTheMaximumAndKeepTheBound) {
  Random random(1, 0);
  const auto draws = sampleVarianceComponents(createExactContrasts({0.4, 0.05, 0.002}), 0.001, 200, random);
  double meanNu = 0;
  for (const VarianceComponents& draw : draws) {
    meanNu += draw[component::autocorrelated] / 200;
    EXPECT_GE(draw[component::sampling], 0.001);
  }
  EXPECT_NEAR(meanNu, 0.4, 0.05);
}

TEST(Molecular, StretchesSisterCladesInOppositeDirections) {
  const Tree tree = parseTree("(((A,B),(C,D)),E);");
  std::vector<double> ages{1, 0.5, 0.25, 0, 0, 0.25, 0, 0, 0};
  calibrateAges(tree, std::array<AgeBounds, 3>{{{0, 100, 100}, {2, 90, {}}, {5, {}, 1}}}, 0.5, ages);
  EXPECT_EQ(ages[0], 100);
  EXPECT_GT(ages[1], 90);
  EXPECT_LT(ages[1], 100);
  EXPECT_NEAR(ages[2], 90, 1e-12);
  EXPECT_NEAR(ages[5], 1, 1e-12);
}

TEST(Molecular, DatesAndTestsASimulatedTree) {
  const Tree dated = parseTree(createBalancedNewick(6) + ";");
  const Tree tree = simulateRates({.tree = dated, .model = "autocorrelated", .sites = 20}).front();
  const Dating dating =
      dateTree({.tree = tree, .calibrations = {{.tips = {"taaaaaa", "tbbbbbb"}, .min = 6, .max = 6}}});
  EXPECT_EQ(dating.ages[0], 6);
  EXPECT_NEAR(dating.ages[1], 5, 0.5);
  const AgeReplicateRequest request{dating.model, dating.tree, {.seed = 1, .count = 3}};
  EXPECT_EQ(drawNodeAges(request).size(), 3U * 63);
  EXPECT_EQ(drawDatedTrees(request).size(), 3U);

  const auto [lower, upper] = corrTest({.tree = tree, .fitsNull = true}).rateVariation.interval;
  EXPECT_LE(lower, 0.3);
  EXPECT_GE(upper, 0.3);
  EXPECT_THROW(requireCorrTestTree(dated), Error);
}

}  // namespace
}  // namespace cladence
