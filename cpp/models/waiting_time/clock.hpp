#pragma once

#include <optional>
#include <vector>

#include "numeric/matrix.hpp"

namespace cladence {

class Random;

struct GeneralForm {
  std::vector<double> initial;
  Matrix generator;
};

/// The distribution of a lineage's time to an event. That time may be infinite.
class Clock {
 public:
  virtual ~Clock() = default;

  virtual double logDensity(double time) = 0;
  virtual double logSurvival(double time) = 0;
  /// The log of the distribution function.
  virtual double logProbability(double time) = 0;
  virtual double hazard(double time) = 0;
  virtual double mean() = 0;
  virtual double variance() = 0;
  virtual double quantile(double probability) = 0;

  /// Draws the residual waiting time of a lineage that has reached `age` with no event.
  virtual double draw(Random& random, double age) = 0;

  virtual std::optional<GeneralForm> generalForm() const { return {}; }
};

}  // namespace cladence
