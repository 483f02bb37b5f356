#include "inference/uncertainty.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "numeric/derivatives.hpp"
#include "numeric/distributions.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

/// With less curvature than this, a standard error spans a factor of e^10.
constexpr double minCurvature = 0.01;
constexpr double ridgeCorrelation = 0.97;
constexpr std::size_t maxRunnersUp = 2;
/// A second maximum is reported where it changes a quantity by this factor.
constexpr double materialRatio = 3;

Warning createBoundWarning(const Parameters& parameters, const SearchSpace& space, std::size_t index, bool isLower,
                           double value) {
  const SearchRange& range = space.getRange(index);
  const std::string label = parameters.getLabel(index);
  if (isLower && range.floor) {
    return {"on-bound", formatText("{} is on its bound, equal to {}. Pass `allowDecline` to let it fall below.", label,
                                   parameters.getLabel(*range.floor))};
  }
  for (std::size_t other = 0; other < parameters.size() && !isLower; ++other) {
    if (space.getRange(other).anchor() != index) continue;
    return {"on-bound",
            formatText("{} and {} have no finite estimates: the likelihood rises as both grow, and the search "
                       "ended at {}. Use `profile` for their intervals.",
                       parameters.getLabel(other), label, value)};
  }
  return {"on-bound",
          formatText("{} is on its {} bound, {}, and has no standard error. Use `profile` for its interval.", label,
                     isLower ? "lower" : "upper", value)};
}

/// The curvature of the log-likelihood at a maximum, in the coordinates of the search.
struct LocalShape {
  Point point;
  std::vector<bool> isOnLower;
  std::vector<bool> isOnBound;
  Curvature curvature;

  /// Whether a coordinate on a bound could leave it without lowering the likelihood.
  bool hasZeroSlope(std::size_t axis) const { return std::abs(curvature.gradient[axis]) < 1e-6; }
};

LocalShape measureShape(const SearchSpace& space, Likelihood& likelihood, const Values& values) {
  const Objective objective = space.createObjective(likelihood);
  LocalShape shape{space.toPoint(values)};
  for (std::size_t axis = 0; axis < space.size(); ++axis) {
    shape.isOnLower.push_back(shape.point[axis] <= objective.lower[axis]);
    shape.isOnBound.push_back(shape.isOnLower.back() || shape.point[axis] >= objective.upper[axis] - 1e-12);
  }
  shape.curvature = computeCurvature(objective, shape.point, objective.value(shape.point), shape.isOnBound);
  return shape;
}

/// Whether the likelihood falls in every direction, and no coordinate is merely at the end of the search.
bool isStrictMaximum(const SearchSpace& space, Likelihood& likelihood, const Values& values) {
  const LocalShape shape = measureShape(space, likelihood, values);
  for (std::size_t axis = 0; axis < space.size(); ++axis) {
    if (shape.isOnBound[axis] ? shape.hasZeroSlope(axis) : shape.curvature.eigenvalues[axis] < minCurvature)
      return false;
    const std::size_t index = space.getParameterIndex(axis);
    const bool isAtSearchEdge =
        !shape.isOnLower[axis] && !space.getRange(index).isUpperConstraint && values[index] != 1;
    if (shape.isOnBound[axis] && isAtSearchEdge) return false;
  }
  return true;
}

/// The interpretable parameters and the derived quantities.
Named<double> listInterpretable(const Search& search, const Values& values) {
  const Parameters& parameters = search.model().parameters();
  Named<double> quantities;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (parameters.getGroup(index).isInterpretable) quantities.emplace_back(parameters.getLabel(index), values[index]);
  }
  quantities.append_range(search.model().computeDerived(values, search.observations().tipCounts()));
  return quantities;
}

/// Lists the quantities that differ by more than `materialRatio`, or in sign, with their values at `rival`.
std::string describeDifferences(const Search& search, const Values& best, const Values& rival) {
  std::string description;
  const auto rivalQuantities = listInterpretable(search, rival);
  for (const auto& [name, value] : listInterpretable(search, best)) {
    const auto other = std::ranges::find(rivalQuantities, name, &Named<double>::value_type::first);
    if (other == rivalQuantities.end()) continue;
    const double ratio = other->second / value;
    if (!(ratio > materialRatio || ratio < 1 / materialRatio)) continue;
    description += formatText("{}{} = {} (not {})", description.empty() ? "" : ", ", name, other->second, value);
  }
  return description;
}

}  // namespace

