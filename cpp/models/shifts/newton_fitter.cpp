// Within an epoch, the hazard of node ages depends on two numbers: its value h at the epoch's younger end, and the net
// rate r. With H(t) = h (exp(r t) - 1) / r at a distance t from that end, the epoch adds to the log-likelihood
//
//   the sum over its splits of log h + r t - 2 log(1 + H(t)), less log(1 + H(t)) for each lineage that enters it at t,
//
// which is concave in (log h, r). Epochs are linked only by h = lambda p, where p is the probability that a lineage at
// that age has a sampled descendant. So a Gauss-Newton step in all rates costs one pass over the terms.

#include "models/shifts/newton_fitter.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "models/shifts/age_summary.hpp"
#include "numeric/cholesky.hpp"

namespace cladence {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int maxIterations = 40;
constexpr double tolerance = 2e-4;

/// log(1 + H(t)), with its derivatives by log h and r.
struct CumulativeHazard {
  double value = 0;
  double byLog = 0;
  double byNet = 0;
  double byLogLog = 0;
  double byLogNet = 0;
  double byNetNet = 0;

  void add(double hazard, double net, double distance, double weight) {
    const double size = std::abs(net * distance);
    const double decay = std::exp(-size);
    // The mean of exp(-size u) over u in (0, 1), and the mean and variance of u under a density of exp(size u).
    double meanDecay = 1 - size / 2 + size * size / 6;
    double mean = 0.5 + size / 12;
    double variance = 1.0 / 12;
    if (size > 1e-3) {
      const double inverse = 1 / (size * (1 - decay));
      meanDecay = (1 - decay) * (1 - decay) * inverse;
      mean = (size - 1 + decay) * inverse;
      variance = ((1 - decay) * (1 - decay) - decay * size * size) * inverse * inverse;
    }
    const double odds = hazard * distance * meanDecay;
    const double total = odds + (net > 0 ? decay : 1);
    const double share = odds / total;
    const double slope = distance * (net > 0 ? mean : 1 - mean);
    const double spread = weight * share * (1 - share);
    value += weight * (std::log(total) + (net > 0 ? size : 0));
    byLog += weight * share;
    byNet += weight * share * slope;
    byLogLog += spread;
    byLogNet += spread * slope;
    byNetNet += spread * slope * slope + weight * share * variance * distance * distance;
  }
};

struct Epoch {
  double duration = 0;
  double splitCount = 0;
  double distanceSum = 0;
  /// The distances and weights of the terms in log(1 + H).
  std::vector<Weighted> terms;
};

/// The log-likelihood at a point, with its gradient and the Gauss-Newton approximation of minus its Hessian.
struct Expansion {
  VectorXd point;
  double value = 0;
  VectorXd gradient;
  MatrixXd information;
};

std::vector<double> listSplitAges(std::span<const DatedTree> trees) {
  std::vector<double> ages;
  for (const DatedTree& tree : trees) ages.append_range(tree.ages);
  return ages;
}

std::vector<double> listFounderAges(std::span<const DatedTree> trees) {
  std::vector<double> ages;
  for (const DatedTree& tree : trees) ages.insert(ages.end(), tree.founders, tree.origin);
  return ages;
}

/// A point holds two coordinates for each epoch, both from 0 up: lambda - `floorShare_` mu, and mu.
class NewtonFitter final : public EpochFitter {
 public:
  NewtonFitter(std::span<const DatedTree> trees, double fraction, bool allowDecline, double maxRate)
      : splits_(listSplitAges(trees)),
        founders_(listFounderAges(trees)),
        origin_(std::ranges::max_element(trees, {}, &DatedTree::origin)->origin),
        fraction_(fraction),
        floorShare_(allowDecline ? 0 : 1),
        maxRate_(maxRate) {}

  ShiftFit fitRates(ShiftFit fit) override {
    setEpochs(fit.ages);
    const int count = static_cast<int>(epochs_.size());
    current_.point.resize(2 * count);
    for (int epoch = 0; epoch < count; ++epoch) {
      const double mu = fit.rates[count + epoch];
      current_.point[2 * epoch] = std::max(fit.rates[epoch] - floorShare_ * mu, 0.0);
      current_.point[2 * epoch + 1] = mu;
    }
    expand(current_);
    for (int iteration = 0; iteration < maxIterations && takeStep();) ++iteration;
    for (int epoch = 0; epoch < count; ++epoch) {
      fit.rates[count + epoch] = current_.point[2 * epoch + 1];
      fit.rates[epoch] = current_.point[2 * epoch] + floorShare_ * fit.rates[count + epoch];
    }
    fit.logLikelihood = std::isfinite(current_.value) ? current_.value : -infinity;
    return fit;
  }

 private:
  void setEpochs(const Values& ages) {
    epochs_.resize(ages.size() + 1);
    double lineages = 0;
    for (std::size_t index = epochs_.size(); index-- > 0;) {
      const double younger = index > 0 ? ages[index - 1] : 0;
      const double older = index < ages.size() ? ages[index] : origin_;
      Epoch& epoch = epochs_[index];
      epoch.duration = older - younger;
      epoch.splitCount = epoch.distanceSum = 0;
      epoch.terms.clear();
      splits_.appendTerms(younger, older, epoch.terms);
      for (auto& [distance, weight] : epoch.terms) {
        epoch.splitCount += weight;
        epoch.distanceSum += weight * distance;
        weight *= 2;
      }
      epoch.terms.push_back({epoch.duration, lineages});
      founders_.appendTerms(younger, older, epoch.terms);
      lineages = -epoch.splitCount;
      for (const Weighted& term : epoch.terms) lineages += term.weight;
    }
  }

