#include "models/dated/missing_species.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

#include "numeric/constants.hpp"

namespace cladence {
namespace {

using Complex = std::complex<double>;

/// Exponential tilting. At the saddle point z, each factor is the generating function of a negative binomial count,
/// and the mean of their sum is `missingCount`. The coefficient is then a probability near the mode, times a factor.
struct TiltedCounts {
  /// The mean y z / (1 - y z) of a geometric count, and how many such counts there are.
  std::vector<Weighted> means;
  double largestMean = 0;
  double logFactor = -infinity;
};

TiltedCounts tiltCounts(std::span<const Weighted> terms, double missingCount) {
  TiltedCounts counts{{terms.begin(), terms.end()}};
  const double smallest = std::ranges::min(terms, {}, &Weighted::value).value;
  if (!(smallest < infinity)) return counts;
  // With d = max(y) / y - 1, a mean is largestMean / (1 + d (1 + largestMean)).
  for (Weighted& term : counts.means) term.value = std::min((term.value - smallest) / (1 + smallest), 1e100);
  double& largestMean = counts.largestMean;
  // The total mean is concave in the largest one, so Newton's method converges from below.
  for (int iteration = 0; iteration < 200; ++iteration) {
    double total = 0;
    double slope = 0;
    for (const auto& [distance, weight] : counts.means) {
      const double ratio = 1 / (1 + distance * (1 + largestMean));
      total += weight * ratio;
      slope += weight * ratio * ratio * (1 + distance);
    }
    const double step = (missingCount - total * largestMean) / slope;
    largestMean += step;
    if (!(std::abs(step) > 1e-7 * largestMean)) break;
  }
  counts.logFactor = missingCount * (std::log1p(1 / largestMean) - std::log1p(smallest));
  for (auto& [value, weight] : counts.means) {
    value = largestMean / (1 + value * (1 + largestMean));
    counts.logFactor += weight * std::log(1 + value);
  }
  return counts;
}

/// Returns the probability that the counts sum to `missingCount`, by convolution. The weights must be integers.
double convolveCounts(std::span<const Weighted> means, double missingCount) {
  std::vector<double> probabilities(static_cast<std::size_t>(missingCount) + 1);
  probabilities[0] = 1;
  for (const auto& [mean, weight] : means) {
    const double stop = 1 / (1 + mean);
    // Two geometric counts in one pass take no longer than one.
    for (int remaining = static_cast<int>(weight); remaining > 0; remaining -= 2) {
      const double firstRatio = mean * stop;
      const double secondRatio = remaining > 1 ? firstRatio : 0;
      const double normalizer = remaining > 1 ? stop * stop : stop;
      double firstSum = 0;
      double secondSum = 0;
      for (double& probability : probabilities) {
        // The constant keeps the far tail out of the slow subnormal range.
        firstSum = (probability + 1e-280) + firstRatio * firstSum;
        secondSum = firstSum + secondRatio * secondSum;
        probability = secondSum * normalizer;
      }
    }
  }
  return probabilities.back();
}

/// f(s) = K(s) - missingCount s, where K is the cumulant generating function of the sum, and two derivatives.
struct Exponent {
  Complex value;
  Complex slope;
  Complex curvature;
};

Exponent evaluateExponent(std::span<const Weighted> means, double missingCount, Complex point) {
  const Complex raised = std::polar(std::exp(point.real()), point.imag());
  const double halfSine = std::sin(point.imag() / 2);
  const Complex excess(std::expm1(point.real()) * std::cos(point.imag()) - 2 * halfSine * halfSine, raised.imag());
  Complex logSum;
  Complex ratioSum;
  Complex squareSum;
  for (const auto& [mean, weight] : means) {
    const double real = -mean * excess.real();
    const double imaginary = -mean * excess.imag();
    const double normExcess = real * (2 + real) + imaginary * imaginary;
    logSum += weight * Complex(std::log1p(normExcess) / 2, std::atan2(imaginary, 1 + real));
    const Complex ratio = Complex(1 + real, -imaginary) * (mean / (1 + normExcess));
    ratioSum += weight * ratio;
    squareSum += weight * ratio * ratio;
  }
  return {-logSum - missingCount * point, raised * ratioSum - missingCount, raised * (ratioSum + raised * squareSum)};
}

/// Returns the same probability by Cauchy's integral along the path of steepest descent, f(s) = -u^2 / 2. The integrand
/// is then exp(-u^2 / 2) ds/du, on which the trapezoidal rule converges geometrically whatever the counts are.
double integrateContour(std::span<const Weighted> means, double missingCount) {
  constexpr double spacing = 0.25;
  constexpr int nodeCount = 30;
  Complex point;
  Complex velocity(0, 1 / std::sqrt(evaluateExponent(means, missingCount, 0).curvature.real()));
  Complex acceleration;
  double sum = velocity.imag() / 2;
  // The path stays in the strip 0 < Im s < pi, where the principal logarithm is continuous.
  const auto advance = [&](Complex step) {
    const double room = step.imag() < 0 ? -point.imag() : std::numbers::pi - point.imag();
    point += std::abs(step.imag()) < std::abs(room) ? step : step * (room / step.imag() / 2);
  };
  for (int node = 1; node <= nodeCount; ++node) {
    const double u = node * spacing;
    advance(spacing * (velocity + spacing / 2 * acceleration));
    for (int iteration = 0; iteration < 50; ++iteration) {
      const auto [value, slope, curvature] = evaluateExponent(means, missingCount, point);
      const Complex newtonStep = -(value + u * u / 2) / slope;
      const Complex halleyStep = newtonStep / (1.0 + newtonStep * curvature / (2.0 * slope));
      advance(halleyStep);
      velocity = -u / (slope + curvature * halleyStep);
      acceleration = (1.0 + curvature * velocity * velocity) * velocity / u;
      if (!(std::norm(halleyStep) > 1e-12 * std::norm(velocity))) break;
    }
    sum += std::exp(-u * u / 2) * velocity.imag();
  }
  return sum * spacing / std::numbers::pi;
}

/// The second to fourth cumulants of a count.
struct Cumulants {
  double second = 0;
  double third = 0;
  double fourth = 0;

