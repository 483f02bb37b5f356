#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "inference/posterior/parameter_space.hpp"
#include "numeric/random.hpp"
#include "numeric/series.hpp"

namespace cladence {

/// An elliptical distribution in the coordinates of its own chart.
struct MixtureComponent {
  double weight = 1;
  Chart chart;
  Series mean;
  /// The lower Cholesky factor of the scale matrix, by rows.
  Series cholesky;

  /// The squared Mahalanobis distance of a point. `workspace` must have the size of `mean`.
  double computeDistance(const Coordinates& coordinates, std::span<double> workspace) const;
  /// Of `cholesky`.
  double computeLogDeterminant() const;
};

/// Returns the point at the mean of `component`.
Point computeCenter(const MixtureComponent& component, ParameterSpace& space);

/// Of the map from values to the coordinates of `chart`.
double computeLogJacobian(const Chart& chart, std::span<const double> logSlopes);

/// Returns the lower Cholesky factor of `covariance`, or nothing where that is not positive definite. Both are by rows.
std::optional<Series> computeCholesky(std::span<const double> covariance, std::size_t dimension);

/// A mixture of multivariate t distributions: the sampler's approximation of its target.
class StudentMixture {
 public:
  /// The density at one point, with its terms by component.
  struct Evaluation {
    double logDensity = 0;
    Coordinates coordinates;
    std::vector<double> responsibilities;
    std::vector<double> distances;
  };

  /// Both arguments must outlive the mixture. The weights of `components` must sum to 1.
  StudentMixture(std::span<const MixtureComponent> components, ParameterSpace& space);

  /// `point` must be inside the prior's support.
  void evaluate(std::span<const double> point, Evaluation& evaluation);

  /// Sets `point` to an independent draw, which may be outside the support.
  void drawPoint(Random& random, std::span<double> point);

  /// Sets `point` to a preconditioned Crank-Nicolson step, within one component, from the point of `evaluation`. The
  /// move is reversible with respect to the mixture. `stepSize` is at most 1.
  void movePoint(Random& random, const Evaluation& evaluation, double stepSize, std::span<double> point);

 private:
  /// Adds a normal vector with the covariance of `component` times `scale` squared to the coordinates in `point`,
  /// and converts them to values.
  void addNoise(Random& random, const MixtureComponent& component, double scale, std::span<double> point);

  std::span<const MixtureComponent> components_;
  ParameterSpace& space_;
  int dimension_;
  /// They grow with the dimension, since heavy tails waste more draws there.
  int degreesOfFreedom_;
  std::vector<double> weights_;
  std::vector<double> logFactors_;
  std::vector<double> workspace_;
};

}  // namespace cladence
