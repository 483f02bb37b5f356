// Speciation and extinction that depend on a discrete trait, and the null model in which they do not.
#include <algorithm>
#include <cmath>
#include <memory>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "models/lineages/lineage_model.hpp"
#include "models/tip_states.hpp"
#include "support/text.hpp"

namespace cladence {
namespace lineages {
namespace {

constexpr SettingDeclaration traitsSetting{
    .name = "traits",
    .label = "Trait",
    .description =
        "The state of a discrete trait by tip label, or null where it is unknown. States are in sorted order.",
    .kind = "traits",
    .minimum = 2,
    .maximum = maxStateCount,
    .changesData = true};

constexpr SettingDeclaration equalTransitionsSetting{
    .name = "equalTransitions",
    .label = "Equal transition rates",
    .description = "One rate for every change of state, so that `transition` has one entry.",
    .kind = "boolean"};

/// The length of the given list `name`, or 0.
int getGivenLength(const ModelSpec& spec, const char* name) {
  const auto entry = spec.parameters.find(name);
  const Values* list = entry == spec.parameters.end() ? nullptr : std::get_if<Values>(&entry->second);
  return list ? static_cast<int>(list->size()) : 0;
}

/// Without `traits`, as in a simulation, the lengths of the parameter lists give the number of states.
int countStates(const ModelSpec& spec) {
  const auto& names = spec.getSetting(traitsSetting).states;
  if (!names) {
    int count = std::clamp(getGivenLength(spec, "lambda"), 2, maxStateCount);
    while (count < maxStateCount && count * (count - 1) < getGivenLength(spec, "transition")) ++count;
    return count;
  }
  const int count = std::ssize(*names);
  if (count >= 2 && count <= maxStateCount) return count;
  std::string examples;
  for (int index = 0; index < std::min(count, maxStateCount + 1); ++index) {
    examples += formatText("{}\"{}\"", index == 0 ? ": " : ", ", (*names)[index]);
  }
  failOption("traits", count,
             formatText("must have from 2 to {} states, and has {}{}{}.", maxStateCount, count, examples,
                        count > maxStateCount + 1 ? ", …" : ""));
}

class TraitModel : public LineageModel {
 public:
  TraitModel(const ModelSpec& spec, bool ratesDependOnState)
      : LineageModel(spec, {.stateCount = countStates(spec),
                            .classCount = getClassCount(spec, 1),
                            .ratesDependOnState = ratesDependOnState,
                            .hasEqualTransitions = spec.getSetting(equalTransitionsSetting).flag.value_or(false)}) {}

  std::unique_ptr<Likelihood> createLikelihood(const Observations& observations) const override {
    auto likelihood = LineageModel::createLikelihood(observations);
    const auto& traits = observations.scheme().traits;
    const auto hasKnownState = [](const std::vector<int>& states) { return std::ranges::max(states) != unknownState; };
    if (traits && std::ranges::none_of(observations.tipStates(), hasKnownState)) {
      failForUnmatchedTraits(observations.trees(), *traits);
    }
    return likelihood;
  }

  std::vector<Warning> getWarnings(const Values& /*values*/, const Observations& observations) const override {
    const auto& traits = observations.scheme().traits;
    const auto& names = spec().getSetting(traitsSetting).states;
    return traits && names ? checkTraitTable(observations.trees(), *traits, *names) : std::vector<Warning>{};
  }

 protected:
  ModelSpec createSibling(std::string_view name, int classCount) const {
    return withClassCount(spec().createSibling(name), classCount);
  }

  /// Returns the best fit with all transition rates equal, where the model frees them.
  std::vector<Values> getEqualTransitionStarts(const StartContext& context) const {
    if (layout().hasEqualTransitions) return {};
    const ModelSpec equal = spec().createSibling(spec().model).withSetting(equalTransitionsSetting, {.flag = true});
    return {layout().flattenRates(getNestedRates(context, equal, 1).front())};
  }
};

class TraitIndependent final : public TraitModel {
 public:
  explicit TraitIndependent(const ModelSpec& spec) : TraitModel(spec, false) {}

  /// Where all states have one sampled fraction, the likelihood is that of the tree times that of the trait.
  std::vector<Values> listOwnStarts(const StartContext& context) const override {
    if (layout().classCount == 1) return getOneClassStarts(context);
    const StateRates oneClass = getNestedRates(context, createSibling(spec().model, 1), 1).front();
    std::vector<Values> starts{layout().flattenRates(oneClass)};
    for (StateRates rates : getNestedRates(context, createSibling("lineage-shifts", layout().classCount), 2)) {
      rates.transitions = oneClass.transitions;
      if (rates.sigma > 0) starts.push_back(layout().flattenRates(rates));
    }
    return starts;
  }

