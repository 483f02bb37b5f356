#include "models/lineages/pruner.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "models/lineages/propagator.hpp"
#include "numeric/constants.hpp"

namespace cladence::lineages {
namespace {

template <int fixedCount>
class SizedPruner final : public Pruner {
 public:
  double evaluate(const Forest& forest, const Coefficients& coefficients, bool isConditioned, const Accuracy& accuracy,
                  Coefficients* gradient) override {
    forest_ = &forest;
    coefficients_ = &coefficients;
    types_ = {coefficients.typeCount()};
    const std::size_t regimeCount = forest.regimes.size();
    if (propagators_.size() < regimeCount) propagators_.resize(regimeCount);
    for (std::size_t regime = 0; regime < regimeCount; ++regime) {
      propagators_[regime].solve(coefficients, forest.regimes[regime], accuracy);
      if (gradient) propagators_[regime].resetAdjoint();
    }
    vectors_.resize(forest.splits.size(), slotCount * types_.count());
    states_.resize(forest.splits.size());
    matrices_.resize(2, types_.area());

    double total = runForwardPass();
    if (!std::isfinite(total)) return -infinity;
    for (const int origin : forest.origins) total -= computeLogNormalizer(origin, isConditioned, gradient);
    if (!gradient || !std::isfinite(total)) return total;
    runAdjointPass(*gradient);
    for (std::size_t regime = 0; regime < regimeCount; ++regime) propagators_[regime].integrateAdjoint(*gradient);
    return total;
  }

  std::span<const double> getBottomVector(const Link& link) const override {
    return {link.split < 0 ? propagators_[link.regime].getInitialVector(link.tipKind) : getVector(link.split, atSplit),
            static_cast<std::size_t>(types_.count())};
  }

  std::span<const double> getTopAdjoint(int split, int child) const override {
    return {getVector(split, topOfChild + child), static_cast<std::size_t>(types_.count())};
  }

  void propagate(int regime, double younger, double older, std::span<double> values) override {
    auto& propagator = propagators_[regime];
    const Location bottom = propagator.survival().locate(younger);
    const Location top = propagator.survival().locate(older);
    Vector atBottom;
    Vector atTop;
    propagator.evaluate(inverse, bottom, matrices_[0]);
    propagator.evaluate(fundamental, top, matrices_[1]);
    for (std::size_t offset = 0; offset < values.size(); offset += types_.count()) {
      combineRows<true>(matrices_[0], types_.square(), &values[offset], atBottom.data());
      propagator.products().multiplyRange(bottom.step, top.step, atBottom.data(), atTop.data());
      projectOnRows<true>(matrices_[1], types_.square(), atTop.data(), &values[offset]);
    }
  }

  void propagateAdjoint(int regime, double younger, double older, std::span<double> values) override {
    auto& propagator = propagators_[regime];
    const Location bottom = propagator.survival().locate(younger);
    const Location top = propagator.survival().locate(older);
    Vector adjoint;
    propagator.evaluate(fundamental, top, matrices_[0]);
    combineRows<true>(matrices_[0], types_.square(), values.data(), adjoint.data());
    propagator.products().multiplyRangeTransposed(bottom.step, top.step, adjoint.data());
    propagator.evaluate(inverse, bottom, matrices_[0]);
    projectOnRows<true>(matrices_[0], types_.square(), adjoint.data(), values.data());
  }

  int countSteps(int regime, double younger, double older) override {
    const Survival& survival = propagators_[regime].survival();
    return survival.locate(older).step - survival.locate(younger).step + 1;
  }

 private:
  using Vector = std::array<double, (fixedCount > 0 ? fixedCount : maxTypeCount)>;
  static constexpr auto fundamental = Propagator<fixedCount>::fundamental;
  static constexpr auto inverse = Propagator<fixedCount>::inverse;

  // The vectors stored for each split.
  /// D, scaled to a sum of 1.
  static constexpr int atSplit = 0;
  /// The same, moved to the midpoint of its step.
  static constexpr int atMidpoint = 1;
  /// The adjoint of `atMidpoint`, or of `atSplit` where the split has no branch.
  static constexpr int byOutput = 2;
  /// For each child, its D at the midpoint of the split's step.
  static constexpr int midpointOfChild = 3;
  /// For each child, its D at the split. The adjoint pass replaces it with its adjoint.
  static constexpr int topOfChild = 5;
  static constexpr int slotCount = 7;

