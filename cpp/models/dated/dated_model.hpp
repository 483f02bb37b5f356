#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "models/dated/age_distribution.hpp"
#include "models/model.hpp"
#include "models/rate_scales.hpp"
#include "numeric/solver_options.hpp"

namespace cladence {

/// Completes `declaration` with what all dated models share: the family, the sampling schemes and the conditions.
ModelDeclaration declareDatedModel(ModelDeclaration declaration);

/// A model in which node ages are independent draws from one distribution. Sampling, conditioning and simulation are
/// shared.
class DatedModel : public Model {
 public:
  using Model::Model;

  /// The model must outlive the result.
  virtual std::unique_ptr<NodeAgeDistribution> createAgeDistribution(const Values& values, double origin,
                                                                     const SolverOptions& solverOptions) const = 0;

  /// False where the distribution for an older origin is valid for a younger one too.
  virtual bool dependsOnOrigin() const { return false; }

  /// Increasing ages at which the distribution is not smooth.
  virtual std::vector<double> getBreakpoints() const { return {}; }

  /// The series on which the rates depend, after smoothing; null for a model without one.
  virtual const Curve* getCovariate() const { return nullptr; }

  /// Fails on observations that the model cannot describe.
  virtual void requireSuitable(const Observations& /*observations*/) const {}

  /// Conditioning on the number of species gives 0/0 where no lineage can split. Returns such `values` with a
  /// speciation rate of about `rate`, at which to evaluate the limit; any others are returned unchanged. By default
  /// the first parameter group is the speciation rate.
  virtual Values replaceZeroSpeciation(Values values, double rate) const;

  using LogRateSum = std::function<double(const Values&)>;
  /// Returns the sum of the log speciation rate over all splits, where that rate is too irregular to be compressed.
  virtual LogRateSum createLogRateSum(const Observations& /*observations*/) const { return {}; }

  /// Whether `addGradient` is implemented.
  virtual bool hasGradient() const { return false; }
  /// Adds to `gradient` the derivative by each value of the sensitivities that `distribution` has accumulated.
  virtual void addGradient(NodeAgeDistribution& /*distribution*/, const Values& /*values*/,
                           Values& /*gradient*/) const {}

  std::unique_ptr<Likelihood> createLikelihood(const Observations& observations) const override;
  std::unique_ptr<Simulator> createSimulator(const Values& values, const SimulationDesign& design) const final;
  bool canFixTipsAndAge() const final { return true; }
  bool ratesChangeWithTime() const override { return dependsOnOrigin() || !getBreakpoints().empty(); }

  /// Returns the curve given for a parameter, or else its value as a constant curve.
  Curve getCurve(const Values& values, std::size_t index) const;

 protected:
  DatedScales computeScales(const Observations& observations) const {
    return computeDatedScales(observations, spec().model);
  }

  /// Returns the breakpoints of all parameters that were given as curves.
  std::vector<double> getCurveBreakpoints() const;
};

/// A speciation rate times the origin at which the likelihood equals its limit at 0, to rounding.
inline constexpr double negligibleSpeciation = 1e-30;

}  // namespace cladence
