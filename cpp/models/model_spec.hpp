#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "models/settings.hpp"
#include "numeric/curve.hpp"

namespace cladence {

using ParameterValue = std::variant<double, std::vector<double>, Curve>;
using OptionalValue = std::variant<std::optional<double>, std::vector<std::optional<double>>>;

/// A model's name with its settings and, optionally, given or fixed parameter values.
struct ModelSpec {
  std::string model;
  Settings settings;
  std::map<std::string, ParameterValue> parameters;
  std::map<std::string, OptionalValue> fixed;

  bool hasSetting(const SettingDeclaration& setting) const { return settings.contains(std::string(setting.name)); }
  /// Every field of the result is empty where the setting is not given.
  const SettingValue& getSetting(const SettingDeclaration& setting) const;
  /// Returns a copy with `setting` set to `value`.
  ModelSpec withSetting(const SettingDeclaration& setting, SettingValue value) const;

  /// Whether `parameters` or `fixed` has the key `parameter`.
  bool mentions(const std::string& parameter) const {
    return parameters.contains(parameter) || fixed.contains(parameter);
  }

  /// Returns the spec of model `name` with those of these settings that it takes, and no parameter values.
  ModelSpec createSibling(std::string_view name) const;

  /// Equal for specs that have the same maxima on the same observations.
  std::string getCacheKey() const;
};

}  // namespace cladence
