#include "inference/posterior/setup.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <string_view>
#include <utility>

#include "inference/fit.hpp"
#include "models/branches.hpp"
#include "models/rate_scales.hpp"
#include "models/registry.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "tree/checks.hpp"

namespace cladence {
namespace {

/// The covariance matrices of more parameters cannot be estimated from the sampler's chains.
constexpr std::size_t maxFreeParameters = 64;

struct TimeScales {
  /// About the pure-birth rate.
  double rate;
  /// The age of the oldest tree, or its longest branch where it is not dated.
  double span;
};

TimeScales computeTimeScales(const Observations& observations, std::string_view analysis) {
  if (observations.isDated()) {
    const DatedScales scales = computeDatedScales(observations, analysis);
    return {std::max(scales.yuleRate, 1 / scales.origin), scales.origin};
  }
  const Branches& branches = observations.getBranches(analysis);
  return {std::max(branches.getMeanRate(), 1 / branches.total), branches.longest};
}

Prior createDefaultPrior(const ParameterGroup& group, const SearchRange& range, const TimeScales& scales) {
  const Domain& domain = group.domain;
  if (std::isinf(domain.lower)) return {.distribution = "normal", .mean = 0, .sd = 2 * range.offset};
  if (std::isfinite(domain.upper)) return {.distribution = "uniform", .lower = domain.lower, .upper = domain.upper};
  if (range.isUpperConstraint) return {.distribution = "uniform", .lower = domain.lower, .upper = range.upper};
  if (group.timePower != 0) {
    return {.distribution = "lognormal", .meanLog = -group.timePower * std::log(scales.rate), .sdLog = 2};
  }
  // A pure number whose search range bends is as good as infinite beyond 1 / bend.
  if (range.bend > 0) return {.distribution = "lognormal", .meanLog = std::log(0.2 / range.bend), .sdLog = 1};
  return {.distribution = "lognormal", .meanLog = 0, .sdLog = 1};
}

void requireOnDomain(const std::string& key, const Prior& prior, const Domain& domain) {
  constexpr double minMass = 1e-6;
  const std::string option = "priors." + key;
  if (prior.lower && *prior.lower < domain.lower) {
    failOption(option + ".lower", prior.lower, formatText("must be at least {}, not {}.", domain.lower, *prior.lower));
  }
  if (prior.upper && *prior.upper > domain.upper) {
    failOption(option + ".upper", prior.upper, formatText("must be at most {}, not {}.", domain.upper, *prior.upper));
  }
  if (TruncatedPrior(prior, domain).mass() >= minMass) return;
  failOption(option, {},
             formatText("gives a probability below {} to the values that {} can take, from {} to {}.", minMass, key,
                        domain.lower, domain.upper));
}

/// Returns the given prior of each parameter. One for a list's entry overrides one for the list.
std::vector<std::optional<Prior>> assignGivenPriors(const Model& model, const std::map<std::string, Prior>& given) {
  const OptionalValues fixedValues = model.getFixedValues();
  std::vector<std::optional<Prior>> priors(fixedValues.size());
  // The map has a list's name before the labels of its entries.
  for (const auto& [key, prior] : given) {
    const auto indices = model.parameters().findIndices(key);
    if (std::ranges::all_of(indices, [&](std::size_t index) { return fixedValues[index].has_value(); })) {
      failOption("priors." + key, {}, "is given for a parameter that `fixed` holds. Remove one of the two.");
    }
    requireOnDomain(key, prior, model.parameters().getGroup(indices.front()).domain);
    for (const std::size_t index : indices) priors[index] = prior;
  }
  return priors;
}

/// Reorders `axes` so that each follows its anchor. An anchor that closes a cycle is dropped.
std::vector<SamplerAxis> sortByAnchor(std::vector<SamplerAxis> axes) {
  std::vector<SamplerAxis> sorted;
  while (!axes.empty()) {
    auto next = std::ranges::find_if(axes, [&](const SamplerAxis& axis) {
      return !std::ranges::contains(axes, axis.anchorIndex.value_or(-1), &SamplerAxis::parameterIndex);
    });
    if (next == axes.end()) (next = axes.begin())->anchorIndex.reset();
    sorted.push_back(*next);
    axes.erase(next);
  }
  return sorted;
}

std::vector<SamplerAxis> createAxes(const Model& model, const Observations& observations,
                                    const std::map<std::string, Prior>& given) {
  const auto priors = assignGivenPriors(model, given);
  const auto ranges = model.getRanges(observations);
  const TimeScales scales = computeTimeScales(observations, model.spec().model);
  const OptionalValues fixedValues = model.getFixedValues();
  std::vector<SamplerAxis> axes;
  for (std::size_t index = 0; index < fixedValues.size(); ++index) {
    if (fixedValues[index]) continue;
    const SearchRange& range = ranges[index];
    const ParameterGroup& group = model.parameters().getGroup(index);
    const auto anchor = range.anchor();
    axes.push_back({
        .parameterIndex = static_cast<int>(index),
        .prior = priors[index].value_or(createDefaultPrior(group, range, scales)),
        .anchorIndex = anchor ? std::optional(static_cast<int>(*anchor)) : std::nullopt,
        .scale = range.isSigned() ? range.offset : std::pow(scales.span / 3, group.timePower),
    });
  }
  return sortByAnchor(std::move(axes));
}

/// Whether the canonical form respects the priors: a list's entries share one, and draws keep their fixed values and
/// stay in its support.
bool canCanonicalize(const Model& model, const SamplerLayout& layout) {
  const auto getGroup = [&](const SamplerAxis& axis) { return &model.parameters().getGroup(axis.parameterIndex); };
  for (const SamplerAxis& axis : layout.axes) {
    if (std::ranges::find(layout.axes, getGroup(axis), getGroup)->prior != axis.prior) return false;
  }
  constexpr int trialCount = 200;
  const ParameterSpace space(model, layout);
  Random random(0, 0);
  for (int trial = 0; trial < trialCount; ++trial) {
    if (!space.contains(model.canonicalize(space.drawFromPrior(random)))) return false;
  }
  return true;
}

void requireSampleable(const Model& model) {
  const std::string& name = model.spec().model;
  for (const ParameterGroup& group : model.parameters().groups()) {
    if (!group.isDiscontinuous) continue;
    failOption("model", {},
               formatText("cannot be {} in `samplePosterior`, since its likelihood is discontinuous in {}. Choose a "
                          "model that takes those values as settings.",
                          name, group.name));
  }
  const std::size_t freeCount = std::ranges::count(model.getFixedValues(), std::optional<double>());
  if (freeCount == 0) failOption("fixed", {}, formatText("holds every parameter of {}. Use `logLikelihood`.", name));
  if (freeCount > maxFreeParameters) {
    fail(code::limit, formatText("`samplePosterior` takes up to {} free parameters, and {} has {} with these settings.",
                                 maxFreeParameters, name, freeCount));
  }
}

bool isTreeSample(const Data& data) {
  try {
    if (!data.independent) requireDistinctTaxa(data.trees);
    return false;
  } catch (const Error& error) {
    if (error.code != code::sameTaxa) throw;
    return true;
  }
}

DataChecksums computeChecksums(const Observations& observations, std::string_view analysis) {
  DataChecksums checksums{.treeCount = static_cast<double>(observations.size())};
  if (observations.isDated()) {
    double sum = 0;
    for (const DatedTree& tree : observations.getDatedTrees(analysis)) {
      sum += std::reduce(tree.ages.begin(), tree.ages.end(), tree.origin);
    }
    checksums.ageSum = sum;
  }
  if (!observations.trees().empty()) {
    double sum = 0;
    for (const Tree& tree : observations.trees()) {
      forEachBranch(tree, [&](int /*node*/, double length) { sum += length * length; });
    }
    checksums.squaredLengthSum = sum;
  }
  return checksums;
}

}  // namespace

PosteriorSetup setUpPosterior(PosteriorSetupRequest request) {
  const auto model = createModel(request.model);
  requireSampleable(*model);
  PosteriorSetup setup{.isTreeSample = isTreeSample(request.data)};
  setup.settings = listScalarSettings(model->spec());

  // The trees of a sample are pooled here, to validate each and to give all the same default priors.
  request.data.independent = true;
  const Observations observations(std::move(request.data), std::move(request.scheme));
  model->requireSupported(observations);
  (void)model->createLikelihood(observations);

  setup.layout.axes = createAxes(*model, observations, request.priors);
  setup.layout.isCanonicalized = canCanonicalize(*model, setup.layout);
  Random random(0, 0);
  const ParameterSpace space(*model, setup.layout);
  for (const auto& [name, value] : computeDrawDerived(*model, space.clampToPrior(space.drawFromPrior(random), 0.4))) {
    setup.layout.derivedNames.push_back(name);
  }
  for (std::size_t index = 0; index < model->parameters().size(); ++index) {
    setup.labels.push_back(model->parameters().getLabel(index));
  }
  for (const Tree& tree : observations.trees()) setup.treeWeights.push_back(tree.weight);
  setup.tipCounts = observations.tipCounts();
  if (observations.isDated()) setup.origin = observations.getOldestOrigin(request.model.model);
  setup.dataChecksums = computeChecksums(observations, request.model.model);
  return setup;
}

}  // namespace cladence
