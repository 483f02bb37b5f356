#include "inference/posterior/mixture_fit.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "numeric/constants.hpp"
#include "support/error.hpp"

namespace cladence {
namespace {

constexpr int maxComponentCount = 32;
constexpr int iterationCount = 9;
/// Iterations from one choice of charts to the next.
constexpr int chartInterval = 3;
/// Effective points for each parameter of the mixture.
constexpr double pointsPerParameter = 2;
/// Below 1, so that small components are proposed more often: a chain stays long where proposals are too rare.
constexpr double weightExponent = 0.75;
constexpr double wideWeight = 0.04;
constexpr double wideScale = 1.5;

/// Weights by component and point.
using Memberships = std::vector<std::vector<double>>;

/// The weighted moments of some coordinates over one cluster of points.
class Moments {
 public:
  Moments(const WeightedPoints& sample, std::span<const double> weights, const std::vector<int>& coordinates)
      : weight_(std::reduce(weights.begin(), weights.end())),
        size_(static_cast<std::size_t>(sample.coordinateOffsets.back())),
        means_(size_),
        meanLogSlopes_(size_),
        covariances_(size_ * size_) {
    double squaredShares = 0;
    forEachPoint(sample, weights, [&](const Coordinates& point, double share) {
      squaredShares += share * share;
      for (const int row : coordinates) {
        means_[row] += share * point.values[row];
        meanLogSlopes_[row] += share * point.logSlopes[row];
      }
    });
    effectiveSize_ = std::min(weight_ * sample.effectiveSize, 1 / squaredShares);
    std::vector<double> residuals(coordinates.size());
    forEachPoint(sample, weights, [&](const Coordinates& point, double share) {
      for (std::size_t row = 0; row < coordinates.size(); ++row) {
        residuals[row] = point.values[coordinates[row]] - means_[coordinates[row]];
        for (std::size_t column = 0; column <= row; ++column) {
          covariances_[coordinates[row] * size_ + coordinates[column]] += share * residuals[row] * residuals[column];
        }
      }
    });
  }

  double weight() const { return weight_; }
  double effectiveSize() const { return effectiveSize_; }

  /// The covariance shrinks towards its diagonal where the points are too few for its rank.
  std::optional<MixtureComponent> createComponent(const Chart& chart) const {
    const std::size_t dimension = chart.size();
    const double diagonalShare = std::clamp(std::pow(static_cast<double>(dimension) / effectiveSize_, 3), 1e-12, 1.0);
    const double inflation = 1 + 1 / effectiveSize_;
    MixtureComponent component{.weight = weight_, .chart = chart};
    std::vector<double> covariance(dimension * dimension);
    for (std::size_t row = 0; row < dimension; ++row) {
      component.mean.push_back(means_[chart[row]]);
      for (std::size_t column = 0; column <= row; ++column) {
        covariance[row * dimension + column] =
            covariances_[chart[row] * size_ + chart[column]] * inflation * (row == column ? 1 : 1 - diagonalShare);
      }
    }
    auto cholesky = computeCholesky(covariance, dimension);
    if (!cholesky) return {};
    component.cholesky = std::move(*cholesky);
    return component;
  }

  /// The log-likelihood of the cluster under a normal distribution on `chart`, up to a constant.
  double scoreChart(const Chart& chart) const {
    const auto component = createComponent(chart);
    if (!component) return -infinity;
    return effectiveSize_ * (computeLogJacobian(chart, meanLogSlopes_) - component->computeLogDeterminant());
  }

 private:
  void forEachPoint(const WeightedPoints& sample, std::span<const double> weights, auto visit) const {
    for (std::size_t index = 0; index < weights.size(); ++index) {
      if (weights[index] > 1e-6 * weight_) visit(sample.points[index], weights[index] / weight_);
    }
  }

  double weight_;
  double effectiveSize_ = 0;
  std::size_t size_;
  std::vector<double> means_;
  std::vector<double> meanLogSlopes_;
  /// The lower triangle, by rows.
  std::vector<double> covariances_;
};

/// Returns the chart on which a cluster is most nearly normal, by coordinate ascent. A ridge needs several axes to
/// change at once, so the ascent starts from the default chart and from the linear one.
Chart selectChart(const Moments& moments, const std::vector<int>& offsets, bool allowsLinear) {
  // A linear coordinate has lighter tails, so it must gain this much in log-likelihood.
  constexpr double linearPenalty = 1;
  const std::size_t dimension = offsets.size() - 1;
  const auto computeScore = [&](const Chart& chart) {
    double score = moments.scoreChart(chart);
    for (std::size_t axis = 0; axis < dimension; ++axis)
      score -= chart[axis] + 1 == offsets[axis + 1] ? linearPenalty : 0;
    return score;
  };
  std::vector<Chart> starts{{offsets.begin(), offsets.end() - 1}};
  if (allowsLinear) {
    for (int& coordinate : starts.emplace_back(offsets.begin() + 1, offsets.end())) --coordinate;
  }
  std::pair best(-infinity, starts.front());
  for (Chart& chart : starts) {
    double score = computeScore(chart);
    for (std::size_t axis = 0; axis < dimension; ++axis) {
      Chart trial = chart;
      for (trial[axis] = offsets[axis]; trial[axis] < offsets[axis + 1] - (allowsLinear ? 0 : 1); ++trial[axis]) {
        const double trialScore = trial == chart ? score : computeScore(trial);
        if (trialScore <= score) continue;
        score = trialScore;
        chart = trial;
      }
    }
    if (score > best.first) best = {score, chart};
  }
  return best.second;
}

class MixtureFitter {
 public:
  explicit MixtureFitter(const WeightedPoints& sample)
      : sample_(sample),
        allCoordinates_(sample.coordinateOffsets.back()),
        workspace_(sample.coordinateOffsets.size() - 1) {
    std::iota(allCoordinates_.begin(), allCoordinates_.end(), 0);
    const Moments moments(sample, sample.weights, allCoordinates_);
    auto overall = moments.createComponent(selectChart(moments, sample.coordinateOffsets, false));
    if (!overall)
      fail(code::limit, "The posterior is too narrow to sample. Use `fixed` in place of a very narrow prior.");
    overall_ = std::move(*overall);
  }

