// 1/g = exp(integral of b u), with initiation b, completion c, extinction m and incipient extinction mi, where
//   u' = c w + (b - c - mi) u - b u^2     u(0) = 0
//   v' = c w + (b - c - mi) v - b v^2     v(0) = 1
//   w' = b v (1 - w) - m w                w(0) = 1
#include "models/dated/protracted_distribution.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "models/dated/protracted_special_cases.hpp"
#include "numeric/radau.hpp"

namespace cladence {
namespace {

using namespace radau;

template <class Number>
struct Triple {
  Number u{}, v{}, w{};
};

Triple<double> evaluateDerivative(const ProtractedConstants& r, const Triple<double>& y, double unit) {
  const auto incipient = [&](double x) { return r.c * (y.w - x) + (r.b * (1 - unit * x) - r.mi) * x; };
  return {incipient(y.u), incipient(y.v), r.b * y.v * (1 - unit * y.w) - r.m * y.w};
}

/// Solves (shift - Jacobian) x = right.
class ShiftedJacobian {
 public:
  ShiftedJacobian() = default;
  ShiftedJacobian(Complex shift, const ProtractedConstants& r, const Triple<double>& y, double unit)
      : c_(r.c),
        wByV_(r.b * (1 - unit * y.w)),
        vv_(shift + r.c + r.mi - r.b * (1 - 2 * unit * y.v)),
        ww_(shift + r.m + r.b * unit * y.v),
        inverseUu_(reciprocal(shift + r.c + r.mi - r.b * (1 - 2 * unit * y.u))),
        inverseDeterminant_(reciprocal(times(vv_, ww_) - c_ * wByV_)) {}

  Triple<Complex> solve(const Triple<Complex>& right) const {
    const Complex w = times(times(vv_, right.w) + wByV_ * right.v, inverseDeterminant_);
    return {times(right.u + c_ * w, inverseUu_), times(times(ww_, right.v) + c_ * right.w, inverseDeterminant_), w};
  }

 private:
  double c_ = 0;
  double wByV_ = 0;
  Complex vv_, ww_, inverseUu_, inverseDeterminant_;
};

class ProtractedSystem final : public System {
 public:
  explicit ProtractedSystem(const ProtractedRates& rates) : rates_(rates) {}

  /// Newton's method, with the Jacobian evaluated at the middle stage in the first two iterations.
  bool advance(const Step& step, State& state, Stages& first) override {
    const auto rates = computeStageRates(step);
    const Triple<double> start{state[0], state[1], state[2]};
    std::array<Triple<double>, stages> at;
    at.fill(start);
    std::array<Triple<Complex>, modeCount> increments{};
    std::array<ShiftedJacobian, modeCount> jacobians;
    double lastChange = 0;
    for (int iteration = 0; iteration < 40; ++iteration) {
      std::array<Triple<double>, stages> slopes;
      for (int stage = 0; stage < stages; ++stage)
        slopes[stage] = evaluateDerivative(rates[stage], at[stage], step.unit);
      const Triple<double> middle = at[2];
      const Triple<double> before = at.back();
      for (int index = 0; index < modeCount; ++index) {
        const Mode& mode = modes[index];
        const Complex shift = mode.eigenvalue * (1 / step.width);
        if (iteration < 2) jacobians[index] = {shift, rates[2], middle, step.unit};
        auto& [u, v, w] = increments[index];
        Triple<Complex> right{-times(shift, u), -times(shift, v), -times(shift, w)};
        for (int stage = 0; stage < stages; ++stage) {
          right.u += mode.in[stage] * slopes[stage].u;
          right.v += mode.in[stage] * slopes[stage].v;
          right.w += mode.in[stage] * slopes[stage].w;
        }
        const auto change = jacobians[index].solve(right);
        u += change.u;
        v += change.v;
        w += change.w;
        for (int stage = 0; stage < stages; ++stage) {
          at[stage].u += realOfProduct(mode.out[stage], change.u);
          at[stage].v += realOfProduct(mode.out[stage], change.v);
          at[stage].w += realOfProduct(mode.out[stage], change.w);
        }
      }
      const Triple<double>& end = at.back();
      const double change =
          std::abs(end.u - before.u) / (std::abs(end.u) + 1e-300) +
          (std::abs(end.v - before.v) + std::abs(end.w - before.w)) / (std::abs(end.v) + std::abs(end.w));
      // The remaining error is about the change times the rate of convergence.
      if (change < 1e-13 || (iteration > 2 && change * change < 1e-13 * lastChange)) {
        for (int stage = 0; stage < stages; ++stage) first[stage] = at[stage].u;
        state = {end.u, end.v, end.w};
        return true;
      }
      if (iteration > 2 && !(change < 1)) break;
      lastChange = change;
    }
    first.fill(0);
    return false;
  }

