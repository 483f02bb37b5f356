#pragma once

#include <memory>
#include <vector>

#include "models/waiting_time/clock.hpp"

namespace cladence {

inline constexpr int maxPhases = 8;

/// A Coxian: it starts in the first phase, leaves phase i at `rates[i]`, and then enters the next with probability
/// `advance[i]` or else exits.
struct Chain {
  std::vector<double> rates;
  std::vector<double> advance;

  int size() const { return static_cast<int>(rates.size()); }
  double getAdvance(int phase) const { return phase + 1 < size() ? advance[phase] : 0; }
  double getOnwardRate(int phase) const { return rates[phase] * getAdvance(phase); }
  double getExitRate(int phase) const { return rates[phase] * (1 - getAdvance(phase)); }
};

std::unique_ptr<Clock> createPhaseTypeClock(const Chain& chain);

/// Fails where `form` is not a distribution.
std::unique_ptr<Clock> createPhaseTypeClock(GeneralForm form);

}  // namespace cladence
