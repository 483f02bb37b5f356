// The splits are a Poisson process of rate h(t) times the number of lineages. log h is a cubic B-spline in
// log(1 + t / median age), in which it is constant under pure birth and nearly linear under high turnover. Its second
// differences have a normal prior, whose scale is averaged over by the Laplace approximation of the marginal
// likelihood.

#include "inference/curves/hazard_spline.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "numeric/cholesky.hpp"

namespace cladence {
namespace {

using Eigen::MatrixXd;
using Eigen::Vector4d;
using Eigen::VectorXd;

constexpr int cellsPerSpan = 8;
/// The prior mean of the roughness: the standard deviation of the change in the slope of log h over the whole axis.
constexpr double meanRoughness = 10;
/// The band allows a roughness that is this many steps of its grid higher.
constexpr std::size_t bandRoughnessSteps = 3;
/// The prior standard deviation of that slope, which matters only for trees of a few tips.
constexpr double slopeDeviation = 10;

/// The four B-splines that are not 0 at a point.
struct Basis {
  int first;
  Vector4d weights;

  double evaluate(const VectorXd& coefficients) const { return weights.dot(coefficients.segment<4>(first)); }
};

/// An interval of the axis that is short enough for h to be constant in it.
struct Cell {
  Basis basis;
  double splitCount = 0;
  /// The total length of branches.
  double exposure = 0;
};

class HazardSpline {
 public:
  explicit HazardSpline(const std::vector<DatedTree>& trees) {
    std::vector<double> positiveAges;
    for (const DatedTree& tree : trees) {
      origin_ = std::max(origin_, tree.origin);
      splitCount_ += static_cast<double>(tree.ages.size());
      std::ranges::copy_if(tree.ages, std::back_inserter(positiveAges), [](double age) { return age > 0; });
    }
    positiveAges.push_back(origin_);
    const auto median = positiveAges.begin() + std::ssize(positiveAges) / 2;
    std::ranges::nth_element(positiveAges, median);
    ageScale_ = std::max(*median, 1e-6 * origin_);
    spanCount_ = static_cast<int>(std::clamp(3 * std::cbrt(splitCount_), 16.0, 48.0));
    fillCells(trees);
    const int size = spanCount_ + 3;
    coefficients_ = VectorXd::Constant(size, std::log(splitCount_ / totalExposure_));
  }

  /// Maximizes the posterior density at `roughness`, from the last maximum. Returns the log marginal likelihood.
  double fit(double roughness) {
    const auto size = coefficients_.size();
    const double precision = std::pow(spanCount_, 3) / (roughness * roughness);
    MatrixXd penalty = MatrixXd::Zero(size, size);
    const Eigen::Vector3d difference(1, -2, 1);
    for (int first = 0; first + 2 < size; ++first) {
      penalty.block<3, 3>(first, first) += precision * difference * difference.transpose();
    }
    VectorXd slope = VectorXd::Zero(size);
    slope[0] = -1 / slopeDeviation;
    slope[size - 1] = 1 / slopeDeviation;
    for (int column = 0; column < size; ++column) penalty.col(column) += slope[column] * slope;

    double value = 0;
    for (int iteration = 0; iteration < 100; ++iteration) {
      MatrixXd information = penalty;
      VectorXd gradient = -penalty.lazyProduct(coefficients_);
      value = gradient.dot(coefficients_) / 2;
      for (const auto& [basis, splitCount, exposure] : cells_) {
        const double logRate = basis.evaluate(coefficients_);
        const double expected = exposure * std::exp(logRate);
        value += splitCount * logRate - expected;
        gradient.segment<4>(basis.first) += (splitCount - expected) * basis.weights;
        information.block<4, 4>(basis.first, basis.first) += expected * basis.weights * basis.weights.transpose();
      }
      factorization_ = Cholesky(std::move(information));
      const VectorXd step = factorization_.solve(gradient);
      coefficients_ += step / std::max(step.lpNorm<Eigen::Infinity>(), 1.0);
      if (!(step.dot(gradient) > 1e-6)) break;
    }
    const double logDeterminant = 2 * factorization_.upper().diagonal().array().log().sum();
    return value + (static_cast<double>(size - 2) * std::log(precision) - logDeterminant) / 2;
  }

  const VectorXd& coefficients() const { return coefficients_; }

  MatrixXd computeCovariance() const {
    MatrixXd covariance(coefficients_.size(), coefficients_.size());
    for (int column = 0; column < covariance.cols(); ++column) {
      covariance.col(column) = factorization_.solve(VectorXd::Unit(covariance.rows(), column));
    }
    return covariance;
  }

