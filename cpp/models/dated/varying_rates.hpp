#pragma once

#include <functional>
#include <memory>
#include <span>

#include "models/dated/age_distribution.hpp"
#include "models/dated/covariate.hpp"
#include "numeric/curve.hpp"

// Birth and death at rates that are piecewise smooth in age, by quadrature.
namespace cladence {

/// Speciation at lambda0 + lambda1 exp(-alpha s), where s is the time since the origin.
struct Burst {
  double lambda0 = 0;
  double lambda1 = 0;
  double alpha = 0;
  double mu = 0;
};

/// The rate `rate` exp(`exponent` v), for the value v of a covariate.
struct ExponentialRate {
  double rate = 0;
  double exponent = 0;
};

std::unique_ptr<NodeAgeDistribution> createBurstDistribution(const Burst& burst, double origin,
                                                             const SolverOptions& solverOptions);

std::unique_ptr<NodeAgeDistribution> createCurveDistribution(const Curve& lambda, const Curve& mu, double origin,
                                                             const SolverOptions& solverOptions);

/// `segments` must be contiguous from age 0. `extinctionRate` is what the result reports as such.
std::unique_ptr<NodeAgeDistribution> createExponentialDistribution(ExponentialRate speciation,
                                                                   ExponentialRate extinction,
                                                                   std::span<const CovariateSegment> segments,
                                                                   std::function<double(double)> extinctionRate,
                                                                   const SolverOptions& solverOptions);

}  // namespace cladence
