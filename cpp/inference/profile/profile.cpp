#include "inference/profile/profile.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "inference/estimator.hpp"
#include "inference/fit.hpp"
#include "inference/profile/confidence_set.hpp"
#include "inference/profile/quantity.hpp"
#include "inference/solver_limit.hpp"
#include "models/registry.hpp"
#include "numeric/distributions.hpp"
#include "numeric/sorting.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

constexpr std::size_t maxLocalMaxima = 12;
/// A rough maximum this far below the threshold may still rise above it.
constexpr double roughMargin = 0.5;
/// The number of default starts from which the search is repeated at each end of a segment; half as many
/// for a costly model.
constexpr std::size_t maxRestartCount = 8;

/// Sorts the requested names into free parameters and derived quantities.
ProfilePlan selectQuantities(const Model& model, const Observations& observations,
                             const std::optional<std::vector<std::string>>& requested) {
  const Parameters& parameters = model.parameters();
  const OptionalValues fixed = model.getFixedValues();
  const Derived derived = computeFiniteDerived(model, model.getGivenValues(), observations.tipCounts());
  ProfilePlan plan;
  const auto addOnce = [](std::vector<std::string>& names, const std::string& name) {
    if (!std::ranges::contains(names, name)) names.push_back(name);
  };
  if (!requested) {
    for (std::size_t index = 0; index < fixed.size(); ++index) {
      if (!fixed[index]) plan.parameters.push_back(parameters.getLabel(index));
    }
    for (const auto& [name, value] : plan.parameters.empty() ? Derived() : derived) plan.derived.push_back(name);
    return plan;
  }
  for (const std::string& name : *requested) {
    bool isDerived = false;
    for (const auto& [label, value] : model.computeDerived(model.getGivenValues(), observations.tipCounts())) {
      if (label != name && !label.starts_with(name + '[')) continue;
      if (!derived.contains(label)) {
        failOption("parameters", {},
                   formatText("names {}, which is not finite in this fit and has no profile.", label));
      }
      addOnce(plan.derived, label);
      isDerived = true;
    }
    if (isDerived) continue;
    auto indices = parameters.findIndices(name);
    std::erase_if(indices, [&](std::size_t index) { return fixed[index].has_value(); });
    if (indices.empty()) failOption("parameters", {}, formatText("names {}, which is fixed in this fit.", name));
    for (const std::size_t index : indices) addOnce(plan.parameters, parameters.getLabel(index));
  }
  return plan;
}

/// Restores the search at the compression that the best maximum needs.
struct ProfileContext {
  ProfileContext(Data data, const FittedModel& fit, const ProfilePlan& plan)
      : model(createModel(fit.model)), cache({std::move(data), fit.scheme}), search(*model, cache) {
    search.matchExact(plan.maxima.front().values);
  }

  std::size_t findIndex(const std::string& label) const { return model->parameters().findIndices(label).front(); }

  std::unique_ptr<Model> model;
  FitCache cache;
  Search search;
};

std::vector<Warning> describeSet(const ConfidenceSet& set, const QuantityProfile& profile) {
  std::vector<Warning> warnings;
  for (const int direction : {-1, 1}) {
    if (!set.reachesRangeEnd(direction)) continue;
    const double end = direction < 0 ? profile.segments.front()[0] : profile.segments.back()[1];
    const std::string detail = std::isinf(end) ? ": the data set no limit on that side" : formatText(", {}", end);
    warnings.push_back({"on-bound", formatText("The interval of {} reaches its {} bound{}.", profile.name,
                                               direction < 0 ? "lower" : "upper", detail)});
  }
  if (profile.segments.size() > 1) {
    warnings.push_back(
        {"second-maximum", formatText("The confidence set of {} has {} separate pieces, one for each local "
                                      "maximum. Its interval spans them all.",
                                      profile.name, profile.segments.size())});
  }
  return warnings;
}

/// Fails where an end of the confidence set is the estimate only because the solver can go no further.
void requireEndsOffSolverLimit(Search& search, const Values& best, const Quantity& quantity,
                               const std::vector<Interval>& segments, const std::string& name) {
  const double estimate = quantity.evaluate(best);
  const auto isAtEstimate = [&](double end) {
    return end != 0 && std::isfinite(end) && std::abs(end - estimate) < 1e-3 * std::abs(estimate);
  };
  if (!isAtEstimate(segments.front()[0]) && !isAtEstimate(segments.back()[1])) return;
  if (!isAtSolverLimit(search, best)) return;
  fail(code::limit, formatText("{} has no profile interval: the fit is at the highest rates that the solver can "
                               "integrate. Use a model with fewer parameters, or hold some with `fixed`.",
                               name));
}

}  // namespace

