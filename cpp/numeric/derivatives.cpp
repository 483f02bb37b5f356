#include "numeric/derivatives.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <array>
#include <cmath>

namespace cladence {
namespace {

using Eigen::MatrixXd;

constexpr double slopeStep = 1e-6;
constexpr double parabolaStep = 3e-4;

double finiteOrZero(double value) { return std::isfinite(value) ? value : 0; }

double getInwardStep(const Objective& objective, const Point& point, std::size_t axis, double step) {
  return point[axis] + step <= objective.upper[axis] ? step : -step;
}

/// Two more points along an axis: one on each side where there is room.
struct Parabola {
  std::array<double, 2> offsets;
  std::array<double, 2> increases;

  double secondDerivative() const {
    return 2 * (increases[0] / offsets[0] - increases[1] / offsets[1]) / (offsets[0] - offsets[1]);
  }
  double slope() const { return increases[0] / offsets[0] - secondDerivative() * offsets[0] / 2; }
};

Parabola fitParabola(const Objective& objective, Point point, double value, std::size_t axis) {
  const double centre = point[axis];
  const double step = getInwardStep(objective, point, axis, 2 * parabolaStep) / 2;
  const bool fitsInBox = centre - step >= objective.lower[axis] && centre - step <= objective.upper[axis];
  Parabola parabola{.offsets = {step, fitsInBox ? -step : 2 * step}};
  for (const int side : {0, 1}) {
    point[axis] = centre + parabola.offsets[side];
    parabola.increases[side] = objective.value(point) - value;
  }
  return parabola;
}

MatrixXd computeHessianFromValues(const Objective& objective, const Point& point, double value,
                                  const std::vector<bool>& held, Point& gradient) {
  const int size = std::ssize(point);
  MatrixXd hessian = MatrixXd::Zero(size, size);
  std::vector<Parabola> axes;
  for (int row = 0; row < size; ++row) {
    axes.push_back(fitParabola(objective, point, value, row));
    gradient[row] = finiteOrZero(axes[row].slope());
    hessian(row, row) = axes[row].secondDerivative();
    for (int column = 0; column < row; ++column) {
      if (held[row] || held[column]) continue;
      Point corner = point;
      for (const int side : {0, 1}) {
        corner[row] = point[row] + axes[row].offsets[side];
        corner[column] = point[column] + axes[column].offsets[side];
        const double mixedDifference =
            objective.value(corner) - value - axes[row].increases[side] - axes[column].increases[side];
        hessian(row, column) += mixedDifference / (2 * axes[row].offsets[side] * axes[column].offsets[side]);
      }
    }
  }
  return hessian;
}

MatrixXd computeHessianFromGradients(const Objective& objective, const Point& point, const std::vector<bool>& held,
                                     Point& gradient) {
  const int size = std::ssize(point);
  MatrixXd hessian = MatrixXd::Zero(size, size);
  objective.valueAndGradient(point, gradient);
  Point movedGradient(size);
  for (int row = 0; row < size; ++row) {
    Point moved = point;
    const double step = getInwardStep(objective, point, row, slopeStep);
    moved[row] += step;
    objective.valueAndGradient(moved, movedGradient);
    for (int column = 0; column <= row; ++column) {
      if (column == row || !(held[row] || held[column]))
        hessian(row, column) = (movedGradient[column] - gradient[column]) / step;
    }
  }
  return hessian;
}

}  // namespace

Point computeGradient(const Objective& objective, const Point& point, double value, Precision precision) {
  Point gradient(point.size());
  Point moved = point;
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    if (precision == Precision::full) {
      gradient[axis] = finiteOrZero(fitParabola(objective, point, value, axis).slope());
      continue;
    }
    const double step = getInwardStep(objective, point, axis, slopeStep);
    moved[axis] += step;
    gradient[axis] = finiteOrZero((objective.value(moved) - value) / step);
    moved[axis] = point[axis];
  }
  return gradient;
}

Curvature computeCurvature(const Objective& objective, const Point& point, double value,
                           const std::vector<bool>& held) {
  Curvature curvature{.gradient = Point(point.size())};
  const MatrixXd lowerHessian = objective.valueAndGradient
                                    ? computeHessianFromGradients(objective, point, held, curvature.gradient)
                                    : computeHessianFromValues(objective, point, value, held, curvature.gradient);
  const MatrixXd negativeHessian = -lowerHessian.unaryExpr(&finiteOrZero);
  std::vector<int> freeAxes;
  curvature.eigenvectors.assign(point.size(), Point(point.size()));
  for (int axis = 0; axis < std::ssize(point); ++axis) {
    curvature.eigenvalues.push_back(negativeHessian(axis, axis));
    curvature.eigenvectors[axis][axis] = 1;
    if (!held[axis]) freeAxes.push_back(axis);
  }
  if (freeAxes.size() < 2) return curvature;
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(MatrixXd(negativeHessian(freeAxes, freeAxes)));
  for (int component = 0; component < std::ssize(freeAxes); ++component) {
    curvature.eigenvalues[freeAxes[component]] = solver.eigenvalues()[component];
    for (int row = 0; row < std::ssize(freeAxes); ++row) {
      curvature.eigenvectors[freeAxes[component]][freeAxes[row]] = solver.eigenvectors()(row, component);
    }
  }
  return curvature;
}

}  // namespace cladence
