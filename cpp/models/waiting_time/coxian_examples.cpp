// The two four-phase Coxians of Soewongsono, Holland and O'Reilly (2022), each with three parameters.
#include "models/waiting_time/coxian_examples.hpp"

#include <algorithm>
#include <cmath>

#include "models/citations.hpp"
#include "models/waiting_time/chain_likelihood.hpp"
#include "numeric/optimizer.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

constexpr SettingDeclaration fitScaleSetting{
    .name = "fitScale",
    .label = "Fit a time scale",
    .description =
        "Add the parameter `scale`, so that the fit does not depend on the unit of time. It is on in the default "
        "table.",
    .kind = "boolean",
};

enum class Trend { decreasing, increasing };

Chain createExampleChain(Trend trend, double x, double y, double z) {
  if (trend == Trend::decreasing) return {{z, 1 + x, 1 + x * x, x * x * x}, {1 - y, 1 - y * y, 1 - y * y * y}};
  return {{1 + x * x * x, 1 + x * x, 1 + x, z}, {1 - y * y * y * y, 1 - y * y * y, 1 - y * y}};
}

std::vector<ParameterGroup> declareParameters(const ModelSpec& spec) {
  std::vector<ParameterGroup> groups{
      {"x", "Sets the rates of the three slower phases", {0.3}, probabilities},
      {"y", "Sets the probability of splitting on leaving a phase", {0.78}, probabilities},
      {"z", "Rate of the fastest phase", {10}, {.lower = 2}}};
  for (ParameterGroup& group : groups) group.timePower = 0;
  if (spec.getSetting(fitScaleSetting).flag.value_or(spec.mentions("scale"))) {
    groups.push_back({.name = "scale",
                      .description = "The unit of time",
                      .example = {1},
                      .domain = positiveNumbers,
                      .timePower = 1});
  }
  for (ParameterGroup& group : groups) group.isInterpretable = false;
  return groups;
}

class Example final : public ChainModel {
 public:
  Example(const ModelSpec& spec, Trend trend) : ChainModel(spec, declareParameters(spec)), trend_(trend) {}

  Chain toChain(const Values& values) const override {
    Chain chain = createExampleChain(trend_, values[0], values[1], values[2]);
    for (double& rate : chain.rates) rate /= values.size() == 4 ? values[3] : 1;
    return chain;
  }

  std::unique_ptr<Likelihood> createLikelihood(const Observations& observations) const override {
    return std::make_unique<ChainLikelihood>(*this, observations);
  }

  std::vector<SearchRange> getRanges(const Observations& observations) const override {
    const Branches& branches = getBranches(observations);
    const double minProbability = 0.3 / branches.count;
    const double minRate = hasScale() ? minProbability : std::min(0.1 / branches.longest, 1.0);
    std::vector<SearchRange> ranges{
        {.upper = 1, .offset = 0.1 * std::cbrt(minRate)},
        createProbabilityRange(0.01, minProbability),
        {.lower = 2, .upper = 1e3 * (1 + (hasScale() ? branches.longest : 1) / branches.shortest)}};
    if (hasScale()) ranges.push_back({.lower = 1e-3 * branches.shortest, .upper = 1e6 * branches.total});
    return ranges;
  }

  std::vector<Values> getStarts(const StartContext& context) const override {
    const Branches& branches = getBranches(context.observations);
    std::vector<Values> starts;
    if (hasScale()) {
      starts.push_back(context.nested({.model = spec().model}).front());
      starts.back().push_back(1);
    }
    for (const double relativeScale :
         hasScale() ? Values{1e-4, 0.003, 0.03, 0.3, 1.5, 10} : Values{branches.getMeanRate()}) {
      const double scale = relativeScale / branches.getMeanRate();
      const double typicalX = std::min(std::cbrt(relativeScale), 0.5);
      for (const double z : {2.0, 4 + 3 * relativeScale, 30 + 30 * relativeScale, 300 + scale / branches.shortest}) {
        std::vector<Values> grid;
        for (const double x : {typicalX / 5, typicalX, 0.95}) {
          for (const double y : {0.001, 0.02, 0.1, 0.4, 0.7, 0.9})
            grid.push_back(hasScale() ? Values{x, y, z, scale} : Values{x, y, z});
        }
        starts.append_range(context.selectMostLikely(grid, hasScale() ? 2 : 5));
      }
    }
    return starts;
  }

 private:
  bool hasScale() const { return parameters().size() == 4; }

  Trend trend_;
};

/// The default table must not depend on the unit of time.
std::vector<ModelSpec> listDefaultSpecs(const ModelSpec& spec, const Observations& /*observations*/) {
  return {spec.hasSetting(fitScaleSetting) ? spec : spec.withSetting(fitScaleSetting, {.flag = true})};
}

}  // namespace

ExampleParameters matchMoments(const MomentRequest& request) {
  const Trend trend = request.model == "coxian-decreasing" ? Trend::decreasing : Trend::increasing;
  const auto toParameters = [&](const Point& point) {
    return ExampleParameters{std::exp(point[0]), 1 - std::exp(point[1]), request.z};
  };
  const auto computeMoments = [&](const Point& point) {
    const auto [x, y, z] = toParameters(point);
    const auto clock = createPhaseTypeClock(createExampleChain(trend, x, y, z));
    return std::pair(clock->mean(), std::sqrt(clock->variance()) / clock->mean());
  };
  const auto computeNegativeError = [&](const Point& point) {
    const auto [mean, cv] = computeMoments(point);
    return -1e6 * (std::pow(std::log(mean / request.mean), 2) + std::pow(std::log(cv / request.cv), 2));
  };
  const Objective objective{.value = computeNegativeError, .lower = {-30, -30}, .upper = {0, 0}};
  Maximum best{.value = -infinity};
  for (const double x : {0.3, 0.9, 0.03}) {
    for (const double y : {0.7, 0.3, 0.97}) {
      const Maximum found = maximize(objective, {std::log(x), std::log1p(-y)}, Precision::full);
      if (found.value > -1e-6) return toParameters(found.point);
      if (found.value > best.value) best = found;
    }
  }
  const auto [mean, cv] = computeMoments(best.point);
  fail(code::invalidOption,
       formatText("No x and y give {} these moments at this z. The nearest have a mean of {} and a cv of {}.",
                  request.model, mean, cv));
}

namespace declarations {

extern const ModelDeclaration coxianDecreasing{
    .name = "coxian-decreasing",
    .title = "Coxian, decreasing",
    .description = "Four phases in which speciation falls with a lineage's age.",
    .family = "waiting-time",
    .hypothesis = "age",
    .citations = {citations::soewongsono2022},
    .settings = {&fitScaleSetting},
    .resolutionBaseline = "exponential",
    .refitsFromParent = true,
    .listDefaultSpecs = listDefaultSpecs,
    .create = construct<Example, Trend::decreasing>,
};

extern const ModelDeclaration coxianIncreasing{
    .name = "coxian-increasing",
    .title = "Coxian, increasing",
    .description = "Four phases in which speciation rises with a lineage's age.",
    .family = "waiting-time",
    .hypothesis = "age",
    .citations = {citations::soewongsono2022},
    .settings = {&fitScaleSetting},
    .resolutionBaseline = "exponential",
    .refitsFromParent = true,
    .listDefaultSpecs = listDefaultSpecs,
    .create = construct<Example, Trend::increasing>,
};

}  // namespace declarations

}  // namespace cladence
