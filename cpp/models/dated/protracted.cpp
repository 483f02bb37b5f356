// Speciation that takes time: Etienne, Morlon and Lambert (2014).
#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "models/dated/dated_model.hpp"
#include "models/dated/duration.hpp"
#include "models/dated/protracted_distribution.hpp"

namespace cladence {
namespace {

constexpr SettingDeclaration separateExtinctionSetting{
    .name = "separateExtinction",
    .label = "Incipient species have their own extinction rate",
    .description = "Give incipient species their own `incipientExtinction`.",
    .kind = "boolean",
};

/// Returns the spec of `protracted` with no fixed values, and otherwise the settings of `spec`.
ModelSpec createFreeSpec(const ModelSpec& spec, bool isSeparate) {
  return spec.createSibling("protracted").withSetting(separateExtinctionSetting, {.flag = isSeparate});
}

bool hasSeparateExtinction(const ModelSpec& spec) {
  return spec.getSetting(separateExtinctionSetting).flag.value_or(spec.mentions("incipientExtinction"));
}

std::vector<ParameterGroup> declareParameters(const ModelSpec& spec) {
  std::vector<ParameterGroup> groups{{"initiation", "Rate at which incipient species arise", {1}},
                                     {"completion", "Rate at which they become good species", {1}},
                                     {"extinction", "Extinction rate", {0.3}}};
  if (hasSeparateExtinction(spec))
    groups.push_back({"incipientExtinction", "Extinction rate of incipient species", {0.5}});
  for (ParameterGroup& group : groups) group.takesCurve = true;
  return groups;
}

class Protracted final : public DatedModel {
 public:
  explicit Protracted(const ModelSpec& spec) : DatedModel(spec, declareParameters(spec)) {}

  std::unique_ptr<NodeAgeDistribution> createAgeDistribution(const Values& values, double origin,
                                                             const SolverOptions& solverOptions) const override {
    return createProtractedDistribution({getCurve(values, 0), getCurve(values, 1), getCurve(values, 2),
                                         getCurve(values, values.size() - 1), values.size() > 3},
                                        origin, solverOptions);
  }

  Values replaceZeroSpeciation(Values values, double rate) const override {
    for (const int index : {0, 1}) {
      if (values[index] == 0) values[index] = rate;
    }
    return values;
  }

  std::vector<double> getBreakpoints() const override { return getCurveBreakpoints(); }
  void requireSuitable(const Observations& observations) const override {
    observations.requireOlderSplits("protracted");
  }

  std::vector<SearchRange> getRanges(const Observations& observations) const override {
    const DatedScales scales = computeScales(observations);
    const SearchRange completion{.lower = 1e-9 * scales.typicalRate,
                                 .upper = computeInstantCompletionRate(observations),
                                 .bend = 0.03 * scales.sampledShare / scales.typicalRate};
    std::vector<SearchRange> ranges{scales.getSpeciationRange(spec(), 2), completion};
    ranges.resize(parameters().size(), scales.getRateRange());
    // Initiation and incipient extinction can be high and nearly sharedExtinction.
    if (hasSeparateExtinction(spec())) ranges[3].partner = 0;
    return ranges;
  }

  std::vector<Values> getStarts(const StartContext& context) const override {
    const DatedScales scales = computeScales(context.observations);
    std::vector<Values> starts;
    if (hasSeparateExtinction(spec())) {
      for (const Values& sharedExtinction : context.nested(createFreeSpec(spec(), false))) {
        const auto [b, c, mu] = std::tuple(sharedExtinction[0], sharedExtinction[1], sharedExtinction[2]);
        const double lowerCompletion = std::min(c, 3 * scales.typicalRate);
        starts.insert(starts.end(),
                      {{b, c, mu, mu}, {b, lowerCompletion, mu, 0}, {2 * b, lowerCompletion, mu / 2, 2 * b}});
        // Twice the incipient species, each half as likely to complete, give nearly the same tree.
        starts.push_back({2 * b, c / 2, mu, b + mu});
      }
      // A fixed rate can disconnect the other starts from the maximum with a high turnover of incipient species.
      if (!spec().fixed.empty()) starts.push_back(context.nested(createFreeSpec(spec(), true)).front());
      // Short-lived incipient species, a share of which die, act as a speciation rate below extinction.
      const ModelSpec declining = withDecline(spec().createSibling("birth-death"), true);
      const Values& birthDeath = context.nested(declining).front();
      const auto [lambda, mu] = std::pair(birthDeath[0], birthDeath[1]);
      for (const double rateMultiplier : {1e5, 1e8}) {
        if (lambda < mu) starts.push_back({mu, rateMultiplier * lambda, mu, rateMultiplier * (mu - lambda)});
      }
    } else {
      const Values& birthDeath = context.nested(spec().createSibling("birth-death")).front();
      const auto [lambda, mu] = std::pair(birthDeath[0], birthDeath[1]);
      const double rate = std::max(lambda, scales.typicalRate);
      starts = {{lambda, computeInstantCompletionRate(context.observations), mu},
                {lambda, 10 * rate, mu},
                {lambda + rate, rate / 2, mu + rate},
                {2 * scales.yuleRate, scales.yuleRate / 10, 0}};
      // The ridge of high turnover often has a local maximum, at any magnitude of the rates.
      for (const double turnover : {30 * rate, 1e4 * rate}) {
        starts.push_back({turnover + lambda - mu, rate / std::log(turnover / rate), turnover});
      }
    }
    if (allowsDecline(spec())) {
      const ModelSpec growing = withDecline(createFreeSpec(spec(), hasSeparateExtinction(spec())), false);
      starts.insert(starts.begin(), context.nested(growing).front());
    }
    return starts;
  }

  Derived computeDerived(const Values& values, const std::vector<double>& /*tips*/) const override {
    const Duration duration(values[0], values[1], values.back());
    return {{"meanDuration", duration.mean()},
            {"medianDuration", duration.quantile(0.5)},
            {"netDiversification", values[0] - values[2]}};
  }

 private:
  /// Returns a completion rate at which the model equals birth-death, even at the youngest split.
  double computeInstantCompletionRate(const Observations& observations) const {
    const DatedScales scales = computeScales(observations);
    double rate = 1e11 * scales.typicalRate / scales.sampledShare;
    for (const DatedTree& tree : observations.getDatedTrees(spec().model)) {
      if (!tree.ages.empty()) rate = std::max(rate, 1e11 / std::ranges::min(tree.ages));
    }
    return std::min(rate, 1e300);
  }
};

}  // namespace

namespace declarations {

extern const ModelDeclaration protracted = declareDatedModel({
    .name = "protracted",
    .title = "Protracted speciation",
    .description = "Incipient species take time to become good species, and only those are seen.",
    .hypothesis = "protracted",
    .citations = {"Etienne RS, Morlon H, Lambert A (2014). Estimating the duration of speciation from phylogenies. "
                  "Evolution 68: 2430–2440."},
    .settings = {&allowDeclineSetting, &separateExtinctionSetting},
    .nestedModels = {"birth-death", "critical", "yule"},
    .resolutionBaseline = "birth-death",
    .create = construct<Protracted>,
});

}  // namespace declarations

}  // namespace cladence
