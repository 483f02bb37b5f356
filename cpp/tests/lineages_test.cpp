// The adjoint pass of the lineage engine, in the cases that the test of every model does not reach.
#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "numeric/compression.hpp"
#include "tests/model_fixtures.hpp"

namespace cladence::fixtures {
namespace {

/// It has a polytomy, a branch of length 0 and a single-child node.
const std::string irregularTree = "(((A:1,B:1,C:1):1.5,((D:0.5):1,E:1.5):1):0.5,((F:2,G:2):0,H:2):1);";

void expectGradientMatches(const ModelSpec& spec, const Observations& observations, const Values& values) {
  const auto model = createModel(spec);
  const auto likelihood = model->createLikelihood(observations);
  likelihood->setLevel(finestLevel);
  Values gradient(values.size());
  const double value = likelihood->evaluateWithGradient(values, gradient);
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto evaluate = [&](double factor) {
      Values moved = values;
      moved[index] *= factor;
      return likelihood->evaluateExact(moved);
    };
    const double expected = (evaluate(1 + 1e-5) - evaluate(1 - 1e-5)) / (2e-5 * values[index]);
    EXPECT_NEAR(gradient[index], expected, 1e-4 * (1 + std::abs(expected))) << model->parameters().getLabel(index);
  }
  likelihood->setLevel(0);
  EXPECT_NEAR(likelihood->evaluateApproximate(values), value, 0.05);
}

TEST(LineageGradient, StiffRatesFromAStem) {
  const Observations observations(parseData(irregularTree), {.stemAge = 4.0});
  expectGradientMatches({.model = "lineage-shifts"}, observations, {1, 0.4, 3, 0.2});
}

TEST(LineageGradient, SurvivalThatIsRescaled) {
  const Observations observations(parseData(irregularTree), {});
  expectGradientMatches({.model = "lineage-shifts"}, observations, {1, 60, 0.1, 0.2});
}

TEST(LineageGradient, NestedCladesWithAnOddNumberOfClasses) {
  ModelSpec spec{.model = "lineage-shifts"};
  spec.settings["classes"].number = 5;
  spec.settings["cladeSampling"].clades = std::vector<CladeFraction>{{{"D"}, 0.1}, {{"A", "E"}, 0.4}};
  expectGradientMatches(spec, Observations(parseData(irregularTree), {}), {0.8, 0.3, 1.2, 0.2});
}

TEST(LineageGradient, ThreeStatesWithClassesAndSamplingByState) {
  ModelSpec spec{.model = "trait-dependent"};
  spec.settings["classes"].number = 3;
  spec.settings["traits"].states = {"a", "b", "c"};
  const Observations observations(parseData(irregularTree), {.stateFractions = {0.3, 1, 0.7}},
                                  {{0, 1, 0, 2, unknownState, 1, 1, 2}});
  expectGradientMatches(spec, observations, {0.4, 0.9, 0.2, 0.1, 0.05, 0.7, 0.1, 0.2, 0.3, 0.05, 2, 0.4, 0.6, 0.3});
}

}  // namespace
}  // namespace cladence::fixtures
