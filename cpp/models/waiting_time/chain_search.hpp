#pragma once

#include <vector>

#include "models/likelihood.hpp"
#include "models/observations.hpp"
#include "models/search_hints.hpp"
#include "models/waiting_time/chain_likelihood.hpp"
#include "support/error.hpp"

// What the general Coxian models share, with and without extinction. Their values are the rates, then the advance
// probabilities, and then any others.
namespace cladence {

inline constexpr SettingDeclaration phasesSetting{
    .name = "phases",
    .label = "Phases",
    .description = "The number of phases of a Coxian. Default: 4, or the number of `rates` given.",
    .kind = "integer",
    .minimum = 1,
    .maximum = maxPhases,
};

inline int getPhaseCount(const ModelSpec& spec) { return static_cast<int>(*spec.getSetting(phasesSetting).number); }
inline ModelSpec withPhaseCount(const ModelSpec& spec, int phaseCount) {
  return spec.withSetting(phasesSetting, {.number = phaseCount});
}

/// Returns `spec` with its number of phases set: as given, or the number of its rates, or 4.
ModelSpec resolvePhaseCount(ModelSpec spec);

std::vector<ParameterGroup> declareChainParameters(int phases);
Chain extractChain(const Values& values, int phases);

/// Returns the values of `chain`, followed by `others`.
Values flattenChain(const Chain& chain, const Values& others = {});

/// The same distribution with its rates in decreasing order, which makes its parameters unique (Cumani 1982).
Chain sortPhases(Chain chain);

std::vector<SearchRange> getChainRanges(int phases, const Branches& branches);

/// The same distribution with one more phase.
Chain appendUnreachablePhase(Chain chain);

/// Distributions near `chain` with one more phase: in front, behind, between or splitting one.
std::vector<Chain> listOnePhaseExtensions(const Chain& chain, const Branches& branches);

/// Distributions with two more phases that raise the likelihood only jointly, such as a fast exit and then a delay.
std::vector<Chain> listTwoPhaseExtensions(const Chain& chain, const Branches& branches);

/// Distributions with three more phases in front: a short delay, with a few exits before its end.
std::vector<Chain> listThreePhaseExtensions(const Chain& chain, const Branches& branches);

/// A Coxian whose rates are all free parameters.
class FreeChainModel : public ChainModel {
 public:
  using ChainModel::ChainModel;

  /// Adds a warning for each phase that is estimated from fewer than five branches.
  std::vector<Warning> getWarnings(const Values& values, const Observations& observations) const final;
};

}  // namespace cladence
