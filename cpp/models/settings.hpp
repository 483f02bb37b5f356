#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "numeric/curve.hpp"

namespace cladence {

/// An option of a model. Its schema, command-line flag, form field and documentation are generated from this.
struct SettingDeclaration {
  std::string_view name;
  std::string_view label;
  std::string_view description;
  /// 'boolean', 'integer', 'number', 'ages', 'covariate', 'traits' or 'clades'; js/options/settings.ts has each schema.
  std::string_view kind;
  /// The limits of a number, or of the length of a list.
  double minimum = 0;
  double maximum = 0;
  /// True where the setting changes the data that the likelihood describes. A model that does not take it is then
  /// not comparable, and is not in the default table.
  bool changesData = false;
};

/// The smallest clade that holds `tips` is sampled with probability `fraction`.
struct CladeFraction {
  std::vector<std::string> tips;
  double fraction = 1;
};

/// Holds the one field that the setting's kind selects.
struct SettingValue {
  std::optional<bool> flag;
  std::optional<double> number;
  std::optional<std::vector<double>> ages;
  std::optional<Curve> covariate;
  /// The sorted state names of a trait. Each tip's state is in `Observations`.
  std::optional<std::vector<std::string>> states;
  std::optional<std::vector<CladeFraction>> clades;
};

using Settings = std::map<std::string, SettingValue>;

}  // namespace cladence
