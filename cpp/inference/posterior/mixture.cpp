#include "inference/posterior/mixture.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "numeric/cholesky.hpp"

namespace cladence {
namespace {

double drawChiSquared(Random& random, int degreesOfFreedom) {
  double sum = 0;
  for (int pair = 0; pair < degreesOfFreedom / 2; ++pair) sum += 2 * random.exponential();
  const double odd = degreesOfFreedom % 2 == 1 ? random.normal() : 0;
  return sum + odd * odd;
}

std::size_t drawCategory(Random& random, std::span<const double> probabilities) {
  std::size_t index = 0;
  for (double rest = random.uniform(); index + 1 < probabilities.size(); ++index) {
    rest -= probabilities[index];
    if (rest < 0) break;
  }
  return index;
}

}  // namespace

double MixtureComponent::computeDistance(const Coordinates& coordinates, std::span<double> workspace) const {
  const std::size_t dimension = mean.size();
  double distance = 0;
  for (std::size_t row = 0; row < dimension; ++row) {
    double residual = coordinates.values[chart[row]] - mean[row];
    for (std::size_t column = 0; column < row; ++column) {
      residual -= cholesky[row * dimension + column] * workspace[column];
    }
    workspace[row] = residual / cholesky[row * dimension + row];
    distance += workspace[row] * workspace[row];
  }
  return distance;
}

double MixtureComponent::computeLogDeterminant() const {
  double sum = 0;
  for (std::size_t row = 0; row < mean.size(); ++row) sum += std::log(cholesky[row * mean.size() + row]);
  return sum;
}

Point computeCenter(const MixtureComponent& component, ParameterSpace& space) {
  Point point = component.mean;
  space.invertCoordinates(component.chart, point);
  return point;
}

double computeLogJacobian(const Chart& chart, std::span<const double> logSlopes) {
  double sum = 0;
  for (const int coordinate : chart) sum += logSlopes[coordinate];
  return sum;
}

std::optional<Series> computeCholesky(std::span<const double> covariance, std::size_t dimension) {
  const auto size = static_cast<Eigen::Index>(dimension);
  const Cholesky cholesky(Eigen::Map<const Eigen::MatrixXd>(covariance.data(), size, size));
  if (!cholesky.isPositiveDefinite() || !cholesky.upper().allFinite()) return {};
  // The upper factor by columns is the lower one by rows.
  return Series(cholesky.upper().data(), cholesky.upper().data() + covariance.size());
}

StudentMixture::StudentMixture(std::span<const MixtureComponent> components, ParameterSpace& space)
    : components_(components),
      space_(space),
      dimension_(static_cast<int>(space.size())),
      degreesOfFreedom_(2 * dimension_ + 3),
      workspace_(dimension_) {
  const double logConstant = std::lgamma(0.5 * (degreesOfFreedom_ + dimension_)) -
                             std::lgamma(0.5 * degreesOfFreedom_) -
                             0.5 * dimension_ * std::log(degreesOfFreedom_ * std::numbers::pi);
  for (const MixtureComponent& component : components) {
    weights_.push_back(component.weight);
    logFactors_.push_back(logConstant + std::log(component.weight) - component.computeLogDeterminant());
  }
}

void StudentMixture::evaluate(std::span<const double> point, Evaluation& evaluation) {
  auto& [logDensity, coordinates, terms, distances] = evaluation;
  space_.computeCoordinates(point, coordinates);
  terms.resize(components_.size());
  distances.resize(components_.size());
  for (std::size_t index = 0; index < components_.size(); ++index) {
    distances[index] = components_[index].computeDistance(coordinates, workspace_);
    terms[index] = logFactors_[index] + computeLogJacobian(components_[index].chart, coordinates.logSlopes) -
                   0.5 * (degreesOfFreedom_ + dimension_) * std::log(1 + distances[index] / degreesOfFreedom_);
  }
  const double largest = std::ranges::max(terms);
  double sum = 0;
  for (double& term : terms) sum += term = std::exp(term - largest);
  for (double& term : terms) term /= sum;
  logDensity = largest + std::log(sum);
}

void StudentMixture::drawPoint(Random& random, std::span<double> point) {
  const MixtureComponent& component = components_[drawCategory(random, weights_)];
  std::ranges::copy(component.mean, point.begin());
  addNoise(random, component, std::sqrt(degreesOfFreedom_ / drawChiSquared(random, degreesOfFreedom_)), point);
}

void StudentMixture::movePoint(Random& random, const Evaluation& evaluation, double stepSize, std::span<double> point) {
  // The component and the t distribution's latent variance are drawn given the point, which is then normal.
  const std::size_t index = drawCategory(random, evaluation.responsibilities);
  const MixtureComponent& component = components_[index];
  const double variance =
      (degreesOfFreedom_ + evaluation.distances[index]) / drawChiSquared(random, degreesOfFreedom_ + dimension_);
  const double correlation = std::sqrt(1 - stepSize * stepSize);
  for (int axis = 0; axis < dimension_; ++axis) {
    const double coordinate = evaluation.coordinates.values[component.chart[axis]];
    point[axis] = component.mean[axis] + correlation * (coordinate - component.mean[axis]);
  }
  addNoise(random, component, stepSize * std::sqrt(variance), point);
}

void StudentMixture::addNoise(Random& random, const MixtureComponent& component, double scale,
                              std::span<double> point) {
  for (int column = 0; column < dimension_; ++column) {
    const double noise = scale * random.normal();
    for (int row = column; row < dimension_; ++row) point[row] += component.cholesky[row * dimension_ + column] * noise;
  }
  space_.invertCoordinates(component.chart, point);
}

}  // namespace cladence
