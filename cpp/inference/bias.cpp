#include "inference/bias.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "inference/bootstrap.hpp"
#include "inference/estimator.hpp"
#include "inference/simulate.hpp"
#include "models/registry.hpp"
#include "numeric/samples.hpp"

namespace cladence {
namespace {

constexpr std::array estimators{std::pair{"maximum-likelihood", &BiasReplicate::maximumLikelihood},
                                std::pair{"published", &BiasReplicate::published},
                                std::pair{"bootstrap", &BiasReplicate::bootstrap}};
constexpr std::array sizeClassEdges{3.0, 6.0, 11.0, 21.0, 51.0, 101.0, 301.0, 1001.0, infinity};

/// One combination of true values, tips and age.
struct Cell {
  ModelSpec model;
  ResamplingDesign design;
};

Cell getCell(const BiasStudy& study, std::size_t index) {
  const auto takeNext = [&](const std::vector<double>& values) {
    return values.empty() ? std::nullopt
                          : std::optional(values[std::exchange(index, index / values.size()) % values.size()]);
  };
  ModelSpec model = study.model;
  for (const auto& [name, values] : study.grid) model.parameters[name] = *takeNext(values);
  const auto design = createSimulationDesign(study.scheme, {.tips = takeNext(study.tips), .age = takeNext(study.ages)});
  const char* conditionOn = !design.age ? "tips" : design.tips ? "both" : "age";
  return {std::move(model), {conditionOn, Series{design.tips.value_or(0)}, Series{design.age.value_or(0)}}};
}

Observations drawAtLeastThreeTips(Resampler& resampler, Random& random) {
  for (int attempt = 0; attempt < 100'000; ++attempt) {
    Observations observations = resampler.draw(random);
    if (observations.countTips() >= 3) return observations;
  }
  fail(code::limit, "With these parameters a tree almost never has three tips. Raise the age or the rates.");
}

Values estimateParameters(const Model& model, Observations observations) {
  FitCache cache(std::move(observations));
  const Estimator& estimator = getEstimator(model.spec());
  return estimator.alignReplicate(model, estimator.estimate(model.spec(), cache, {}));
}

/// Bias depends on what the trees have in common, so the bootstrap keeps the design of the study.
Values correctByBootstrap(const Model& model, const Values& estimates, const BiasStudy& study,
                          const ResamplingDesign& design, Random& random) {
  Resampler resampler(model, estimates, study.scheme, design);
  std::vector<Values> replicatesByParameter(estimates.size());
  for (int replicate = 0; replicate < study.bootstrapReplicates; ++replicate) {
    const Values values = estimateParameters(model, drawAtLeastThreeTips(resampler, random));
    for (std::size_t index = 0; index < values.size(); ++index) replicatesByParameter[index].push_back(values[index]);
  }
  Values corrected;
  for (std::size_t index = 0; index < estimates.size(); ++index) {
    const Domain& domain = model.parameters().getGroup(index).domain;
    corrected.push_back(
        summarizeReplicates(estimates[index], replicatesByParameter[index], domain, 0.95).biasCorrected);
  }
  return corrected;
}

/// Summarizes one estimator of the parameter at `index`, over the trees with `minTips` to below `endTips` tips.
std::optional<BiasRow> summarizeSizeClass(const std::vector<BiasReplicate>& results, Values BiasReplicate::* estimates,
                                          std::size_t index, double minTips, double endTips) {
  std::vector<double> tips;
  std::vector<double> truths;
  std::vector<double> errors;
  for (const BiasReplicate& result : results) {
    if (result.tips < minTips || result.tips >= endTips || index >= (result.*estimates).size()) continue;
    tips.push_back(result.tips);
    truths.push_back(result.truth[index]);
    errors.push_back((result.*estimates)[index] - result.truth[index]);
  }
  if (tips.empty()) return {};
  const int treeCount = std::ssize(tips);
  return BiasRow{.tips = {std::ranges::min(tips), std::ranges::max(tips)},
                 .trees = treeCount,
                 .meanTrue = computeMean(truths),
                 .meanEstimate = computeMean(truths) + computeMean(errors),
                 .bias = computeMean(errors),
                 .standardError = treeCount > 1 ? std::optional(computeStandardDeviation(errors) / std::sqrt(treeCount))
                                                : std::nullopt};
}

}  // namespace

double countStudyCells(const BiasStudy& study) {
  if (study.scheme.sampling.totalSpecies && study.tips.empty()) {
    fail(code::invalidOption, "A study with `totalSpecies` needs `tips`: how many of them to keep.");
  }
  double cellCount = std::max<double>(std::ssize(study.ages), 1) * std::max<double>(std::ssize(study.tips), 1);
  for (const auto& [name, values] : study.grid) cellCount *= std::ssize(values);
  const Cell cell = getCell(study, 0);
  const auto model = createModel(cell.model);
  (void)model->getGivenValues();
  model->requireSupported(study.scheme.resolveSampling(cell.design.tipCounts).front(), study.scheme.getCondition());
  return cellCount;
}

ReplicateBatch<BiasReplicate> runBiasStudy(const BiasRequest& request) {
  const BiasStudy& study = request.study;
  return runReplicates(request.replicates, [&](int replicate, Random& random) {
    const Cell cell = getCell(study, replicate);
    const auto model = createModel(cell.model);
    BiasReplicate result{.truth = model->getGivenValues()};
    Resampler resampler(*model, result.truth, study.scheme, cell.design);
    Observations observations = drawAtLeastThreeTips(resampler, random);
    result.tips = observations.countTips();
    const Values& estimates = result.maximumLikelihood = estimateParameters(*model, std::move(observations));
    result.extinctionFraction = getExtinctionFraction(*model, estimates);
    if (hasPublishedCorrection(*model)) {
      const PublishedCorrection correction = computePublishedCorrection(*model, estimates, result.tips);
      result.published = {correction.lambda, correction.mu};
    }
    if (study.bootstrapReplicates > 0)
      result.bootstrap = correctByBootstrap(*model, estimates, study, cell.design, random);
    return result;
  });
}

BiasSummary summarizeBias(const BiasSummaryRequest& request) {
  const auto model = createModel(getCell(request.study, 0).model);
  BiasSummary summary;
  for (std::size_t index = 0; index < model->parameters().size(); ++index) {
    const std::string label = model->parameters().getLabel(index);
    for (const auto& [estimator, estimates] : estimators) {
      const auto addRow = [&](std::vector<BiasRow>& table, double minTips, double endTips) {
        auto row = summarizeSizeClass(request.results, estimates, index, minTips, endTips);
        if (!row) return;
        row->parameter = label;
        row->estimator = estimator;
        table.push_back(std::move(*row));
      };
      addRow(summary.overall, 0, infinity);
      for (std::size_t edge = 1; edge < sizeClassEdges.size(); ++edge) {
        addRow(summary.bySize, sizeClassEdges[edge - 1], sizeClassEdges[edge]);
      }
    }
    std::vector<Trial> trials;
    trials.reserve(request.results.size());
    for (const BiasReplicate& result : request.results) {
      trials.push_back({result.truth[index], result.maximumLikelihood[index], result.tips, result.extinctionFraction});
    }
    const auto [lowest, highest] = std::ranges::minmax(trials, {}, &Trial::truth);
    if (lowest.truth < highest.truth) summary.formulas[label] = rankFormulas(trials);
  }
  return summary;
}

}  // namespace cladence