Uncertainty estimateUncertainty(const Values& values, Search& search) {
  const Parameters& parameters = search.model().parameters();
  Uncertainty result{OptionalValues(values.size())};
  const SearchSpace space = search.createSpace(search.getHeldValues());
  if (space.size() == 0) return result;
  const LocalShape shape = measureShape(space, search.likelihood(), values);

  // Row i holds parameter i's response to one standard deviation along each eigenvector.
  std::vector<Values> responses(values.size());
  Values flatShare(values.size());
  for (std::size_t component = 0; component < space.size(); ++component) {
    Point direction = shape.curvature.eigenvectors[component];
    const double eigenvalue = shape.curvature.eigenvalues[component];
    for (std::size_t axis = 0; axis < space.size(); ++axis) {
      if (shape.isOnBound[axis]) direction[axis] = 0;
      if (eigenvalue < minCurvature) flatShare[space.getParameterIndex(axis)] += direction[axis] * direction[axis];
    }
    if (eigenvalue < minCurvature) continue;
    const Values change = space.mapDirection(shape.point, direction);
    for (std::size_t index = 0; index < values.size(); ++index) {
      responses[index].push_back(change[index] / std::sqrt(eigenvalue));
    }
  }
  const auto getCovariance = [&](std::size_t one, std::size_t other) {
    return std::inner_product(responses[one].begin(), responses[one].end(), responses[other].begin(), 0.0);
  };

  std::vector<bool> isUndetermined(values.size());
  std::vector<std::size_t> determined;
  for (std::size_t axis = 0; axis < space.size(); ++axis) {
    const std::size_t index = space.getParameterIndex(axis);
    const double share = std::max(flatShare[index], flatShare[space.getRange(index).anchor().value_or(index)]);
    isUndetermined[index] = shape.isOnBound[axis] ? shape.hasZeroSlope(axis) : share > 1e-3;
    if (shape.isOnBound[axis]) {
      result.warnings.push_back(createBoundWarning(parameters, space, index, shape.isOnLower[axis], values[index]));
    } else if (!isUndetermined[index]) {
      result.standardErrors[index] = std::sqrt(getCovariance(index, index));
      determined.push_back(index);
    }
  }

  std::vector<bool> isCorrelated(values.size());
  for (const std::size_t index : determined) {
    result.covariance.labels.push_back(parameters.getLabel(index));
    auto& row = result.covariance.matrix.emplace_back();
    for (const std::size_t other : determined) {
      // Adding 0 turns a negative zero, which JSON would not keep, into 0.
      row.push_back(getCovariance(index, other) + 0.0);
      const double limit = ridgeCorrelation * *result.standardErrors[index] * *result.standardErrors[other];
      if (other != index && std::abs(row.back()) > limit) isCorrelated[index] = true;
    }
  }

  const auto addRidgeWarning = [&](const std::vector<bool>& isNamed, std::string_view prefix, std::string_view suffix) {
    std::string labels;
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (isNamed[index]) labels += formatText("{}{}", labels.empty() ? "" : ", ", parameters.getLabel(index));
    }
    if (!labels.empty()) result.warnings.push_back({"ridge", formatText("{}{}{}", prefix, labels, suffix)});
  };
  addRidgeWarning(isCorrelated, "The estimates of ",
                  " lie on a ridge, with a correlation above 0.97: the tree determines their combination better than "
                  "each one.");
  addRidgeWarning(isUndetermined, "The likelihood is flat along a ridge in ", ": other values fit as well.");
  return result;
}

std::optional<Warning> checkSecondMaximum(const std::vector<Estimate>& maxima, Search& search) {
  if (maxima.size() < 2) return {};
  const Values& best = maxima.front().values;
  const double bestLogLikelihood = search.likelihood().evaluateApproximate(best);
  // A runner-up may be a maximization that stalled on its way to the best, or a nested model's fit on a plateau.
  for (const Estimate& runnerUp : std::span(maxima).subspan(1, std::min(maxima.size() - 1, maxRunnersUp))) {
    if (bestLogLikelihood - runnerUp.logLikelihood > computeLikelihoodDrop(0.95)) break;
    if (describeDifferences(search, best, runnerUp.values).empty()) continue;
    const Estimate rival = search.refineMaximum(runnerUp.values, search.getHeldValues());
    const double gap = bestLogLikelihood - rival.logLikelihood;
    const std::string differences = describeDifferences(search, best, rival.values);
    if (gap < 0.01 || differences.empty()) continue;
    if (!isStrictMaximum(search.createSpace(search.getHeldValues()), search.likelihood(), rival.values)) continue;
    return Warning{
        "second-maximum",
        formatText("Another local maximum is only {} log units lower, at {}. Report intervals from `profile`.",
                   std::round(100 * gap) / 100, differences)};
  }
  return {};
}

}  // namespace cladence
