#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "models/lineages/forest.hpp"
#include "models/lineages/layout.hpp"
#include "models/model.hpp"
#include "models/rate_scales.hpp"

namespace cladence::lineages {

inline constexpr SettingDeclaration classesSetting{
    .name = "classes",
    .label = "Rate classes",
    .description = "The number of hidden rate classes: 8 by default in `lineage-shifts`, and 1 in the trait models.",
    .kind = "integer",
    .minimum = 1,
    .maximum = maxClassCount};

inline constexpr SettingDeclaration cladeSamplingSetting{
    .name = "cladeSampling",
    .label = "Sampling by clade",
    .description = "Clades with their own sampled fraction: each is the smallest clade that holds its `tips`.",
    .kind = "clades",
    .maximum = 1000,
    .changesData = true};

inline constexpr int defaultClassCount = 8;
inline constexpr double maxSigma = 3;

inline int getClassCount(const ModelSpec& spec, int fallback) {
  return static_cast<int>(spec.getSetting(classesSetting).number.value_or(fallback));
}

inline ModelSpec withClassCount(const ModelSpec& spec, int classCount) {
  return spec.withSetting(classesSetting, {.number = classCount});
}

/// What the models of the lineage engine share: all but their own starts.
class LineageModel : public Model {
 public:
  LineageModel(const ModelSpec& spec, Layout layout);

  const Layout& layout() const { return layout_; }
  ForestOptions getForestOptions() const;

  std::unique_ptr<Likelihood> createLikelihood(const Observations& observations) const override;
  std::unique_ptr<Simulator> createSimulator(const Values& values, const SimulationDesign& design) const override;
  std::string_view getHypothesis() const override {
    return layout_.classCount == 1 && !layout_.ratesDependOnState ? "constant" : Model::getHypothesis();
  }
  bool canFixTipsAndAge() const override { return true; }
  Derived computeDerived(const Values& values, const std::vector<double>& tipCounts) const override;
  std::vector<SearchRange> getRanges(const Observations& observations) const override;
  std::vector<Values> getStarts(const StartContext& context) const final;
  Values canonicalize(Values values) const override;

 protected:
  /// Returns the starts besides the fit without `allowDecline`.
  virtual std::vector<Values> listOwnStarts(const StartContext& context) const = 0;

  /// The scales of the trees under this model's sampling. `yuleRate` is the maximum-likelihood pure-birth rate.
  DatedScales computeScales(const Observations& observations) const;

  /// Returns the maxima of `spec`, a model of this engine, best first and at most `maxCount`.
  static std::vector<StateRates> getNestedRates(const StartContext& context, const ModelSpec& spec, int maxCount);

 private:
  Layout layout_;
};

}  // namespace cladence::lineages
