#pragma once

#include <functional>
#include <memory>

#include "models/observations.hpp"
#include "models/parameters.hpp"

namespace cladence {

/// A model's log-likelihood on one set of observations, which must outlive it.
class Likelihood {
 public:
  virtual ~Likelihood() = default;

  virtual double evaluateExact(const Values& values) = 0;

  /// Sets how closely `evaluateApproximate` follows `evaluateExact`, from 0 to `finestLevel`. It must be called first.
  virtual void setLevel(int level) = 0;
  virtual double evaluateApproximate(const Values& values) = 0;

  virtual bool hasGradient() const { return false; }
  /// The approximate log-likelihood, and in `gradient` its derivative by each value.
  virtual double evaluateWithGradient(const Values& values, Values& /*gradient*/) {
    return evaluateApproximate(values);
  }
};

/// The approximate log-likelihood, or minus infinity where a solver exceeds its limit: such rates are far from any
/// maximum. `gradient` may be null.
double tryEvaluate(Likelihood& likelihood, const Values& values, Values* gradient = nullptr);

using LikelihoodFactory = std::function<std::unique_ptr<Likelihood>(const Observations&)>;

/// Extends a likelihood that takes one sampled fraction to trees that each have their own, by summing over fractions.
std::unique_ptr<Likelihood> sumOverFractions(const Observations& observations, const LikelihoodFactory& createPart);

}  // namespace cladence