  Basis computeBasis(double age) const { return computeBasisAtPosition(toPosition(age)); }

 private:
  /// From 0 at the present to 1 at the origin.
  double toPosition(double age) const { return std::log1p(age / ageScale_) / std::log1p(origin_ / ageScale_); }
  double toAge(double position) const { return ageScale_ * std::expm1(position * std::log1p(origin_ / ageScale_)); }

  Basis computeBasisAtPosition(double position) const {
    const int span = std::min(static_cast<int>(position * spanCount_), spanCount_ - 1);
    const double above = position * spanCount_ - span;
    const double below = 1 - above;
    return {span, Vector4d(below * below * below, 4 - 3 * above * above * (1 + below),
                           4 - 3 * below * below * (1 + above), above * above * above) /
                      6};
  }

  void fillCells(const std::vector<DatedTree>& trees) {
    const int cellCount = cellsPerSpan * spanCount_;
    std::vector<double> edges;
    for (int index = 0; index <= cellCount; ++index) edges.push_back(toAge(static_cast<double>(index) / cellCount));
    for (int index = 0; index < cellCount; ++index)
      cells_.push_back({computeBasisAtPosition((index + 0.5) / cellCount)});
    // A lineage that starts in a cell spans part of it, and all younger ones.
    std::vector<double> startCounts(cellCount);
    const auto addLineages = [&](double age, double count) -> Cell& {
      const int index = std::min(static_cast<int>(toPosition(age) * cellCount), cellCount - 1);
      startCounts[index] += count;
      cells_[index].exposure += count * std::max(age - edges[index], 0.0);
      return cells_[index];
    };
    for (const DatedTree& tree : trees) {
      addLineages(tree.origin, tree.founders);
      for (const double age : tree.ages) ++addLineages(age, 1).splitCount;
    }
    double lineages = 0;
    for (int index = cellCount; index-- > 0;) {
      cells_[index].exposure += lineages * (edges[index + 1] - edges[index]);
      totalExposure_ += cells_[index].exposure;
      lineages += startCounts[index];
    }
  }

  double origin_ = 0;
  double splitCount_ = 0;
  double totalExposure_ = 0;
  double ageScale_ = 0;
  int spanCount_ = 0;
  std::vector<Cell> cells_;
  VectorXd coefficients_;
  Cholesky factorization_;
};

}  // namespace

std::vector<LogRate> estimateLogHazard(const std::vector<DatedTree>& trees, const std::vector<double>& ages) {
  struct Component {
    double logWeight;
    VectorXd mean;
    MatrixXd covariance;
  };
  HazardSpline spline(trees);
  std::vector<Component> components;
  // The roughness has an exponential prior, and a grid that is even on a log scale.
  for (int step = 0; step < 20; ++step) {
    const double roughness = 0.1 * std::pow(1.7, step);
    const double logWeight = spline.fit(roughness) + std::log(roughness) - roughness / meanRoughness;
    components.push_back({logWeight, spline.coefficients(), spline.computeCovariance()});
  }

  const double highest = std::ranges::max_element(components, {}, &Component::logWeight)->logWeight;
  double totalWeight = 0;
  for (const Component& component : components) totalWeight += std::exp(component.logWeight - highest);
  const auto getWeight = [&](const Component& component) {
    return std::exp(component.logWeight - highest) / totalWeight;
  };
  const auto size = spline.coefficients().size();
  VectorXd mean = VectorXd::Zero(size);
  for (const Component& component : components) mean += getWeight(component) * component.mean;
  // Smoothing blunts a sharp change, so the error is that of rougher splines about this mean.
  MatrixXd covariance = MatrixXd::Zero(size, size);
  for (std::size_t step = 0; step < components.size(); ++step) {
    const Component& rougher = components[std::min(step + bandRoughnessSteps, components.size() - 1)];
    const VectorXd offset = rougher.mean - mean;
    covariance += getWeight(components[step]) * (rougher.covariance + offset.lazyProduct(offset.transpose()));
  }

  std::vector<LogRate> rates;
  for (const double age : ages) {
    const Basis basis = spline.computeBasis(age);
    const double variance = basis.weights.dot(covariance.block<4, 4>(basis.first, basis.first) * basis.weights);
    rates.push_back({basis.evaluate(mean), std::sqrt(variance)});
  }
  return rates;
}

}  // namespace cladence
