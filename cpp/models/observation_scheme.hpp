#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace cladence {

/// One value for all trees of a set, or one for each.
using PerTree = std::variant<double, std::vector<double>>;

/// Returns one value for each tree. `option` names the option in the error for a list of another length.
std::vector<double> expandPerTree(const PerTree& given, std::size_t treeCount, std::string_view option);

enum class SamplingScheme { complete, uniform, diversified, count, stratified };
inline constexpr std::array<std::string_view, 5> samplingSchemeNames{"complete", "uniform", "diversified", "count",
                                                                     "stratified"};

enum class Condition { survival, none, taxa, threeTips };
inline constexpr std::array<std::string_view, 4> conditionNames{"survival", "none", "taxa", "three-tips"};

/// The option `sampling`.
struct SamplingOption {
  std::string scheme = "complete";
  std::optional<PerTree> fraction;
  std::optional<PerTree> totalSpecies;
  std::optional<PerTree> cutoffAge;
};

/// How the tips of one tree were sampled.
struct Sampling {
  SamplingScheme scheme = SamplingScheme::complete;
  /// The probability that a species is a tip under uniform sampling; 1 under the other schemes.
  double fraction = 1;
  /// Under diversified, count and stratified sampling, which treat it as data.
  std::optional<double> totalSpecies;
  /// Under stratified sampling.
  double cutoffAge = 0;

  bool isComplete() const { return fraction == 1 && !totalSpecies; }
};

/// The states of a discrete trait by tip label. A state is an index into the sorted state names, or `unknownState`.
struct TraitTable {
  std::vector<std::string> labels;
  std::vector<int> states;
};

inline constexpr int unknownState = -1;

/// The options that say how trees were observed, whatever the model. js/models.ts documents the fields.
struct ObservationScheme {
  SamplingOption sampling;
  std::string condition = "survival";
  std::optional<PerTree> stemAge;
  std::optional<TraitTable> traits;
  /// Uniform sampling by trait state, in place of `sampling.fraction`. Empty otherwise.
  std::vector<double> stateFractions;

  Condition getCondition() const;

  /// Returns the sampling of each tree. A count of 0 in `tipCounts` stands for a tree that is yet to be simulated.
  std::vector<Sampling> resolveSampling(const std::vector<double>& tipCounts) const;
};

}  // namespace cladence
