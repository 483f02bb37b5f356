// Speciation and extinction that shift among hidden rate classes.
#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include "models/lineages/lineage_model.hpp"
#include "numeric/optimizer.hpp"

namespace cladence {
namespace lineages {
namespace {

Layout createLayout(const ModelSpec& spec) {
  const int classCount = getClassCount(spec, defaultClassCount);
  return {.classCount = classCount, .hasClassParameters = classCount > 1 || spec.parameters.contains("sigma")};
}

/// With few shifts, there may be a local maximum for each class that the bulk of the tree can be in. A family of
/// candidates puts that class at one quantile, and the best of each family is a start.
std::vector<std::vector<Values>> listStartFamilies(const Values& constant, double yuleRate) {
  struct Family {
    double quantile;
    double relativeShiftRate;
    std::array<double, 2> sigmas;
  };
  // In the last three, the bulk is in a fast class and a few lineages have almost stopped.
  constexpr std::array<Family, 8> settings{{{0.89, 0.05, {1.08, 2.16}},
                                            {0.49, 0.05, {0.66, 1.32}},
                                            {0.16, 0.05, {0.48, 0.96}},
                                            {-0.49, 0.05, {0.3, 0.6}},
                                            {0.89, 0.6, {0.72, 1.44}},
                                            {0.89, 0.06, {2.2, 2.8}},
                                            {1.53, 0.06, {2.2, 2.9}},
                                            {1.53, 0.25, {2, 2.8}}}};
  std::vector<std::vector<Values>> families;
  for (const auto& [quantile, relativeShiftRate, sigmas] : settings) {
    auto& family = families.emplace_back();
    for (const double spread : sigmas) {
      // One fast clade makes constant rates overstate extinction.
      const double factor = std::exp(-spread * quantile);
      family.push_back({constant[0] * factor, constant[1] * factor, spread, relativeShiftRate * yuleRate});
      family.push_back({0.75 * yuleRate * factor, 0, spread, relativeShiftRate * yuleRate});
    }
  }
  return families;
}

constexpr double maxTipsForAllStarts = 2000;

/// On a large tree, local maxima lie along a ridge on which the rates of the fastest class are constant and sigma
/// varies. Returns the maximum nearest to `start`, roughly, and the likelier of its two neighbours on that ridge.
std::vector<Values> listRidgeStarts(const StartContext& context, const Values& start, double yuleRate,
                                    double topQuantile) {
  // The coordinates are the log of the fastest class's speciation, mu / lambda, sigma and the log of shiftRate.
  const auto toValues = [&](const Point& point) -> Values {
    const double lambda = yuleRate * std::exp(point[0] - point[2] * topQuantile);
    return {lambda, lambda * point[1], point[2], yuleRate * std::exp(point[3])};
  };
  Objective objective{.lower = {-5, 0, 0, -15}, .upper = {15, 1, maxSigma, 0}};
  objective.value = [&](const Point& point) { return tryEvaluate(context.likelihood, toValues(point)); };
  objective.valueAndGradient = [&](const Point& point, Point& gradient) {
    const Values values = toValues(point);
    Values byValue(values.size());
    const double logLikelihood = tryEvaluate(context.likelihood, values, &byValue);
    const double byLogRates = byValue[0] * values[0] + byValue[1] * values[1];
    gradient = {byLogRates, byValue[1] * values[0], byValue[2] - topQuantile * byLogRates, byValue[3] * values[3]};
    return logLikelihood;
  };
  const Point first{std::log(start[0] / yuleRate) + start[2] * topQuantile, start[1] / start[0], start[2],
                    std::log(start[3] / yuleRate)};
  const Point maximum = maximize(objective, first, Precision::rough).point;
  std::vector<Values> neighbours;
  for (const double factor : {0.8, 1.25}) {
    Point neighbour = maximum;
    neighbour[2] = std::min(maximum[2] * factor, maxSigma);
    if (neighbour != maximum) neighbours.push_back(toValues(neighbour));
  }
  std::vector<Values> starts{toValues(maximum)};
  starts.append_range(context.selectMostLikely(neighbours, 1));
  return starts;
}

/// Moves `values` to the fixed sigma or lambda, along each ridge on which the rates of one class are constant.
std::vector<Values> listRidgeProjections(const Values& values, const OptionalValues& fixed, int classCount) {
  std::vector<Values> projections;
  for (const double quantile : getClassQuantiles(classCount)) {
    const double sigmaAtLambda = values[2] + std::log(values[0] / fixed[0].value_or(values[0])) / quantile;
    const double sigma = fixed[2].value_or(std::fmin(std::fmax(sigmaAtLambda, 0), maxSigma));
    const double factor = std::exp((values[2] - sigma) * quantile);
    projections.push_back({fixed[0].value_or(values[0] * factor), values[1] * factor, sigma, values[3]});
  }
  return projections;
}

class LineageShifts final : public LineageModel {
 public:
  explicit LineageShifts(const ModelSpec& spec) : LineageModel(spec, createLayout(spec)) {}

