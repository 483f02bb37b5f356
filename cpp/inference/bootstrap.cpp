#include "inference/bootstrap.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "inference/estimator.hpp"
#include "inference/fit.hpp"
#include "models/registry.hpp"
#include "numeric/samples.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

/// With fewer replicates, even the most extreme one lies inside the central `level` of their distribution.
double getMinReplicates(double level) { return std::ceil(2 / (1 - level) - 1 - 1e-9); }

/// Returns the coarsest compression whose maximum lies within `tolerance` of the estimates in exact log-likelihood.
int findRoughLevel(const Model& model, FitCache& cache) {
  constexpr double tolerance = 0.005;
  if (!model.declaration().refitsFromParent) return 0;
  Search search(model, cache);
  const Values estimates = model.getGivenValues();
  const double maximum = search.evaluateExact(estimates);
  for (; search.level() < finestLevel; search.setLevel(search.level() + 1)) {
    const Estimate rough = search.refineMaximum(estimates, search.getHeldValues(), Precision::rough);
    if (search.evaluateExact(rough.values) > maximum - tolerance) break;
  }
  return search.level();
}

}  // namespace

RefitPlan planBootstrap(BootstrapPlanRequest request) {
  FitCache cache({std::move(request.data), request.fit.scheme});
  const auto model = restoreModel(request.fit, cache.observations());
  // A replicate is drawn at the estimates, so its best maximum nearly always lies near them.
  return {request.conditionOn ? createDesign(cache.observations(), *request.conditionOn)
                              : chooseRefitDesign(*model, cache.observations(), false),
          {model->getGivenValues()},
          findRoughLevel(*model, cache)};
}

ReplicateBatch<BootstrapReplicate> runBootstrap(const BootstrapRequest& request) {
  const ModelSpec& spec = request.fit.model;
  const auto model = createModel(spec);
  const Estimator& estimator = getEstimator(spec);
  Resampler resampler(*model, model->getGivenValues(), request.fit.scheme, request.plan.design);
  return runReplicates(request.replicates, [&](int /*replicate*/, Random& random) {
    FitCache cache(resampler.draw(random));
    const Values values = estimator.alignReplicate(
        *model, estimator.estimate(
                    spec, cache, {.warmStarts = request.plan.warmStarts, .roughLevel = request.plan.compressionLevel}));
    return BootstrapReplicate{values, computeFiniteDerived(*model, values, cache.observations().tipCounts())};
  });
}

BootstrapEstimate summarizeReplicates(double estimate, std::vector<double> replicates, const Domain& domain,
                                      double level) {
  const auto sorted = sortFinite(replicates);
  const double bias = computeMean(sorted) - estimate;
  Interval interval{domain.lower, domain.upper};
  if (std::ssize(sorted) >= getMinReplicates(level)) {
    interval = {computeQuantile(sorted, (1 - level) / 2), computeQuantile(sorted, (1 + level) / 2)};
  }
  return {estimate,
          interval,
          computeStandardDeviation(sorted),
          bias,
          std::clamp(estimate - bias, domain.lower, domain.upper),
          std::move(replicates)};
}

BootstrapSummary summarizeBootstrap(const BootstrapSummaryRequest& request) {
  const auto model = createModel(request.fit.model);
  const Parameters& parameters = model->parameters();
  const Values estimates = model->getGivenValues();
  const OptionalValues fixed = model->getFixedValues();
  BootstrapSummary summary;
  if (std::ssize(request.results) < getMinReplicates(request.level)) {
    summary.warnings.push_back(
        {"too-few-replicates",
         formatText(
             "An interval at level {} needs at least {} replicates, and there are {}. Each interval is the whole "
             "range of its quantity.",
             request.level, getMinReplicates(request.level), request.results.size())});
  }
  const auto addEstimate = [&](auto& estimatesByName, const std::string& name, double estimate, const Domain& domain,
                               auto getValue) {
    std::vector<double> replicates;
    for (const BootstrapReplicate& replicate : request.results) {
      if (const double value = getValue(replicate); std::isfinite(value)) replicates.push_back(value);
    }
    if (const auto omitted = request.results.size() - replicates.size()) {
      summary.warnings.push_back(
          {"failed-replicates",
           formatText("{} is infinite or undefined in {} replicates, which its summary leaves out.", name, omitted)});
    }
    if (replicates.empty()) return;
    estimatesByName.emplace_back(name, summarizeReplicates(estimate, std::move(replicates), domain, request.level));
  };

  for (std::size_t index = 0; index < estimates.size(); ++index) {
    if (fixed[index]) continue;
    addEstimate(summary.parameters, parameters.getLabel(index), estimates[index], parameters.getGroup(index).domain,
                [&](const BootstrapReplicate& replicate) { return replicate.parameters[index]; });
  }
  for (const auto& [label, result] : summary.parameters) {
    const bool isSigned = parameters.getGroup(parameters.findIndices(label).front()).domain.lower < 0;
    if (isSigned || result.bias < result.estimate || result.estimate == 0) continue;
    summary.warnings.push_back({"skewed", formatText("The replicates of {} are so skewed that their bias exceeds the "
                                                     "estimate. Report its interval, and not `biasCorrected`.",
                                                     label)});
  }
  for (const auto& [name, estimate] : computeFiniteDerived(*model, estimates, request.design.tipCounts)) {
    addEstimate(summary.derived, name, estimate, model->getDerivedDomain(name),
                [&](const BootstrapReplicate& replicate) {
                  return replicate.derived.contains(name) ? replicate.derived.at(name) : notANumber;
                });
  }
  return summary;
}

}  // namespace cladence
