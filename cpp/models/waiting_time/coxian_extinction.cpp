// Coxian speciation with constant extinction and uniform sampling.
#include <algorithm>
#include <cmath>

#include "models/citations.hpp"
#include "models/multitype/simulator.hpp"
#include "models/rate_scales.hpp"
#include "models/waiting_time/chain_likelihood.hpp"
#include "models/waiting_time/chain_search.hpp"
#include "models/waiting_time/extinction_likelihood.hpp"

namespace cladence {
namespace {

std::vector<ParameterGroup> declareParameters(int phases) {
  auto groups = declareChainParameters(phases);
  groups.push_back({"mu", "Extinction rate", {0.1}});
  return groups;
}

/// Each phase is a type.
MultiTypeProcess toMultiTypeProcess(const Chain& chain, double extinction, double fraction) {
  const int size = chain.size();
  MultiTypeProcess process{.extinction = Values(size, extinction),
                           .fractions = Values(size, fraction),
                           .transitions = std::vector(size, Values(size)),
                           .daughterType = 0};
  for (int phase = 0; phase < size; ++phase) {
    process.speciation.push_back(chain.getExitRate(phase));
    if (phase + 1 < size) process.transitions[phase][phase + 1] = chain.getOnwardRate(phase);
  }
  return process;
}

class CoxianExtinction final : public FreeChainModel {
 public:
  explicit CoxianExtinction(const ModelSpec& spec) : FreeChainModel(spec, declareParameters(getPhaseCount(spec))) {}

  Chain toChain(const Values& values) const override { return extractChain(values, getPhaseCount(spec())); }
  double getExtinctionRate(const Values& values) const override { return values.back(); }
  Values canonicalize(Values values) const override {
    return flattenChain(sortPhases(toChain(values)), {values.back()});
  }

  std::unique_ptr<Likelihood> createLikelihood(const Observations& observations) const override {
    return sumOverFractions(observations,
                            [this](const Observations& part) { return createExtinctionLikelihood(*this, part); });
  }

  /// Stopping a forward simulation at a number of tips would inflate extinction, so it is used only where nothing is
  /// hidden, or on request.
  std::unique_ptr<Simulator> createSimulator(const Values& values, const SimulationDesign& design) const override {
    const bool hidesLineages = getExtinctionRate(values) > 0 || design.sampling.fraction < 1;
    if (design.complete || design.approach || !(hidesLineages || (design.tips && design.age))) {
      return FreeChainModel::createSimulator(values, design);
    }
    return createMultiTypeSimulator(
        toMultiTypeProcess(toChain(values), getExtinctionRate(values), design.sampling.fraction), design);
  }

  std::vector<SearchRange> getRanges(const Observations& observations) const override {
    const DatedScales scales = computeDatedScales(observations, spec().model);
    if (phaseCount_ == 1) return {scales.getSpeciationRange(spec(), 1), scales.getRateRange()};
    auto ranges = getChainRanges(phaseCount_, getBranches(observations));
    ranges.push_back(scales.getRateRange());
    for (int phase = 0; phase < phaseCount_; ++phase) ranges[phase].upper += 2 * ranges.back().upper;
    return ranges;
  }

  std::vector<Values> getStarts(const StartContext& context) const override {
    if (phaseCount_ == 1) return {context.nested(spec().createSibling("birth-death")).front()};
    const Branches& branches = getBranches(context.observations);
    const Values& parent = context.nested(withPhaseCount(spec().createSibling(spec().model), phaseCount_ - 1)).front();
    const Chain parentChain = extractChain(parent, phaseCount_ - 1);
    std::vector<Values> starts{flattenChain(appendUnreachablePhase(parentChain), {parent.back()})};
    // `coxian` ignores the sampling, which is close enough for a start.
    const auto& withoutExtinction = context.nested(spec().createSibling("coxian"));
    for (std::size_t index = 0; index < std::min<std::size_t>(withoutExtinction.size(), 3); ++index) {
      starts.push_back(flattenChain(toChain(withoutExtinction[index]), {0}));
    }
    // Extinction hides splits, so with it the same tree needs faster phases.
    Chain accelerated = toChain(withoutExtinction.front());
    const double mu = branches.getMeanRate();
    for (double& rate : accelerated.rates) rate += mu;
    starts.push_back(flattenChain(accelerated, {mu / 2}));
    for (const Chain& chain : listOnePhaseExtensions(parentChain, branches)) {
      starts.push_back(flattenChain(chain, {parent.back()}));
    }
    if (phaseCount_ < 4) return starts;
    // With extinction one phase can fit the long branches, which leaves three for the shortest.
    const Values& base = context.nested(withPhaseCount(spec().createSibling(spec().model), phaseCount_ - 3)).front();
    for (const Chain& chain : listThreePhaseExtensions(extractChain(base, phaseCount_ - 3), branches)) {
      starts.push_back(flattenChain(chain, {base.back()}));
    }
    return starts;
  }

  std::optional<ModelSpec> findEquivalent(const Observations& observations) const override {
    if (phaseCount_ > 1 || getBranches(observations).instant > 0) return {};
    return spec().createSibling("birth-death");
  }

 private:
  int phaseCount_ = getPhaseCount(spec());
};

std::unique_ptr<Model> createCoxianExtinction(const ModelSpec& spec) {
  return std::make_unique<CoxianExtinction>(resolvePhaseCount(spec));
}

}  // namespace

namespace declarations {

extern const ModelDeclaration coxianExtinction{
    .name = "coxian-extinction",
    .title = "Coxian with extinction",
    .description = "Speciation by phases, with constant extinction and incomplete sampling.",
    .family = "waiting-time",
    .hypothesis = "age",
    .citations = {citations::soewongsono2022},
    .settings = {&allowDeclineSetting, &phasesSetting},
    .samplingSchemes = {SamplingScheme::complete, SamplingScheme::uniform},
    .nestedModels = {"birth-death", "coxian", "critical", "yule", "exponential"},
    .resolutionBaseline = "birth-death",
    .refitsFromParent = true,
    .create = createCoxianExtinction,
};

}  // namespace declarations

}  // namespace cladence