ProfilePlan planProfile(ProfilePlanRequest request) {
  FitCache cache({std::move(request.data), request.fit.scheme});
  const auto model = restoreModel(request.fit, cache.observations());
  ProfilePlan plan = selectQuantities(*model, cache.observations(), request.names);
  Search search(*model, cache);
  const OptionalValues& held = search.getHeldValues();
  const Estimate given{model->getGivenValues(), search.evaluateExact(model->getGivenValues()), true};
  if (!(search.findMaximaFrom({given.values}, held).front().logLikelihood - given.logLikelihood < 0.01)) {
    failOption("fit", {}, "is not a maximum for these data. Pass the trees that it was fitted to.");
  }

  plan.maxima = {given};
  const double lowest = given.logLikelihood - computeLikelihoodDrop(request.level) - roughMargin;
  const auto& starts = search.getDefaultStarts();
  for (const Estimate& candidate : starts.size() > 1 ? search.runMultistart(starts, held) : std::vector<Estimate>()) {
    if (candidate.logLikelihood < lowest || plan.maxima.size() == maxLocalMaxima) break;
    Estimate maximum = search.refineMaximum(candidate.values, held);
    maximum.logLikelihood = search.evaluateExact(maximum.values);
    const auto isSame = [&](const Estimate& known) {
      return std::abs(known.logLikelihood - maximum.logLikelihood) < 1e-4;
    };
    if (maximum.logLikelihood > lowest && std::ranges::none_of(plan.maxima, isSame)) plan.maxima.push_back(maximum);
  }
  sortByKey(plan.maxima, [](const Estimate& maximum) { return -maximum.logLikelihood; });
  const std::size_t restartCount =
      std::min(starts.size(), search.getRepeatPrecision() == Precision::full ? maxRestartCount : maxRestartCount / 2);
  for (std::size_t index = 0; index < restartCount; ++index) {
    plan.starts.push_back(starts[index * starts.size() / restartCount]);
  }
  return plan;
}

QuantityProfile profileQuantity(QuantityRequest request) {
  const ProfilePlan& plan = request.plan;
  ProfileContext context(std::move(request.data), request.fit, plan);
  if (auto profile = getEstimator(request.fit.model)
                         .profileQuantity(*context.model, context.cache, request.name, request.level, request.points)) {
    return std::move(*profile);
  }
  const Values& best = plan.maxima.front().values;
  const auto quantity = std::ranges::contains(plan.derived, request.name)
                            ? createDerivedQuantity(context.search, request.name, best, plan.starts)
                            : createParameterQuantity(context.search, context.findIndex(request.name), best);
  ConfidenceSet set(*quantity, plan.maxima, plan.starts, computeLikelihoodDrop(request.level),
                    2 / std::sqrt(context.cache.observations().countTips()), context.search.getRepeatPrecision());
  requireEndsOffSolverLimit(context.search, best, *quantity, set.getSegments(), request.name);
  QuantityProfile profile{request.name, set.getSegments(), set.traceCurve(request.points)};
  profile.warnings = describeSet(set, profile);
  return profile;
}

std::vector<OptionalValues> profileSurface(SurfaceRequest request) {
  ProfileContext context(std::move(request.data), request.fit, request.plan);
  const std::size_t xIndex = context.findIndex(request.plan.parameters.at(0));
  const std::size_t yIndex = context.findIndex(request.plan.parameters.at(1));
  const Values& best = request.plan.maxima.front().values;
  const auto middle = std::ranges::lower_bound(request.y, best[yIndex]) - request.y.begin();
  OptionalValues fixed = context.search.getHeldValues();
  std::vector<OptionalValues> rows;
  for (const double x : request.x) {
    // Each row starts from the maximum, so that it is the same however the rows are shared among workers.
    OptionalValues& row = rows.emplace_back(request.y.size());
    fixed[xIndex] = x;
    for (const int direction : {-1, 1}) {
      Estimate estimate{best};
      for (auto column = middle - (direction < 0); column >= 0 && column < std::ssize(row); column += direction) {
        fixed[yIndex] = request.y[column];
        estimate = maximizeWithFixed(context.search, fixed, {estimate.values});
        if (std::isfinite(estimate.logLikelihood)) row[column] = estimate.logLikelihood;
      }
    }
  }
  return rows;
}

}  // namespace cladence
