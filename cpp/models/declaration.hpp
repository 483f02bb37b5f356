#pragma once

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

#include "models/model_spec.hpp"
#include "models/observation_scheme.hpp"
#include "models/settings.hpp"

namespace cladence {

class Model;
class Observations;

/// All that the library, the command line and the workbench know of a model without its parameters.
struct ModelDeclaration {
  std::string_view name;
  std::string_view title;
  std::string_view description;
  /// 'dated', 'waiting-time', 'lineage' or 'diversity': the engine that computes its likelihood.
  std::string_view family;
  /// 'constant', 'time', 'environment', 'diversity', 'protracted', 'age', 'lineage' or 'trait'.
  std::string_view hypothesis;
  std::vector<std::string_view> citations;
  std::vector<const SettingDeclaration*> settings;
  std::vector<SamplingScheme> samplingSchemes{SamplingScheme::complete};
  std::vector<Condition> conditions{Condition::survival, Condition::none};
  /// The names of the models that are special cases of it, nearest first.
  std::vector<std::string_view> nestedModels;
  /// For a model that can fit where the shortest branches and youngest nodes fall, which dating distorts: the name of
  /// its constant-rate special case. Its lead over that model is measured again at the tree's resolution.
  std::string_view resolutionBaseline;
  /// The key of its estimator in inference/estimator.cpp.
  std::string_view estimator = "maximum-likelihood";
  /// True where a full search costs too much for each replicate. A refit to similar data then starts from the maxima
  /// of the original fit, and searches in full only if it ends no higher than constant rates.
  bool refitsFromParent = false;
  /// Returns its rows of the default table, given `spec` with the comparison's settings; null gives `spec` alone. An
  /// error leaves the model out, with that reason.
  std::vector<ModelSpec> (*listDefaultSpecs)(const ModelSpec& spec, const Observations& observations) = nullptr;
  std::unique_ptr<Model> (*create)(const ModelSpec& spec) = nullptr;

  bool takesSetting(std::string_view setting) const {
    return std::ranges::contains(settings, setting, &SettingDeclaration::name);
  }
};

template <class Concrete, auto... arguments>
std::unique_ptr<Model> construct(const ModelSpec& spec) {
  return std::make_unique<Concrete>(spec, arguments...);
}

}  // namespace cladence
