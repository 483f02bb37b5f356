#include "inference/comparison/rows.hpp"

#include <algorithm>
#include <utility>

#include "inference/comparison/resolution.hpp"
#include "inference/comparison/separate_ties.hpp"
#include "inference/maximum_likelihood.hpp"
#include "models/registry.hpp"

namespace cladence {
namespace {

constexpr std::size_t maxWarmStarts = 5;
/// Posterior mean ages also narrow the distribution of the branches above the resolution, and the support that this
/// leaves grows with the support lost below it. docs/methods.md has the calibration.
constexpr double branchLossFactor = 1.5;

/// Akaike's penalty in log units. It differs between two estimations where the estimator chooses the dimension.
double computeComplexity(const Estimation& estimation) {
  return estimation.criterionPenalty / 2 + static_cast<double>(estimation.model->parameters().size());
}

/// Returns the log-likelihood of `estimation` less that of the model `baselineName` on the same data.
double computeLead(const ModelSpec& spec, const Estimation& estimation, std::string_view baselineName,
                   FitCache& cache) {
  return estimation.maxima.front().logLikelihood - maximizeLikelihood(spec.createSibling(baselineName), cache);
}

/// Returns the lead that remains when both models are refitted to `altered`, at the complexity of `estimation`.
double computeRefittedLead(const ModelSpec& spec, const Estimation& estimation, std::string_view baselineName,
                           Observations altered) {
  FitCache cache(std::move(altered));
  const Estimation refit =
      getEstimator(spec).estimate(spec, cache, {.warmStarts = selectWarmStarts(estimation, maxWarmStarts)});
  return computeLead(spec, refit, baselineName, cache) - computeComplexity(refit) + computeComplexity(estimation);
}

/// A limit on diversity can fix the number of tips, which every other model leaves widely spread. That gain is no
/// evidence for a limit, so 1 to 2 log units are taken from a lead that would rank above constant rates: more where
/// the slowdown is stronger, as the number of tips is then fixed more tightly. The constants are calibrated so that a
/// slowdown in time and a limit on diversity are mistaken for each other about equally.
double computeTipCountSupport(double lead) { return std::clamp(lead - 2, 0.0, std::clamp(lead / 10, 1.0, 2.0)); }

/// For rates that change smoothly with time, which can fit an unresolved crown as an instant burst of speciation.
double computeSmoothModelSupport(const ModelSpec& spec, const Estimation& estimation, FitCache& cache) {
  const ModelDeclaration& declaration = estimation.model->declaration();
  const bool fixesTipCount = declaration.family == "diversity";
  auto separated = separateOriginTies(cache.observations());
  if (!separated && !fixesTipCount) return 0;
  const auto baseline = findNestedConstantModel(declaration);
  if (!baseline) return 0;
  const std::string_view baselineName = *baseline;
  const double lead = computeLead(spec, estimation, baselineName, cache);
  if (lead <= 0) return 0;
  const double resolvedLead =
      separated ? std::clamp(computeRefittedLead(spec, estimation, baselineName, *std::move(separated)), 0.0, lead)
                : lead;
  return lead - resolvedLead + (fixesTipCount ? computeTipCountSupport(resolvedLead) : 0);
}

/// Whether the model's only features are changes of rate at ages that are too old for the resolution to affect.
bool hasOnlyResolvedShifts(const Estimation& estimation, double resolution) {
  const Values& values = estimation.maxima.front().values;
  std::vector<double> ages;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (estimation.model->parameters().getGroup(index).isDiscontinuous) ages.push_back(values[index]);
  }
  return !ages.empty() && std::ranges::min(ages) > 3 * resolution;
}

double computeUnresolvedSupport(const ModelSpec& spec, const Estimation& estimation, FitCache& cache,
                                double resolution) {
  if (resolution == 0) return 0;
  const std::string_view baselineName = estimation.model->declaration().resolutionBaseline;
  if (baselineName.empty()) {
    return estimation.model->ratesChangeWithTime() ? computeSmoothModelSupport(spec, estimation, cache) : 0;
  }
  if (hasOnlyResolvedShifts(estimation, resolution)) return 0;
  const double lead = computeLead(spec, estimation, baselineName, cache);
  if (lead <= 0) return 0;
  const double loss = lead - computeRefittedLead(spec, estimation, baselineName, respread(cache, resolution));
  const bool fitsBranchLengths = estimation.model->declaration().family == "waiting-time";
  return std::clamp(fitsBranchLengths ? branchLossFactor * loss : loss, 0.0, lead);
}

}  // namespace

double findResolution(ResolutionRequest request) {
  return chooseResolution({std::move(request.data), std::move(request.scheme)});
}

std::vector<DefaultRows> listDefaultRows(DefaultRowsRequest request) {
  const Observations observations(std::move(request.data), std::move(request.scheme));
  std::vector<DefaultRows> rowsByModel;
  for (const ModelSpec& spec : request.models) {
    const auto listSpecs = findDeclaration(spec.model).listDefaultSpecs;
    try {
      rowsByModel.push_back({listSpecs ? listSpecs(spec, observations) : std::vector{spec}});
    } catch (const Error& error) {
      rowsByModel.push_back({.failure = Failure{error.code, error.message}});
    }
  }
  return rowsByModel;
}

RowResult fitRow(RowRequest request) {
  const auto model = createModel(request.model);
  (void)model->getFixedValues();
  FitCache cache({std::move(request.data), std::move(request.scheme)});
  try {
    model->requireSupported(cache.observations());
    const Estimation estimation = getEstimator(request.model).estimate(request.model, cache, {});
    const auto equivalent = request.model.fixed.empty() ? model->findEquivalent(cache.observations()) : std::nullopt;
    return {summarizeEstimation(estimation, cache), equivalent.value_or(model->spec()).getCacheKey(),
            std::string(model->getHypothesis()),
            computeUnresolvedSupport(request.model, estimation, cache, request.resolution)};
  } catch (const Error& error) {
    return {.failure = Failure{error.code, error.message}};
  }
}

}  // namespace cladence
