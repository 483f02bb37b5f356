// The general Coxian, and the exponential, which is its first phase alone.
#include <algorithm>

#include "models/citations.hpp"
#include "models/waiting_time/chain_likelihood.hpp"
#include "models/waiting_time/chain_search.hpp"

namespace cladence {
namespace {

/// The best fit with k phases often extends a lower local maximum with k - 1.
constexpr std::size_t maxParentCount = 4;

class CoxianLikelihood final : public ChainLikelihood {
 public:
  CoxianLikelihood(const ChainModel& model, const Observations& observations, int phases)
      : ChainLikelihood(model, observations), phases_(phases) {}

  bool hasGradient() const override { return true; }

  double evaluateWithGradient(const Values& values, Values& gradient) override {
    Chain byChain;
    const double value = sumLogLikelihood(extractChain(values, phases_), &byChain);
    gradient = flattenChain(byChain);
    return value;
  }

 private:
  int phases_;
};

class Coxian final : public FreeChainModel {
 public:
  Coxian(const ModelSpec& spec, int phases, std::vector<ParameterGroup> groups)
      : FreeChainModel(spec, std::move(groups)), phases_(phases) {}

  Chain toChain(const Values& values) const override { return extractChain(values, phases_); }
  Values canonicalize(Values values) const override { return flattenChain(sortPhases(toChain(values))); }

  std::unique_ptr<Likelihood> createLikelihood(const Observations& observations) const override {
    return std::make_unique<CoxianLikelihood>(*this, observations, phases_);
  }

  std::vector<SearchRange> getRanges(const Observations& observations) const override {
    return getChainRanges(phases_, getBranches(observations));
  }

  std::vector<Values> getStarts(const StartContext& context) const override {
    const Branches& branches = getBranches(context.observations);
    if (phases_ == 1) return {{branches.getMeanRate()}};
    const ModelSpec coxian{.model = "coxian"};
    const auto& parents = context.nested(withPhaseCount(coxian, phases_ - 1));
    std::vector<Values> starts{flattenChain(appendUnreachablePhase(extractChain(parents.front(), phases_ - 1)))};
    for (std::size_t index = 0; index < std::min(parents.size(), maxParentCount); ++index) {
      for (const Chain& chain : listOnePhaseExtensions(extractChain(parents[index], phases_ - 1), branches)) {
        starts.push_back(flattenChain(chain));
      }
    }
    if (phases_ == 2) return starts;
    const Chain grandparent = extractChain(context.nested(withPhaseCount(coxian, phases_ - 2)).front(), phases_ - 2);
    for (const Chain& chain : listTwoPhaseExtensions(grandparent, branches)) starts.push_back(flattenChain(chain));
    return starts;
  }

  /// One phase is `yule` unless the tree has internal branches of length 0.
  std::optional<ModelSpec> findEquivalent(const Observations& observations) const override {
    if (phases_ > 1) return {};
    return ModelSpec{.model = getBranches(observations).instant == 0 ? "yule" : "exponential"};
  }

 private:
  int phases_;
};

std::unique_ptr<Model> createExponential(const ModelSpec& spec) {
  return std::make_unique<Coxian>(spec, 1, std::vector<ParameterGroup>{{"rate", "Speciation rate", {1}}});
}

std::unique_ptr<Model> createCoxian(const ModelSpec& given) {
  const ModelSpec spec = resolvePhaseCount(given);
  return std::make_unique<Coxian>(spec, getPhaseCount(spec), declareChainParameters(getPhaseCount(spec)));
}

}  // namespace

namespace declarations {

extern const ModelDeclaration exponential{
    .name = "exponential",
    .title = "Exponential",
    .description = "Speciation does not depend on a lineage's age.",
    .family = "waiting-time",
    .hypothesis = "constant",
    .citations = {citations::soewongsono2022},
    .create = createExponential,
};

extern const ModelDeclaration coxian{
    .name = "coxian",
    .title = "Coxian",
    .description = "A lineage passes through phases, each with its own rate of speciation.",
    .family = "waiting-time",
    .hypothesis = "age",
    .citations = {citations::soewongsono2022},
    .settings = {&phasesSetting},
    .nestedModels = {"exponential", "yule"},
    .resolutionBaseline = "exponential",
    .refitsFromParent = true,
    .create = createCoxian,
};

}  // namespace declarations

}  // namespace cladence
