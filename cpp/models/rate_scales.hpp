#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "models/model_spec.hpp"
#include "models/observations.hpp"
#include "models/search_hints.hpp"
#include "models/settings.hpp"

namespace cladence {

inline constexpr SettingDeclaration allowDeclineSetting{.name = "allowDecline",
                                                        .label = "Extinction may exceed speciation",
                                                        .description = "Let a fit put extinction above speciation.",
                                                        .kind = "boolean"};

inline bool allowsDecline(const ModelSpec& spec) { return spec.getSetting(allowDeclineSetting).flag.value_or(false); }
inline ModelSpec withDecline(const ModelSpec& spec, bool isAllowed) {
  return spec.withSetting(allowDeclineSetting, {.flag = isAllowed});
}

/// The time scales of dated trees, from which searches take their starts and ranges.
struct DatedScales {
  /// The oldest crown or stem age.
  double origin = 0;
  /// Approximates the pure-birth estimate.
  double yuleRate = 0;
  /// Approximates the highest plausible rate under complete sampling.
  double typicalRate = 0;
  double sampledShare = 1;
  double splits = 0;

  /// For a rate of the same order as speciation.
  SearchRange getRateRange() const { return {.upper = 1e5 * typicalRate / sampledShare, .offset = 0.1 * yuleRate}; }

  /// For speciation: at least the parameter at `extinctionIndex`, unless `spec` allows decline.
  SearchRange getSpeciationRange(const ModelSpec& spec, std::size_t extinctionIndex) const;

  /// Pairs of speciation and extinction, from low turnover to high.
  std::vector<Values> getBirthDeathStarts() const;
};

DatedScales computeDatedScales(const Observations& observations, std::string_view analysis);

}  // namespace cladence
