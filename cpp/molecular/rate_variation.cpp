#include "molecular/rate_variation.hpp"

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "numeric/constants.hpp"

namespace cladence {
namespace {

using namespace component;
using Vector = Eigen::Vector3d;
using Matrix = Eigen::Matrix3d;
using Splits = std::span<const RateContrast>;

/// Keeps the likelihood finite on an ultrametric tree.
constexpr double minVariance = 1e-14;
constexpr double normalQuantile = 1.959963984540054;
/// The root of the deviance at the ends of the interval. The contrasts are neither quite independent nor normal, and
/// the factor restores the coverage in simulations.
constexpr double profileThreshold = 1.1 * normalQuantile;
/// Beyond this ν the first-order contrasts say nothing, so an interval that reaches it is open.
constexpr double maxNu = 100;
constexpr int maxIterations = 50;

struct Evaluation {
  Vector point;
  double logLikelihood = 0;
  Vector score = Vector::Zero();
  Matrix information = Matrix::Zero();
};

template <bool withDerivatives = true>
Evaluation evaluateLikelihood(Splits splits, const Vector& point) {
  // One logarithm serves a block of variances, whose product stays within the range of a double.
  constexpr std::size_t blockSize = 16;
  double deviance = 0;
  Vector score = Vector::Zero();
  Matrix information = Matrix::Zero();
  for (std::size_t begin = 0; begin < splits.size(); begin += blockSize) {
    double product = 1;
    for (const auto& [square, coefficients] : splits.subspan(begin, std::min(blockSize, splits.size() - begin))) {
      const Vector slope(coefficients.data());
      const double variance = slope.dot(point) + minVariance;
      const double precision = 1 / variance;
      product *= variance;
      deviance += square * precision;
      if constexpr (withDerivatives) {
        const Vector weighted = slope * precision;
        score += weighted * (square * precision - 1);
        information.triangularView<Eigen::Lower>() += weighted.lazyProduct(weighted.transpose());
      }
    }
    deviance += std::log(product);
  }
  return {point, -deviance / 2, score / 2, Matrix(information.selfadjointView<Eigen::Lower>()) / 2};
}

struct ScoringStep {
  Vector step = Vector::Zero();
  double predictedIncrease = 0;
};

/// Maximizes the quadratic model at `current` over non-negative components, by trying each set of them at 0.
ScoringStep computeScoringStep(const Evaluation& current, bool isNuFixed) {
  ScoringStep best;
  for (int zeroMask = 0; zeroMask < (1 << count) - 1; zeroMask += isNuFixed ? 2 : 1) {
    const auto isZero = [&](int index) { return (zeroMask >> index & 1) != 0; };
    Matrix system = current.information;
    Vector target = current.score;
    for (int index = 0; index < count; ++index) {
      // The ridge keeps the system regular where there are fewer splits than components.
      system(index, index) *= 1 + 1e-6;
      if (!isZero(index) && !(isNuFixed && index == autocorrelated)) continue;
      system.row(index) = Vector::Unit(index);
      target[index] = isZero(index) ? -current.point[index] : 0;
    }
    Vector step = system.inverse() * target;
    if (isNuFixed) step[autocorrelated] = 0;
    for (int index = 0; index < count; ++index) {
      if (isZero(index)) step[index] = -current.point[index];
    }
    if (!((current.point + step).array() >= 0).all()) continue;
    const double increase = step.dot(current.score - current.information * step / 2);
    if (increase > best.predictedIncrease) best = {step, increase};
    if (zeroMask == 0) break;
  }
  return best;
}

/// Fisher scoring with step halving. The last step, which gains under `tolerance`, is taken on the quadratic model.
Evaluation maximizeLikelihood(Splits splits, const Vector& start, bool isNuFixed, double tolerance) {
  Evaluation current = evaluateLikelihood(splits, start);
  for (int iteration = 0; iteration < maxIterations; ++iteration) {
    auto [step, predictedIncrease] = computeScoringStep(current, isNuFixed);
    if (predictedIncrease < tolerance) {
      return {current.point + step, current.logLikelihood + predictedIncrease,
              current.score - current.information * step, current.information};
    }
    Evaluation next = evaluateLikelihood(splits, current.point + step);
    for (int halving = 0; !(next.logLikelihood > current.logLikelihood); ++halving) {
      if (halving == maxIterations) return current;
      step /= 2;
      next = evaluateLikelihood(splits, current.point + step);
    }
    current = next;
  }
  return current;
}

Evaluation fitComponents(Splits splits) {
  // Each component starts with an equal share of the total variance.
  double totalSquare = 0;
  Vector totalCoefficients = Vector::Zero();
  for (const auto& [square, coefficients] : splits) {
    totalSquare += square;
    totalCoefficients += Vector(coefficients.data());
  }
  return maximizeLikelihood(splits, totalSquare / count * totalCoefficients.cwiseInverse(), false, 2e-3);
}

/// Finds the end of the profile interval of ν on one side of `maximum`, by a bracketed Newton iteration on the root of
/// the deviance. `direction` is -1 or 1.
double findProfileEnd(Splits splits, const Evaluation& maximum, double direction) {
  const double estimate = maximum.point[autocorrelated];
  const double bound = direction > 0 ? maxNu : 0;
  if (direction * (bound - estimate) <= 0) return bound;
  double inside = estimate;
  double outside = bound;
  const double conditionalError = 1 / std::sqrt(maximum.information(autocorrelated, autocorrelated));
  double nu = std::clamp(estimate + direction * (direction > 0 ? 3.8 : 2.4) * conditionalError, 0.0, maxNu);
  Vector point = maximum.point;
  for (int iteration = 0; iteration < maxIterations; ++iteration) {
    point[autocorrelated] = nu;
    // At ν = 0 another component must be positive.
    if (nu == 0) point[independent] += estimate / 10;
    const Evaluation profile = maximizeLikelihood(splits, point, true, 0.03);
    point = profile.point;
    const double root = std::sqrt(2 * std::max(maximum.logLikelihood - profile.logLikelihood, 0.0));
    if (root < profileThreshold && nu == bound) return bound;
    (root < profileThreshold ? inside : outside) = nu;
    const double next = nu + (root - profileThreshold) * root / profile.score[autocorrelated];
    if (direction * (next - inside) > 0 && direction * (outside - next) > 0) {
      if (std::abs(root - profileThreshold) < 0.15) return next;
      nu = next;
    } else {
      nu = inside == nu && outside == bound ? bound : std::midpoint(inside, outside);
    }
  }
  return nu;
}

/// Extends `interval` by the bias that the first-order expectations of the contrasts have in simulations. Independent
/// rates with log variance σ² are fitted as a ν of up to 0.3 σ⁴. Autocorrelated rates are underestimated by a share of
/// up to 3 times their mean contribution to a squared contrast, which is large where branches are long.
std::array<double, 2> allowForSecondOrder(std::array<double, 2> interval, Splits splits, const Vector& estimate) {
  double coefficientSum = 0;
  for (const RateContrast& split : splits) coefficientSum += split.coefficients[autocorrelated];
  const double meanContribution = estimate[autocorrelated] * coefficientSum / static_cast<double>(splits.size());
  return {std::max(interval[0] - 0.3 * estimate[independent] * estimate[independent], 0.0),
          interval[1] * (1 + 3 * meanContribution)};
}

}  // namespace

RateVariation estimateRateVariation(const RateContrasts& contrasts) {
  if (contrasts.splits.empty()) return {0, {0, infinity}};
  const Evaluation maximum = fitComponents(contrasts.splits);
  const double nu = maximum.point[autocorrelated];
  const double lower = findProfileEnd(contrasts.splits, maximum, -1);
  const double upper = findProfileEnd(contrasts.splits, maximum, 1);
  const double scaleError = normalQuantile * std::sqrt(Vector(contrasts.rootCoefficients.data()).dot(maximum.point));
  const auto widen = [&](double end, double direction) {
    if (end == 0 || nu == 0) return end;
    return nu * std::exp(direction * std::hypot(std::log(end / nu), scaleError));
  };
  return {nu, allowForSecondOrder({widen(lower, -1), upper < maxNu ? widen(upper, 1) : infinity}, contrasts.splits,
                                  maximum.point)};
}

std::vector<VarianceComponents> sampleVarianceComponents(const RateContrasts& contrasts, double minSampling,
                                                         int drawCount, Random& random) {
  constexpr int burnInDraws = 30;
  constexpr int sweepsPerDraw = 3;
  const Vector priorScales(1, 0.5, 0.2);
  const Vector offset(0, 0, minSampling);
  const Vector start = fitComponents(contrasts.splits).point.cwiseMax(offset);
  const Vector errors = evaluateLikelihood(contrasts.splits, start).information.diagonal().array().rsqrt();

  // Metropolis updates of one signed standard deviation at a time.
  Vector sds = (start - offset).cwiseSqrt();
  const Vector proposalScales = ((start - offset + 3 * errors).cwiseSqrt() - sds).cwiseMin(priorScales);
  const auto computeLogPosterior = [&](const Vector& point) {
    return evaluateLikelihood<false>(contrasts.splits, point.cwiseAbs2() + offset).logLikelihood -
           point.cwiseQuotient(priorScales).squaredNorm() / 2;
  };
  double logPosterior = computeLogPosterior(sds);
  std::vector<VarianceComponents> draws;
  for (int draw = -burnInDraws; draw < drawCount; ++draw) {
    for (int update = 0; update < sweepsPerDraw * count; ++update) {
      Vector proposal = sds;
      proposal[update % count] += proposalScales[update % count] * random.normal();
      const double proposed = computeLogPosterior(proposal);
      if (!(random.exponential() > logPosterior - proposed)) continue;
      sds = proposal;
      logPosterior = proposed;
    }
    const Vector point = sds.cwiseAbs2() + offset;
    if (draw >= 0) draws.push_back({point[0], point[1], point[2]});
  }
  return draws;
}

}  // namespace cladence