  struct SplitState {
    Location location;
    /// Scales D to a sum of 1.
    double factor = 1;
  };

  double* getVector(int split, int slot) { return vectors_[split] + (slot * types_.count()); }
  const double* getVector(int split, int slot) const { return vectors_[split] + (slot * types_.count()); }

  Location locateTop(int index, const Link& link) {
    const Split& split = forest_->splits[index];
    return link.regime == split.regime ? states_[index].location
                                       : propagators_[link.regime].survival().locate(split.age);
  }

  /// Computes D at the top of each child's branch, and returns the log of the factors that they lack.
  double propagateChildren(int index) {
    const Split& split = forest_->splits[index];
    double logFactor = 0;
    for (int child = 0, evaluatedRegime = -1; child < split.childCount; ++child) {
      const Link& link = split.children[child];
      double* atTop = getVector(index, topOfChild + child);
      if (!link.hasLength) {
        std::ranges::copy(getBottomVector(link), atTop);
        continue;
      }
      auto& propagator = propagators_[link.regime];
      const Location top = locateTop(index, link);
      double* midpoint = getVector(index, midpointOfChild + child);
      if (link.split < 0) {
        std::copy_n(propagator.getTipVector(link.tipKind, top.step), types_.count(), midpoint);
        logFactor += top.logFactor + propagator.getTipLogFactor(link.tipKind, top.step);
      } else {
        const Location& bottom = states_[link.split].location;
        logFactor +=
            top.logFactor - bottom.logFactor +
            propagator.products().multiplyRange(bottom.step, top.step, getVector(link.split, atMidpoint), midpoint);
      }
      if (evaluatedRegime != link.regime) propagator.evaluate(fundamental, top, matrices_[0]);
      evaluatedRegime = link.regime;
      projectOnRows<true>(matrices_[0], types_.square(), midpoint, atTop);
    }
    return logFactor;
  }

  /// Returns the sum over trees of the log of the sum of D at the origin.
  double runForwardPass() {
    const double* speciation = coefficients_->speciation.data();
    currentSteps_.assign(forest_->regimes.size(), 0);
    double total = 0;
    // The sums are multiplied for as long as the product stays in range, which saves most logarithms.
    double pendingProduct = 1;
    for (int index = 0; const Split& split : forest_->splits) {
      auto& propagator = propagators_[split.regime];
      SplitState& state = states_[index];
      state.location = propagator.survival().locateFrom(currentSteps_[split.regime], split.age);
      currentSteps_[split.regime] = state.location.step;
      total += propagateChildren(index);

      const double* first = getVector(index, topOfChild);
      const double* second = getVector(index, topOfChild + 1);
      Vector product;
      double sum = 0;
      for (int type = 0; type < types_.count(); ++type) {
        const double value = split.childCount == 2 ? speciation[type] * first[type] * second[type] : first[type];
        sum += product[type] = std::max(value, 0.0);
      }
      if (!(sum > 1e-300)) return -infinity;
      state.factor = 1 / sum;
      double* scaled = getVector(index, atSplit);
      for (int type = 0; type < types_.count(); ++type) scaled[type] = product[type] * state.factor;
      if (const double next = pendingProduct * sum; next > 1e-200 && next < 1e200) {
        pendingProduct = next;
      } else {
        total += std::log(pendingProduct);
        pendingProduct = sum;
      }
      if (split.hasBranch) {
        propagator.evaluate(inverse, state.location, matrices_[0]);
        combineRows<true>(matrices_[0], types_.square(), scaled, getVector(index, atMidpoint));
      }
      ++index;
    }
    return total + std::log(pendingProduct);
  }

  /// Returns the log of the sum over types of lambda S^2 at a crown, or of S at a stem; S is 1 without conditioning.
  /// Starts the adjoint pass at that origin.
  double computeLogNormalizer(int index, bool isConditioned, Coefficients* gradient) {
    const Split& split = forest_->splits[index];
    const Location location = states_[index].location;
    Survival& solution = propagators_[split.regime].survival();
    const bool isCrown = split.childCount == 2;
    Vector survival;
    survival.fill(1);
    if (isConditioned) solution.evaluate(location, survival.data());
    double sum = 0;
    for (int type = 0; type < types_.count(); ++type) {
      sum += survival[type] * (isCrown ? coefficients_->speciation[type] * survival[type] : 1);
    }
    if (gradient) {
      std::fill_n(getVector(index, byOutput), types_.count(), 1);
      Vector bySurvival;
      for (int type = 0; type < types_.count(); ++type) {
        bySurvival[type] = -(isCrown ? 2 * coefficients_->speciation[type] * survival[type] : 1) / sum;
        if (isCrown) gradient->speciation[type] -= survival[type] * survival[type] / sum;
      }
      if (isConditioned) solution.addEvaluationAdjoint(location, bySurvival.data());
    }
    return std::log(sum) + (isConditioned ? split.childCount * solution.steps()[location.step].logUnit : 0);
  }

