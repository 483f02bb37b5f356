#include "inference/posterior/summary.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>

#include "numeric/samples.hpp"

namespace cladence {
namespace {

constexpr int gridSize = 101;
constexpr int overlapBinCount = 20;

std::vector<double> computeCentralInterval(std::span<const double> sorted, double level) {
  return {computeQuantile(sorted, (1 - level) / 2), computeQuantile(sorted, (1 + level) / 2)};
}

/// The area under both densities, from bins of equal prior probability.
double computeOverlap(std::span<const double> sortedPosterior, std::span<const double> sortedPrior) {
  double overlap = 0;
  auto begin = sortedPosterior.begin();
  for (int bin = 1; bin <= overlapBinCount; ++bin) {
    const double edge = computeQuantile(sortedPrior, static_cast<double>(bin) / overlapBinCount);
    const auto end =
        bin == overlapBinCount ? sortedPosterior.end() : std::upper_bound(begin, sortedPosterior.end(), edge);
    overlap +=
        std::min(static_cast<double>(end - begin) / static_cast<double>(sortedPosterior.size()), 1.0 / overlapBinCount);
    begin = end;
  }
  return std::min(overlap, 1.0);
}

/// A biweight kernel estimate, reflected at the extremes of the sample so that it holds on a bound. A positive sample
/// that is much more skewed than an exponential one is smoothed on a log scale.
class KernelDensity {
 public:
  explicit KernelDensity(std::vector<double> sorted) : points_(std::move(sorted)) {
    const double median = computeQuantile(points_, 0.5);
    isLogScale_ =
        points_.front() > 0 && computeQuantile(points_, 0.99) - median > 8 * (median - computeQuantile(points_, 0.01));
    if (isLogScale_) {
      for (double& point : points_) point = std::log(point);
    }
    const double quartileSpread = (computeQuantile(points_, 0.75) - computeQuantile(points_, 0.25)) / 1.349;
    const double deviation = computeStandardDeviation(points_);
    const double spread = quartileSpread > 0 ? std::min(quartileSpread, deviation) : deviation;
    // The normal reference rule for this kernel.
    bandwidth_ = 2.78 * spread * std::pow(static_cast<double>(points_.size()), -0.2);
  }

  bool isLogScale() const { return isLogScale_; }

  double evaluate(double value) const {
    const double point = isLogScale_ ? std::log(value) : value;
    if (!(point >= points_.front() && point <= points_.back() && bandwidth_ > 0)) return 0;
    double sum = 0;
    for (const double image : {point, 2 * points_.front() - point, 2 * points_.back() - point}) {
      const auto end = std::ranges::upper_bound(points_, image + bandwidth_);
      for (auto next = std::ranges::lower_bound(points_, image - bandwidth_); next < end; ++next) {
        const double score = (*next - image) / bandwidth_;
        sum += (1 - score * score) * (1 - score * score);
      }
    }
    return 15.0 / 16 * sum / (bandwidth_ * static_cast<double>(points_.size()) * (isLogScale_ ? value : 1));
  }

 private:
  std::vector<double> points_;
  bool isLogScale_ = false;
  double bandwidth_ = 0;
};

DensityCurves estimateDensities(const std::vector<double>& sortedPosterior, const std::vector<double>& sortedPrior) {
  const KernelDensity posterior(sortedPosterior);
  const KernelDensity prior(sortedPrior);
  DensityCurves curves{.isLogScale = posterior.isLogScale()};
  const auto range = computeCentralInterval(sortedPosterior, 0.998);
  for (int index = 0; index < gridSize; ++index) {
    const double share = static_cast<double>(index) / (gridSize - 1);
    const double value = curves.isLogScale ? std::exp(std::lerp(std::log(range[0]), std::log(range[1]), share))
                                           : std::lerp(range[0], range[1], share);
    const double jacobian = curves.isLogScale ? value : 1;
    curves.values.push_back(value);
    curves.posterior.push_back(jacobian * posterior.evaluate(value));
    curves.prior.push_back(jacobian * prior.evaluate(value));
  }
  return curves;
}

}  // namespace

DrawSummary summarizeDraws(const DrawSummaryRequest& request) {
  const auto posterior = sortFinite(request.posteriorDraws);
  const auto prior = sortFinite(request.priorDraws);
  return {.mean = computeMean(posterior),
          .median = computeQuantile(posterior, 0.5),
          .sd = computeStandardDeviation(posterior),
          .interval = computeCentralInterval(posterior, request.level),
          .priorInterval = computeCentralInterval(prior, request.level),
          .priorOverlap = computeOverlap(posterior, prior),
          .densities = estimateDensities(posterior, prior)};
}

}  // namespace cladence