 private:
  std::array<ProtractedConstants, stages> computeStageRates(const Step& step) const {
    const double middle = step.start + step.width / 2;
    const auto b = rates_.initiation.getSegment(middle);
    const auto c = rates_.completion.getSegment(middle);
    const auto m = rates_.extinction.getSegment(middle);
    const auto mi = rates_.incipientExtinction.getSegment(middle);
    std::array<ProtractedConstants, stages> rates;
    for (int stage = 0; stage < stages; ++stage) {
      const double age = step.start + nodes[stage] * step.width;
      rates[stage] = {b(age), c(age), m(age), mi(age)};
    }
    return rates;
  }

  const ProtractedRates& rates_;
};

class ProtractedDistribution final : public NodeAgeDistribution {
 public:
  ProtractedDistribution(ProtractedRates rates, double origin, const SolverOptions& solverOptions)
      : rates_(std::move(rates)) {
    const auto curves = {&std::as_const(rates_).initiation, &std::as_const(rates_).completion,
                         &std::as_const(rates_).extinction, &std::as_const(rates_).incipientExtinction};
    double totalRate = 1 / origin;
    for (const Curve* curve : curves) totalRate += std::ranges::max(curve->values);
    const double stride = 0.4 * solverOptions.coarseness;
    ProtractedSystem system(rates_);
    integrate(system, {0, 1, 1}, {stride / totalRate, stride, collectBreakpoints(curves, origin), solverOptions}, u_);
    integrals_.reserve(u_.pieces.size());
    for (double sum = 0; const Piece& piece : u_.pieces) {
      const auto [start, width, unit] = piece.step;
      const auto b = rates_.initiation.getSegment(start + width / 2);
      Integral integral{.initiation = b, .coefficients = {sum}};
      for (int power = 0; power <= stages; ++power) {
        const double term = piece.coefficients[power] * unit * width;
        integral.coefficients[power + 1] += term * b(start) / (power + 1);
        integral.coefficients[power + 2] += term * b.slope * width / (power + 2);
      }
      sum = evaluatePolynomial(integral.coefficients, 1);
      integrals_.push_back(integral);
    }
  }

  AgeOdds at(double age) const override {
    const std::size_t index = u_.findPiece(age);
    const Piece& piece = u_.pieces[index];
    const double share = piece.toStepFraction(age);
    const double scale = std::max(evaluatePolynomial(integrals_[index].coefficients, share), 0.0);
    const double logU = piece.logUnit + std::log(std::max(evaluatePolynomial(piece.coefficients, share), 0.0));
    const double unit = std::exp(-scale);
    return {scale, unit, scale < 0.1 ? -std::expm1(-scale) : 1 - unit, scale + logU,
            std::max(integrals_[index].initiation(age), 0.0)};
  }

  double getExtinctionRate(double age) const override { return rates_.extinction(age); }

  double computeMeanGrowth(double age, double origin) const override {
    return computeGoodSpeciesGrowth(
        {rates_.initiation(0), rates_.completion(0), rates_.extinction(0), rates_.incipientExtinction(0)},
        origin - age);
  }

 private:
  /// The integral of b u from age 0, as a polynomial in the fraction of one step.
  struct Integral {
    Curve::Line initiation;
    std::array<double, stages + 3> coefficients;
  };

  ProtractedRates rates_;
  Trajectory u_;
  std::vector<Integral> integrals_;
};

}  // namespace

std::unique_ptr<NodeAgeDistribution> createProtractedDistribution(ProtractedRates rates, double origin,
                                                                  const SolverOptions& solverOptions) {
  const auto& [b, c, m, mi, isSeparate] = rates;
  if (b.ages.size() + c.ages.size() + m.ages.size() + mi.ages.size() == 4) {
    if (auto distribution = createProtractedSpecialCase({b(0), c(0), m(0), mi(0)}, isSeparate, origin, solverOptions))
      return distribution;
  }
  return std::make_unique<ProtractedDistribution>(std::move(rates), origin, solverOptions);
}

}  // namespace cladence