 private:
  std::vector<Values> getOneClassStarts(const StartContext& context) const {
    const int stateCount = layout().stateCount;
    if (layout().hasEqualTransitions) {
      const Values constant = context.nested(spec().createSibling("birth-death")).front();
      const double yuleRate = computeScales(context.observations).yuleRate;
      std::vector<Values> candidates;
      for (const double ratio : {0.003, 0.03, 0.3, 3.0})
        candidates.push_back({constant[0], constant[1], ratio * yuleRate});
      return context.selectMostLikely(candidates, 1);
    }
    std::vector<Values> starts = getEqualTransitionStarts(context);
    // Nearly irreversible change out of each state may be a maximum of its own.
    std::vector<Values> candidates;
    for (int ancestralState = 0; ancestralState < stateCount; ++ancestralState) {
      StateRates rates = layout().expandValues(starts.front());
      for (int index = 0; index < std::ssize(rates.transitions); ++index) {
        rates.transitions[index] *= index / (stateCount - 1) == ancestralState ? 1.5 : 0.1;
      }
      candidates.push_back(layout().flattenRates(rates));
    }
    starts.append_range(context.selectMostLikely(candidates, context.observations.countTips() > 1000 ? 0 : 2));
    return starts;
  }
};

class TraitDependent final : public TraitModel {
 public:
  explicit TraitDependent(const ModelSpec& spec) : TraitModel(spec, true) {}

  std::vector<Values> listOwnStarts(const StartContext& context) const override {
    const int classCount = layout().classCount;
    const auto nulls = getNestedRates(context, createSibling("trait-independent", classCount), 2);
    std::vector<Values> starts;
    starts.reserve(nulls.size());
    for (const StateRates& rates : nulls) starts.push_back(layout().flattenRates(rates));
    starts.append_range(getEqualTransitionStarts(context));
    if (classCount > 1) {
      StateRates oneClass = getNestedRates(context, createSibling(spec().model, 1), 1).front();
      starts.insert(starts.begin(), layout().flattenRates(oneClass));
      oneClass.sigma = 0.5;
      oneClass.shiftRate = 0.1 * computeScales(context.observations).yuleRate;
      starts.push_back(layout().flattenRates(oneClass));
      return starts;
    }
    // Each state in turn has fast speciation, or fast turnover.
    std::vector<Values> candidates;
    for (int state = 0; state < layout().stateCount; ++state) {
      for (const double extinctionShare : {0.0, 1.0}) {
        StateRates rates = nulls.front();
        const double increase = rates.speciation[state];
        for (double& rate : rates.speciation) rate *= 0.75;
        for (double& rate : rates.extinction) rate *= 0.75;
        rates.speciation[state] += increase;
        rates.extinction[state] += increase * extinctionShare;
        candidates.push_back(layout().flattenRates(rates));
      }
    }
    starts.append_range(context.selectMostLikely(candidates, context.observations.countTips() > 1000 ? 1 : 4));
    return starts;
  }
};

/// The null with classes keeps rate variation that has another cause from being credited to the trait.
std::vector<ModelSpec> listDefaultSpecs(const ModelSpec& spec, const Observations& /*observations*/) {
  if (!spec.hasSetting(traitsSetting)) return {};
  const int classCount = getClassCount(spec, defaultClassCount);
  if (classCount == 1) return {spec};
  return {withClassCount(spec, 1), withClassCount(spec, classCount)};
}

constexpr std::string_view maddison2007 =
    "Maddison WP, Midford PE, Otto SP (2007). Estimating a binary character’s effect on speciation and extinction. "
    "Systematic Biology 56: 701–710.";
constexpr std::string_view beaulieu2016 =
    "Beaulieu JM, O’Meara BC (2016). Detecting hidden diversification shifts in models of trait-dependent speciation "
    "and extinction. Systematic Biology 65: 583–601.";

}  // namespace
}  // namespace lineages

namespace declarations {

extern const ModelDeclaration traitIndependent{
    .name = "trait-independent",
    .title = "Trait-independent rates",
    .description = "A discrete trait evolves along the tree, and has no effect on speciation or extinction.",
    .family = "lineage",
    .hypothesis = "lineage",
    .citations = {lineages::maddison2007, lineages::beaulieu2016},
    .settings = {&allowDeclineSetting, &lineages::traitsSetting, &lineages::classesSetting,
                 &lineages::equalTransitionsSetting},
    .samplingSchemes = {SamplingScheme::complete, SamplingScheme::uniform},
    .listDefaultSpecs = lineages::listDefaultSpecs,
    .create = construct<lineages::TraitIndependent>,
};

extern const ModelDeclaration traitDependent{
    .name = "trait-dependent",
    .title = "Trait-dependent rates",
    .description = "Speciation and extinction depend on the state of a discrete trait.",
    .family = "lineage",
    .hypothesis = "trait",
    .citations = {lineages::maddison2007, lineages::beaulieu2016},
    .settings = {&allowDeclineSetting, &lineages::traitsSetting, &lineages::classesSetting,
                 &lineages::equalTransitionsSetting},
    .samplingSchemes = {SamplingScheme::complete, SamplingScheme::uniform},
    .nestedModels = {"trait-independent"},
    .listDefaultSpecs = lineages::listDefaultSpecs,
    .create = construct<lineages::TraitDependent>,
};

}  // namespace declarations

}  // namespace cladence