  void expand(Expansion& expansion) {
    const auto size = expansion.point.size();
    expansion.value = 0;
    expansion.gradient.setZero(size);
    expansion.information.setZero(size, size);
    double logSampled = std::log(fraction_);
    sampledSlopes_.setZero(size);
    for (int first = 0; const Epoch& epoch : epochs_) {
      const double mu = expansion.point[first + 1];
      const double lambda = expansion.point[first] + floorShare_ * mu;
      const double net = lambda - mu;
      const double hazard = lambda * std::exp(logSampled);
      CumulativeHazard sum;
      for (const auto& [distance, weight] : epoch.terms) sum.add(hazard, net, distance, weight);
      expansion.value += epoch.splitCount * std::log(hazard) + net * epoch.distanceSum - sum.value;

      // The derivatives of log h and of r by each coordinate.
      hazardSlopes_ = sampledSlopes_;
      hazardSlopes_[first] = 1 / lambda;
      hazardSlopes_[first + 1] = floorShare_ / lambda;
      netSlopes_.setZero(size);
      netSlopes_[first] = 1;
      netSlopes_[first + 1] = floorShare_ - 1;
      expansion.gradient +=
          (epoch.splitCount - sum.byLog) * hazardSlopes_ + (epoch.distanceSum - sum.byNet) * netSlopes_;
      for (int column = 0; column < first + 2; ++column) {
        expansion.information.col(column) +=
            (sum.byLogLog * hazardSlopes_[column] + sum.byLogNet * netSlopes_[column]) * hazardSlopes_ +
            (sum.byLogNet * hazardSlopes_[column] + sum.byNetNet * netSlopes_[column]) * netSlopes_;
      }

      CumulativeHazard whole;
      whole.add(hazard, net, epoch.duration, 1);
      logSampled += net * epoch.duration - whole.value;
      sampledSlopes_ += (epoch.duration - whole.byNet) * netSlopes_ - whole.byLog * hazardSlopes_;
      first += 2;
    }
  }

  /// Sets `step_` to the Newton step, holding the coordinates that it would take past a bound that they are on.
  void solveStep() {
    const VectorXd& point = current_.point;
    system_ = current_.information;
    system_.diagonal() *= 1 + 1e-10;
    rightSide_ = current_.gradient;
    const auto hold = [&](int axis) {
      system_.row(axis).setZero();
      system_.col(axis).setZero();
      system_(axis, axis) = 1;
      rightSide_[axis] = 0;
    };
    for (int axis = 0; axis < point.size(); ++axis) {
      if (point[axis] == (current_.gradient[axis] > 0 ? maxRate_ : 0)) hold(axis);
    }
    for (;;) {
      step_ = Cholesky(system_).solve(rightSide_);
      int blocked = -1;
      double blockedShare = 1 - 1e-12;
      for (int axis = 0; axis < point.size(); ++axis) {
        const double share = ((step_[axis] > 0 ? maxRate_ : 0) - point[axis]) / step_[axis];
        if (step_[axis] == 0 || !(share < blockedShare)) continue;
        blocked = axis;
        blockedShare = share;
      }
      if (blocked < 0) return;
      // A coordinate that is not yet on its bound ends the step there.
      if (blockedShare > 1e-9) {
        step_ *= blockedShare;
        step_[blocked] = (step_[blocked] > 0 ? maxRate_ : 0) - point[blocked];
        isStepBlocked_ = true;
        return;
      }
      hold(blocked);
    }
  }

  /// Returns false at the maximum.
  bool takeStep() {
    isStepBlocked_ = false;
    solveStep();
    const double slope = step_.dot(current_.gradient);
    if (!(slope > (isStepBlocked_ ? 0 : tolerance))) return false;
    double share = 1;
    for (int attempt = 0; attempt < 7; ++attempt, share /= 3) {
      trial_.point = (current_.point + share * step_).cwiseMax(0).cwiseMin(maxRate_);
      expand(trial_);
      if (!(trial_.value > current_.value + 0.1 * share * slope - 1e-9)) continue;
      std::swap(current_, trial_);
      return true;
    }
    return false;
  }

  AgeSummary splits_;
  AgeSummary founders_;
  double origin_;
  double fraction_;
  double floorShare_;
  double maxRate_;
  std::vector<Epoch> epochs_;
  Expansion current_;
  Expansion trial_;
  bool isStepBlocked_ = false;
  // Workspace, kept between fits to avoid allocation.
  VectorXd sampledSlopes_;
  VectorXd hazardSlopes_;
  VectorXd netSlopes_;
  VectorXd rightSide_;
  VectorXd step_;
  MatrixXd system_;
};

}  // namespace

std::unique_ptr<EpochFitter> createNewtonFitter(std::span<const DatedTree> trees, double fraction, bool allowDecline,
                                                double maxRate) {
  return std::make_unique<NewtonFitter>(trees, fraction, allowDecline, maxRate);
}

}  // namespace cladence
