#pragma once

#include <memory>
#include <span>

#include "models/lineages/coefficients.hpp"
#include "models/lineages/forest.hpp"

namespace cladence::lineages {

/// The pruning algorithm: one pass from the tips for the likelihood, and its adjoint pass from the origins for the
/// gradient and for the posterior distribution of types. It reuses its buffers between calls.
class Pruner {
 public:
  virtual ~Pruner() = default;

  /// Returns the log-likelihood, and adds its derivatives to `gradient` unless that is null or the result is not
  /// finite. `forest` and `coefficients` must outlive the calls below.
  virtual double evaluate(const Forest& forest, const Coefficients& coefficients, bool isConditioned,
                          const Accuracy& accuracy, Coefficients* gradient) = 0;

  // The rest follows an evaluation with a gradient. Each vector has one entry a type, and an arbitrary scale.

  /// D at the bottom of a branch: the probability of the clade below.
  virtual std::span<const double> getBottomVector(const Link& link) const = 0;
  /// The adjoint of D at the top of a branch: the probability of the rest of the tree.
  virtual std::span<const double> getTopAdjoint(int split, int child) const = 0;

  /// Moves D from age `younger` to age `older`, in place. `values` may hold several vectors, which get one scale.
  virtual void propagate(int regime, double younger, double older, std::span<double> values) = 0;
  /// Moves an adjoint from age `older` to age `younger`, in place.
  virtual void propagateAdjoint(int regime, double younger, double older, std::span<double> values) = 0;
  /// The number of solver steps that the interval overlaps.
  virtual int countSteps(int regime, double younger, double older) = 0;
};

std::unique_ptr<Pruner> createPruner(int typeCount);

}  // namespace cladence::lineages
