#pragma once

#include <string>

namespace cladence {

struct MomentRequest {
  std::string model;
  double mean = 0;
  double cv = 0;
  double z = 0;
};

struct ExampleParameters {
  double x = 0;
  double y = 0;
  double z = 0;
};

/// The x and y of a Coxian example that has the given mean and coefficient of variation.
ExampleParameters matchMoments(const MomentRequest& request);

}  // namespace cladence