  /// A single component for all points, on a chart that covers the support.
  const MixtureComponent& overall() const { return overall_; }

  /// Assigns each point to the nearest of `count` centers, which k-means++ draws in the metric of `overall`.
  Memberships seedMemberships(int count, Random& random) {
    const std::size_t size = sample_.points.size();
    std::vector<double> distances(size, infinity);
    std::vector<int> nearest(size);
    std::vector<double> scores = sample_.weights;
    MixtureComponent metric = overall_;
    for (int cluster = 0; cluster < count; ++cluster) {
      std::partial_sum(scores.begin(), scores.end(), scores.begin());
      const auto center = std::ranges::lower_bound(scores, random.uniform() * scores.back()) - scores.begin();
      for (std::size_t axis = 0; axis < metric.mean.size(); ++axis) {
        metric.mean[axis] = sample_.points[center].values[metric.chart[axis]];
      }
      for (std::size_t index = 0; index < size; ++index) {
        const double distance = metric.computeDistance(sample_.points[index], workspace_);
        if (distance < distances[index]) {
          distances[index] = distance;
          nearest[index] = cluster;
        }
        scores[index] = sample_.weights[index] * distances[index];
      }
    }
    Memberships memberships(count, std::vector<double>(size));
    for (std::size_t index = 0; index < size; ++index) memberships[nearest[index]][index] = sample_.weights[index];
    return memberships;
  }

  /// The maximization step. It keeps the charts of `previous`, or selects charts where that is empty.
  std::vector<MixtureComponent> estimateComponents(const Memberships& memberships,
                                                   std::span<const MixtureComponent> previous) const {
    std::vector<MixtureComponent> components;
    for (std::size_t cluster = 0; cluster < memberships.size(); ++cluster) {
      const Moments moments(sample_, memberships[cluster],
                            previous.empty() ? allCoordinates_ : previous[cluster].chart);
      if (!(moments.effectiveSize() > 1.5)) continue;
      auto component = moments.createComponent(previous.empty() ? selectChart(moments, sample_.coordinateOffsets, true)
                                                                : previous[cluster].chart);
      if (component) components.push_back(std::move(*component));
    }
    if (components.empty()) components.push_back(overall_);
    return components;
  }

  /// The expectation step, with normal components.
  Memberships computeMemberships(const std::vector<MixtureComponent>& components) {
    Memberships memberships(components.size(), std::vector<double>(sample_.points.size()));
    std::vector<double> logFactors;
    logFactors.reserve(components.size());
    for (const MixtureComponent& component : components) {
      logFactors.push_back(std::log(component.weight) - component.computeLogDeterminant());
    }
    std::vector<double> terms(components.size());
    for (std::size_t index = 0; index < sample_.points.size(); ++index) {
      const Coordinates& point = sample_.points[index];
      for (std::size_t cluster = 0; cluster < terms.size(); ++cluster) {
        terms[cluster] = logFactors[cluster] + computeLogJacobian(components[cluster].chart, point.logSlopes) -
                         0.5 * components[cluster].computeDistance(point, workspace_);
      }
      const double largest = std::ranges::max(terms);
      double sum = 0;
      for (double& term : terms) sum += term = term > largest - 6 ? std::exp(term - largest) : 0;
      for (std::size_t cluster = 0; cluster < terms.size(); ++cluster) {
        if (terms[cluster] > 0) memberships[cluster][index] = sample_.weights[index] * terms[cluster] / sum;
      }
    }
    return memberships;
  }

 private:
  const WeightedPoints& sample_;
  std::vector<int> allCoordinates_;
  std::vector<double> workspace_;
  MixtureComponent overall_;
};

}  // namespace

std::vector<MixtureComponent> fitMixture(const WeightedPoints& sample, Random& random) {
  const auto dimension = static_cast<double>(sample.coordinateOffsets.size() - 1);
  const double parametersPerComponent = (dimension + 1) * (dimension + 2) / 2;
  const int count = std::clamp(static_cast<int>(sample.effectiveSize / (pointsPerParameter * parametersPerComponent)),
                               1, std::min(maxComponentCount, static_cast<int>(dimension * dimension) + 1));
  MixtureFitter fitter(sample);
  auto components = fitter.estimateComponents(fitter.seedMemberships(count, random), {});
  for (int iteration = 1; iteration < iterationCount && count > 1; ++iteration) {
    const std::size_t keptCount = iteration % chartInterval == 0 ? 0 : components.size();
    components =
        fitter.estimateComponents(fitter.computeMemberships(components), std::span(components).first(keptCount));
  }
  double totalWeight = 0;
  for (MixtureComponent& component : components)
    totalWeight += component.weight = std::pow(component.weight, weightExponent);
  for (MixtureComponent& component : components) component.weight *= (1 - wideWeight) / totalWeight;
  MixtureComponent& wide = components.emplace_back(fitter.overall());
  wide.weight = wideWeight;
  for (double& entry : wide.cholesky) entry *= wideScale;
  return components;
}

}  // namespace cladence
