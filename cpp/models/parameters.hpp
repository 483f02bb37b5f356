#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/model_spec.hpp"
#include "numeric/constants.hpp"
#include "support/named.hpp"

namespace cladence {

/// A model's parameters end to end, in the order of its groups.
using Values = std::vector<double>;
using OptionalValues = std::vector<std::optional<double>>;

struct Domain {
  double lower = 0;
  double upper = infinity;
  bool excludesLower = false;
};

inline constexpr Domain positiveNumbers{.excludesLower = true};
inline constexpr Domain realNumbers{.lower = -infinity};
inline constexpr Domain probabilities{.upper = 1};

/// One parameter, or a list of them under one name.
struct ParameterGroup {
  std::string name;
  std::string_view description;
  /// Plausible values, one for each entry.
  Values example;
  Domain domain;
  bool isList = false;
  bool takesCurve = false;
  /// True where the likelihood jumps with the parameter. The optimizer holds it at its given value, and the model's
  /// estimator searches for it.
  bool isDiscontinuous = false;
  /// The power of the unit of time in its own unit: -1 for a rate, 0 for a pure number, 1 for an age.
  int timePower = -1;
  /// False for a parameter that only shapes a distribution, and whose value supports no conclusion by itself.
  bool isInterpretable = true;
};

/// Translates between a model's flat values and the names that users see.
class Parameters {
 public:
  Parameters(std::string model, std::vector<ParameterGroup> groups);

  const std::vector<ParameterGroup>& groups() const { return groups_; }
  std::size_t size() const { return entries_.size(); }

  /// Such as `mu` or `rates[0]`.
  std::string getLabel(std::size_t index) const;
  const ParameterGroup& getGroup(std::size_t index) const { return groups_[entries_[index].group]; }

  /// The entries that a label or the name of a list stands for.
  std::vector<std::size_t> findIndices(std::string_view label) const;

  /// Checks that all are there and in range. A curve gives NaN: the model reads it from its spec.
  Values flattenValues(const std::map<std::string, ParameterValue>& given) const;
  OptionalValues flattenFixed(const std::map<std::string, OptionalValue>& given) const;

  Named<OptionalValue> groupByName(const OptionalValues& values) const;

 private:
  struct Entry {
    std::size_t group;
    std::size_t position;
  };

  [[noreturn]] void failAsUnknown(std::string_view name) const;

  std::string model_;
  std::vector<ParameterGroup> groups_;
  std::vector<Entry> entries_;
};

}  // namespace cladence
