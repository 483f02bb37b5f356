#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/model_spec.hpp"
#include "models/waiting_time/clock.hpp"

namespace cladence {

/// A waiting-time model with its parameters, or else a general phase-type distribution.
struct ClockSpec {
  std::optional<std::string> model;
  std::map<std::string, ParameterValue> parameters;
  std::vector<double> initial;
  Matrix generator;
};

std::unique_ptr<Clock> createClock(const ClockSpec& spec);

struct WaitingTimeRequest {
  ClockSpec clock;
  std::vector<double> times;
  std::vector<double> probabilities;
};

struct WaitingTime {
  double mean;
  double variance;
  std::vector<double> density;
  std::vector<double> survival;
  std::vector<double> hazard;
  std::vector<double> quantiles;
  std::optional<std::vector<double>> initial;
  std::optional<Matrix> generator;
};

WaitingTime waitingTime(const WaitingTimeRequest& request);

}  // namespace cladence
