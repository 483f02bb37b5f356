// Every model of the registry, through the likelihood and each kind of inference.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "inference/adequacy.hpp"
#include "inference/bootstrap.hpp"
#include "inference/comparison/rows.hpp"
#include "inference/fit.hpp"
#include "inference/profile/profile.hpp"
#include "numeric/compression.hpp"
#include "support/text.hpp"
#include "tests/model_fixtures.hpp"

namespace cladence::fixtures {
namespace {

class EveryModel : public ModelTest {};

/// Returns the example parameter values, moved apart from each other and off a lower bound.
Values getInteriorValues(const Model& model) {
  Values values;
  for (const ParameterGroup& group : model.parameters().groups()) {
    for (const double example : group.example) {
      values.push_back((example == group.domain.lower ? example + 0.05 : example) * (0.97 - 0.01 * values.size()));
    }
  }
  return values;
}

void expectApproximationMatches(const Model& model, Likelihood& likelihood) {
  const Values values = getInteriorValues(model);
  likelihood.setLevel(finestLevel);
  const double value = likelihood.evaluateApproximate(values);
  ASSERT_NEAR(value, likelihood.evaluateExact(values), 1e-6 * std::abs(value));
  if (!likelihood.hasGradient()) return;
  Values gradient(values.size());
  ASSERT_NEAR(likelihood.evaluateWithGradient(values, gradient), value, 1e-6 * std::abs(value));
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (model.parameters().getGroup(index).isDiscontinuous) continue;
    const double step = 1e-3 * (values[index] == 0 ? 1 : std::abs(values[index]));
    const auto computeDifference = [&](double offset) {
      Values above = values;
      Values below = values;
      above[index] += offset;
      below[index] -= offset;
      return likelihood.evaluateApproximate(above) - likelihood.evaluateApproximate(below);
    };
    // The fourth-order central difference.
    const double expected = (8 * computeDifference(step) - computeDifference(2 * step)) / (12 * step);
    EXPECT_NEAR(gradient[index], expected, 1e-5 * (1 + std::abs(expected))) << model.parameters().getLabel(index);
  }
}

TEST_P(EveryModel, ApproximationMatchesExactValueAndFiniteDifferences) {
  const Data data = parseData(smallTree);
  for (const bool setsFlags : {false, true}) {
    for (const SamplingScheme sampling : declaration.samplingSchemes) {
      for (const Condition condition : declaration.conditions) {
        const ObservationScheme scheme = createScheme(declaration, data, sampling, condition);
        SCOPED_TRACE(formatText("{}, {}, flags {}", scheme.sampling.scheme, scheme.condition, setsFlags));
        try {
          const Observations observations(data, scheme);
          const auto model = createModel(createSpec(declaration, setsFlags));
          model->requireSupported(observations);
          expectApproximationMatches(*model, *model->createLikelihood(observations));
        } catch (const Error& error) {
          // Some conditions exclude some sampling schemes, but none excludes complete sampling.
          EXPECT_TRUE(error.code == code::invalidOption && sampling != SamplingScheme::complete) << error.message;
        }
      }
    }
  }
}

/// Returns `spec` with the estimates and settings of `result`.
ModelSpec applyFit(ModelSpec spec, const Fit& result) {
  for (const auto& [name, value] : result.settings) {
    if (const bool* flag = std::get_if<bool>(&value)) spec.settings[name].flag = *flag;
    if (const double* number = std::get_if<double>(&value)) spec.settings[name].number = *number;
  }
  for (const auto& [name, value] : result.parameters) {
    if (const auto* list = std::get_if<OptionalValues>(&value)) {
      Values values;
      for (const auto& entry : *list) values.push_back(entry.value());
      spec.parameters[name] = values;
    } else {
      spec.parameters[name] = std::get<std::optional<double>>(value).value();
    }
  }
  return spec;
}

void expectProfileContainsEstimate(const Data& data, const FittedModel& fitted) {
  const auto model = createModel(fitted.model);
  const double estimate = model->getGivenValues().front();
  const std::string name = model->parameters().getLabel(0);
  const auto plan = planProfile({.data = data, .fit = fitted, .names = std::vector{name}, .level = 0.95});
  const auto profile =
      profileQuantity({.data = data, .fit = fitted, .plan = plan, .name = name, .level = 0.95, .points = 3});
  EXPECT_LT(profile.segments.front()[0], profile.segments.back()[1]);
  EXPECT_LE(profile.segments.front()[0], estimate);
  EXPECT_GE(profile.segments.back()[1], estimate);
  for (const double value : profile.curve.logLikelihood) EXPECT_LE(value, *fitted.logLikelihood + 0.01);
}

void expectBootstrapSucceeds(const Data& data, const FittedModel& fitted) {
  const RefitPlan plan = planBootstrap({.data = data, .fit = fitted});
  const auto batch = runBootstrap({.fit = fitted, .plan = plan, .replicates = {.seed = 1, .count = 2}});
  for (const auto& failure : batch.failures) ADD_FAILURE() << failure.message;
  ASSERT_EQ(batch.results.size(), 2u);
  const auto summary =
      summarizeBootstrap({.fit = fitted, .design = plan.design, .results = batch.results, .level = 0.95});
  ASSERT_FALSE(summary.parameters.empty());
  EXPECT_TRUE(std::isfinite(summary.parameters.front().second.standardError));
}

TEST_P(EveryModel, FitsProfilesAndBootstraps) {
  expectNoError([&] {
    const Data data = parseData(smallTree);
    const ObservationScheme scheme = createScheme(declaration, data);
    const ModelSpec spec = createSpec(declaration);
    const Fit result = fit({.data = data, .scheme = scheme, .model = spec});
    const FittedModel fitted{applyFit(spec, result), scheme, result.logLikelihood};
    EXPECT_NEAR(computeLogLikelihood({data, scheme, fitted.model}), result.logLikelihood, 1e-6);
    expectProfileContainsEstimate(data, fitted);
    expectBootstrapSucceeds(data, fitted);
  });
}

/// Runs a few replicates of the bootstrap and of the adequacy test, any of which may be refused.
void expectNoInternalFailure(const Data& data, const FittedModel& fitted) {
  const Replicates replicates{.seed = 1, .count = 2};
  const RefitPlan refitPlan = planBootstrap({.data = data, .fit = fitted});
  auto failures = runBootstrap({.fit = fitted, .plan = refitPlan, .replicates = replicates}).failures;
  const AdequacyPlan plan = planAdequacy({.data = data, .fit = fitted});
  failures.append_range(runAdequacy({.fit = fitted, .plan = plan, .replicates = replicates}).failures);
  for (const auto& failure : failures) EXPECT_NE(failure.code, code::internal) << failure.message;
}

TEST_P(EveryModel, AnalysesDegenerateTreesOrRefusesThem) {
  const std::vector<std::string> trees{
      "(t1:1,t2:1);",
      "((t1:1,t2:1):1,t3:2);",
      "(t1:1,t2:1,t3:1,t4:1);",
      "((t1:1,t2:1):1,(t3:1,t4:1):1);",
      "((t1:1,t2:1):1,t3:2,t4:2);",
      "((t1:0,t2:0):2,(t3:1,t4:1):1);",
      "(((t1:1e12,t2:1e12):2e12,t3:3e12):1e12,t4:4e12);",
      "(((t1:1e-12,t2:1e-12):2e-12,t3:3e-12):1e-12,t4:4e-12);",
  };
  for (std::size_t index = 0; index < trees.size(); ++index) {
    // Each model and tree gets another pair of a sampling scheme and a condition.
    const auto select = [&](const auto& choices) { return choices[(index + GetParam()) % choices.size()]; };
    const Data data = parseData(trees[index]);
    const auto scheme =
        createScheme(declaration, data, select(declaration.samplingSchemes), select(declaration.conditions));
    SCOPED_TRACE(formatText("{} {}, {}", trees[index], scheme.sampling.scheme, scheme.condition));
    try {
      const ModelSpec spec = createSpec(declaration);
      const double resolution = findResolution({.data = data, .scheme = scheme});
      const RowResult row = fitRow({.data = data, .scheme = scheme, .model = spec, .resolution = resolution});
      if (!row.fit) fail(row.failure->code, row.failure->message);
      EXPECT_TRUE(std::isfinite(row.fit->logLikelihood)) << row.fit->logLikelihood;
      EXPECT_GE(row.unresolvedSupport, 0);
      expectNoInternalFailure(data, {applyFit(spec, *row.fit), scheme, row.fit->logLikelihood});
    } catch (const Error& error) {
      EXPECT_NE(error.code, code::internal) << error.message;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, EveryModel, ModelTest::listIndices(), ModelTest::getTestName);

}  // namespace
}  // namespace cladence::fixtures
