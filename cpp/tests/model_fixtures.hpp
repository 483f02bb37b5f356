#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "io/reader.hpp"
#include "models/registry.hpp"

// Inputs for any model of the registry, derived from its declaration.
namespace cladence::fixtures {

/// A simulated birth-death tree of 14 tips and height 4.
inline const std::string smallTree =
    "((((t1:1.49,t2:1.49):0.57,t3:2.06):0.67,((t4:0.55,(t5:0.48,t6:0.48):0.07):0.16,t7:0.71):2.02):1.27,"
    "((t8:1.98,(t9:0.05,t10:0.05):1.93):0.45,((t11:0.51,t12:0.51):0.28,(t13:0.34,t14:0.34):0.45):1.64):1.57);";

inline Data parseData(const std::string& newick) { return {.trees = readTrees(newick, {}).trees}; }

/// Gives a value to each setting of `declaration` whose kind has no useful default. `setsFlags` sets its flags too.
inline ModelSpec createSpec(const ModelDeclaration& declaration, bool setsFlags = false) {
  ModelSpec spec{.model = std::string(declaration.name)};
  double age = 0;
  for (const SettingDeclaration* setting : declaration.settings) {
    const std::string name(setting->name);
    if (setting->kind == "boolean" && setsFlags) spec.settings[name].flag = true;
    if (setting->kind == "ages") spec.settings[name].ages = {age += 0.9};
    if (setting->kind == "covariate") spec.settings[name].covariate = Curve{{0, 1, 2.5, 5}, {0.2, 1, -0.5, 0.4}};
    if (setting->kind == "traits") spec.settings[name].states = {"a", "b"};
  }
  return spec;
}

/// Returns options under which `data` is incompletely sampled by `sampling`, with tip states if the model takes them.
inline ObservationScheme createScheme(const ModelDeclaration& declaration, const Data& data,
                                      SamplingScheme sampling = SamplingScheme::complete,
                                      Condition condition = Condition::survival) {
  ObservationScheme scheme{.sampling = {.scheme = std::string(samplingSchemeNames[std::to_underlying(sampling)])},
                           .condition = std::string(conditionNames[std::to_underlying(condition)])};
  const Tree& tree = data.trees.front();
  if (sampling == SamplingScheme::uniform) {
    scheme.sampling.fraction = 0.7;
  } else if (sampling != SamplingScheme::complete) {
    scheme.sampling.totalSpecies = tree.tipCount() + 5.0;
  }
  if (sampling == SamplingScheme::stratified) scheme.sampling.cutoffAge = 0.5;
  if (std::ranges::contains(declaration.settings, "traits", &SettingDeclaration::kind)) {
    // The tips of every test tree are t1, t2, and so on.
    TraitTable& traits = scheme.traits.emplace();
    for (int index = 0; index < tree.tipCount(); ++index) {
      traits.labels.push_back("t" + std::to_string(index + 1));
      traits.states.push_back(index % 5 % 3 == 0 ? 0 : 1);
    }
  }
  return scheme;
}

/// A test that runs once for each model, and has its name, such as `birth_death`.
class ModelTest : public testing::TestWithParam<std::size_t> {
 public:
  static auto listIndices() { return testing::Range(std::size_t{0}, listDeclarations().size()); }

  static std::string getTestName(const testing::TestParamInfo<std::size_t>& info) {
    std::string name(listDeclarations()[info.param]->name);
    std::ranges::replace(name, '-', '_');
    return name;
  }

 protected:
  const ModelDeclaration& declaration = *listDeclarations()[GetParam()];
};

/// Runs `body`, and reports the message of an `Error`, which GoogleTest cannot print.
template <class Body>
void expectNoError(Body body) {
  try {
    body();
  } catch (const Error& error) {
    ADD_FAILURE() << error.code << ": " << error.message;
  }
}

}  // namespace cladence::fixtures
