#pragma once

#include <vector>

#include "numeric/objective.hpp"

// Finite differences that never leave the box. `value` is the objective at `point`.
namespace cladence {

enum class Precision { rough, full };

Point computeGradient(const Objective& objective, const Point& point, double value, Precision precision);

/// Minus the Hessian, as its eigenvalues and unit eigenvectors, and the gradient at the same point.
struct Curvature {
  Point gradient;
  std::vector<double> eigenvalues;
  std::vector<Point> eigenvectors;
};

/// Coordinates marked in `held` keep only their own curvature, and so do not affect the other eigenvectors. The
/// eigenvector of a held coordinate is its own axis, at its own index.
Curvature computeCurvature(const Objective& objective, const Point& point, double value, const std::vector<bool>& held);

}  // namespace cladence
