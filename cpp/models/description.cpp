#include "models/description.hpp"

#include <utility>

#include "models/registry.hpp"

namespace cladence {
namespace {

ModelDescription describeModel(const ModelSpec& spec) {
  const auto model = createModel(spec);
  const ModelDeclaration& declaration = model->declaration();
  ModelDescription result{.model = spec.model,
                          .title = declaration.title,
                          .description = declaration.description,
                          .family = declaration.family,
                          .hypothesis = declaration.hypothesis,
                          .citations = declaration.citations,
                          .nestedModels = declaration.nestedModels,
                          .isCostly = declaration.refitsFromParent};
  for (const auto scheme : declaration.samplingSchemes) {
    result.samplingSchemes.emplace_back(samplingSchemeNames[std::to_underlying(scheme)]);
  }
  for (const auto condition : declaration.conditions) {
    result.conditions.emplace_back(conditionNames[std::to_underlying(condition)]);
  }
  if (result.samplingSchemes.size() > 1) result.settings = {"sampling", "condition"};
  result.settings.emplace_back("stemAge");
  for (const SettingDeclaration* setting : declaration.settings) {
    result.settings.emplace_back(setting->name);
    result.settingDescriptions.push_back(*setting);
  }
  for (const ParameterGroup& group : model->parameters().groups()) {
    auto& parameter = result.parameters.emplace_back(group.name, std::string(group.description), group.example);
    if (!group.isList) parameter.example = group.example.front();
  }
  return result;
}

}  // namespace

std::vector<ModelDescription> describeModels(const std::optional<ModelSpec>& spec) {
  if (spec) return {describeModel(*spec)};
  std::vector<ModelDescription> descriptions;
  for (const ModelDeclaration* declaration : listDeclarations()) {
    descriptions.push_back(describeModel({.model = std::string(declaration->name)}));
  }
  return descriptions;
}

}  // namespace cladence
