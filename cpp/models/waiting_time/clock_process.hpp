#pragma once

#include <memory>

#include "models/forward_process.hpp"
#include "models/waiting_time/clock.hpp"

namespace cladence {

struct Clocks {
  std::unique_ptr<Clock> speciation;
  /// May be null.
  std::unique_ptr<Clock> extinction;
  /// Whether one daughter of a split keeps the age and the extinction time of the parent.
  bool isAsymmetric = false;
  double samplingFraction = 1;
};

std::unique_ptr<ForwardProcess> createClockProcess(Clocks clocks);

}  // namespace cladence