  std::vector<Values> listOwnStarts(const StartContext& context) const override {
    const DatedScales scales = computeScales(context.observations);
    const bool hasClades = !getForestOptions().clades.empty();
    if (layout().classCount == 1 && hasClades) return scales.getBirthDeathStarts();
    const Values constant = context
                                .nested(hasClades ? withClassCount(spec().createSibling(spec().model), 1)
                                                  : spec().createSibling("birth-death"))
                                .front();
    if (layout().classCount == 1) return {constant};

    std::vector<Values> starts;
    for (const auto& family : listStartFamilies(constant, scales.yuleRate)) {
      starts.append_range(context.selectMostLikely(family, 1));
    }
    if (context.observations.countTips() > maxTipsForAllStarts) {
      starts = listRidgeStarts(context, context.selectMostLikely(starts, 1).front(), scales.yuleRate,
                               getClassQuantiles(layout().classCount).back());
    }
    if (!spec().fixed.empty()) {
      const OptionalValues fixed = getFixedValues();
      const int classCount = layout().classCount;
      const ModelSpec unfixed = spec().createSibling(spec().model);
      starts.append_range(
          context.selectMostLikely(listRidgeProjections(context.nested(unfixed).front(), fixed, classCount), 2));
    }
    // The constant-rate fit is a stationary point, and matters only where no other start is already clearly above it.
    const Values equalClasses{constant[0], constant[1], 0, 0};
    const double lead = tryEvaluate(context.likelihood, starts.front()) - tryEvaluate(context.likelihood, equalClasses);
    if (!(lead > 1) || !spec().fixed.empty()) starts.insert(starts.begin(), equalClasses);
    return starts;
  }

  std::optional<ModelSpec> findEquivalent(const Observations& /*observations*/) const override {
    if (layout().classCount > 1 || !getForestOptions().clades.empty()) return {};
    return spec().createSibling("birth-death");
  }
};

/// Sampling by clade is an approximation, so the model is then compared only with itself with one class.
std::vector<ModelSpec> listDefaultSpecs(const ModelSpec& spec, const Observations& /*observations*/) {
  if (!spec.hasSetting(cladeSamplingSetting) || getClassCount(spec, defaultClassCount) == 1) return {spec};
  return {withClassCount(spec, 1), spec};
}

}  // namespace
}  // namespace lineages

namespace declarations {

extern const ModelDeclaration lineageShifts{
    .name = "lineage-shifts",
    .title = "Rate shifts among lineages",
    .description = "Speciation and extinction differ among lineages, which inherit their rates and now and then shift.",
    .family = "lineage",
    .hypothesis = "lineage",
    .citations = {"Barido-Sottani J, Vaughan TG, Stadler T (2020). A multitype birth-death model for Bayesian "
                  "inference of lineage-specific birth and death rates. Systematic Biology 69: 973–986."},
    .settings = {&allowDeclineSetting, &lineages::classesSetting, &lineages::cladeSamplingSetting},
    .samplingSchemes = {SamplingScheme::complete, SamplingScheme::uniform},
    .nestedModels = {"birth-death", "yule", "critical"},
    .refitsFromParent = true,
    .listDefaultSpecs = lineages::listDefaultSpecs,
    .create = construct<lineages::LineageShifts>,
};

}  // namespace declarations

}  // namespace cladence
