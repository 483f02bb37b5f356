#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "models/model_spec.hpp"
#include "models/settings.hpp"

// The declarations as `describeModels` returns them. js/models.ts documents the fields.
namespace cladence {

struct ParameterDescription {
  std::string name;
  std::string description;
  std::variant<double, std::vector<double>> example;
};

struct ModelDescription {
  std::string model;
  std::string_view title;
  std::string_view description;
  std::string_view family;
  std::string_view hypothesis;
  std::vector<std::string_view> citations;
  std::vector<std::string> settings;
  std::vector<SettingDeclaration> settingDescriptions;
  std::vector<std::string> samplingSchemes;
  std::vector<std::string> conditions;
  std::vector<std::string_view> nestedModels;
  bool isCostly = false;
  std::vector<ParameterDescription> parameters;
};

/// Describes every model or, given `spec`, that model alone, with the parameters that its settings give it.
std::vector<ModelDescription> describeModels(const std::optional<ModelSpec>& spec);

}  // namespace cladence
