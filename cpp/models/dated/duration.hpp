#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/model_spec.hpp"

namespace cladence {

/// The distribution of the time until an incipient species or one of its descendants completes, given that one does.
class Duration {
 public:
  Duration(double initiation, double completion, double incipientExtinction);

  double mean() const;
  double variance() const;
  double mode() const;
  double quantile(double probability) const;
  double density(double time) const;

 private:
  // With phi = c - b + mi and D = sqrt(phi^2 + 4 b c), these are D, D + phi and (D - phi) / (D + phi).
  double root_;
  double sum_;
  double ratio_;
};

struct DurationRequest {
  std::map<std::string, ParameterValue> parameters;
  std::vector<double> times;
  std::vector<double> probabilities;
};

struct DurationSummary {
  double mean;
  double variance;
  double mode;
  std::vector<double> quantiles;
  std::vector<double> density;
};

DurationSummary speciationDuration(const DurationRequest& request);

}  // namespace cladence