  /// Moves the adjoints from the top of each child's branch to the child, and to the propagator.
  void propagateChildAdjoints(int index) {
    const Split& split = forest_->splits[index];
    const auto& children = split.children;
    const bool sharesMatrix = split.childCount == 2 && children[0].hasLength && children[1].hasLength &&
                              children[0].regime == children[1].regime;
    for (int child = 0; child < split.childCount; ++child) {
      const Link& link = children[child];
      const double* byTop = getVector(index, topOfChild + child);
      if (!link.hasLength) {
        if (link.split >= 0) std::copy_n(byTop, types_.count(), getVector(link.split, byOutput));
        continue;
      }
      auto& propagator = propagators_[link.regime];
      const Location top = locateTop(index, link);
      const double* midpoint = getVector(index, midpointOfChild + child);
      if (child == 0 || !sharesMatrix) {
        propagator.evaluate(fundamental, top, matrices_[0]);
        addOuterProduct<true>(matrices_[1], types_.square(), byTop, midpoint);
      } else {
        addOuterProduct(matrices_[1], types_.square(), byTop, midpoint);
      }
      if (child == 1 || !sharesMatrix) propagator.addEvaluationAdjoint(fundamental, top, matrices_[1]);
      if (link.split < 0) {
        combineRows(matrices_[0], types_.square(), byTop, propagator.getTipAdjoint(link.tipKind, top.step));
        continue;
      }
      double* adjoint = getVector(link.split, byOutput);
      combineRows<true>(matrices_[0], types_.square(), byTop, adjoint);
      propagator.products().addRangeAdjoint(states_[link.split].location.step, top.step,
                                            getVector(link.split, atMidpoint), adjoint);
    }
  }

  void runAdjointPass(Coefficients& gradient) {
    const double* speciation = coefficients_->speciation.data();
    for (int index = static_cast<int>(forest_->splits.size()) - 1; index >= 0; --index) {
      const Split& split = forest_->splits[index];
      const SplitState& state = states_[index];
      const double* outputAdjoint = getVector(index, byOutput);
      Vector bySplit;
      if (split.hasBranch) {
        auto& propagator = propagators_[split.regime];
        propagator.evaluate(inverse, state.location, matrices_[0]);
        projectOnRows<true>(matrices_[0], types_.square(), outputAdjoint, bySplit.data());
        addOuterProduct<true>(matrices_[1], types_.square(), getVector(index, atSplit), outputAdjoint);
        propagator.addEvaluationAdjoint(inverse, state.location, matrices_[1]);
      } else {
        std::copy_n(outputAdjoint, types_.count(), bySplit.begin());
      }
      double* first = getVector(index, topOfChild);
      double* second = getVector(index, topOfChild + 1);
      for (int type = 0; type < types_.count(); ++type) {
        const double byProduct = bySplit[type] * state.factor;
        if (split.childCount == 1) {
          first[type] = byProduct;
          continue;
        }
        const double byFirst = byProduct * second[type];
        gradient.speciation[type] += byFirst * first[type];
        second[type] = byProduct * speciation[type] * first[type];
        first[type] = byFirst * speciation[type];
      }
      propagateChildAdjoints(index);
    }
  }

  const Forest* forest_ = nullptr;
  const Coefficients* coefficients_ = nullptr;
  Dimension<fixedCount> types_;
  std::vector<Propagator<fixedCount>> propagators_;
  /// For each regime, the step of the last split visited.
  std::vector<int> currentSteps_;
  std::vector<SplitState> states_;
  RowBuffer vectors_;
  /// Scratch: a matrix and its adjoint.
  RowBuffer matrices_;
};

}  // namespace

std::unique_ptr<Pruner> createPruner(int typeCount) {
  if (typeCount == 2) return std::make_unique<SizedPruner<2>>();
  if (typeCount == 8) return std::make_unique<SizedPruner<8>>();
  return std::make_unique<SizedPruner<0>>();
}

}  // namespace cladence::lineages