  /// The log probability of the mean by Edgeworth's series, up to a constant.
  double computeLogPeak() const {
    return -std::log(second) / 2 + (fourth / 8 - 5 * third * third / (24 * second)) / (second * second);
  }
};

Cumulants computeGeometricCumulants(double mean) {
  const double variance = mean * (1 + mean);
  return {variance, variance * (1 + 2 * mean), variance * (1 + 6 * variance)};
}

void differentiateSaddlePoint(std::span<const Weighted> means, const Cumulants& total, std::vector<double>& byLogY) {
  const double inverse = 1 / total.second;
  const double skew = total.third * inverse;
  const double bySecond = inverse * (-0.5 + inverse * (5 * skew * skew / 8 - total.fourth * inverse / 4));
  const double byThird = -5 * skew * inverse * inverse / 12;
  const double byFourth = inverse * inverse / 8;
  // The derivative of a cumulant by log(y z) is the next cumulant. A change in y moves the saddle point z too.
  double byLogZ = 0;
  for (std::size_t index = 0; const auto& [mean, weight] : means) {
    const auto [second, third, fourth] = computeGeometricCumulants(mean);
    byLogZ += byLogY[index++] = weight * (bySecond * third + byThird * fourth + byFourth * third * (1 + 12 * second));
  }
  for (std::size_t index = 0; const auto& [mean, weight] : means) {
    byLogY[index++] += weight * mean * (1 - (1 + mean) * inverse * byLogZ);
  }
}

}  // namespace

double computeLogPlacements(std::span<const Weighted> terms, double missingCount) {
  const auto [means, largestMean, logFactor] = tiltCounts(terms, missingCount);
  if (!std::isfinite(logFactor)) return -infinity;
  double convolutionCost = 0;
  for (const auto& [mean, weight] : means) {
    convolutionCost += weight >= 0 && weight == std::floor(weight) ? missingCount * weight / 2 : infinity;
  }
  // The contour costs as much as 1,500 missing species for each term that remains after compression.
  const bool isConvolutionFaster = convolutionCost < 1500 * std::min<double>(std::ssize(means), 700);
  return logFactor + std::log(isConvolutionFaster ? convolveCounts(means, missingCount)
                                                  : integrateContour(compress(means, largestMean, 2), missingCount));
}

double approximateLogPlacements(std::span<const Weighted> terms, double missingCount, std::vector<double>* byLogY) {
  const auto [means, largestMean, logFactor] = tiltCounts(terms, missingCount);
  if (byLogY) byLogY->assign(terms.size(), 0);
  if (!std::isfinite(logFactor)) return -infinity;
  Cumulants total;
  for (const auto& [mean, weight] : means) {
    const auto [second, third, fourth] = computeGeometricCumulants(mean);
    total = {total.second + weight * second, total.third + weight * third, total.fourth + weight * fourth};
  }
  if (byLogY) differentiateSaddlePoint(means, total, *byLogY);
  // The constant makes the result exact for a Poisson count, which is the limit of few missing species.
  const double poissonError = missingCount > 1e3
                                  ? -std::log(2 * std::numbers::pi) / 2
                                  : missingCount * (std::log(missingCount) - 1) - std::lgamma(missingCount + 1) -
                                        Cumulants{missingCount, missingCount, missingCount}.computeLogPeak();
  return logFactor + total.computeLogPeak() + poissonError;
}

}  // namespace cladence
