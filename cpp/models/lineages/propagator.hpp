#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "models/lineages/product_tree.hpp"
#include "models/lineages/survival.hpp"

namespace cladence::lineages {

/// The solution operator of D's linear equation in one regime, shared by all its branches.
///
/// In each step, G(x) maps D at the step's midpoint to D at position x. G and its inverse are Taylor series in x, and
/// the maps from one midpoint to the next are in a `ProductTree`. So a branch costs two series evaluations and a
/// logarithmic number of matrix-vector products, however long it is. The inverse is stored transposed.
template <int fixedCount>
class Propagator {
 public:
  enum Series { fundamental, inverse };

  /// `coefficients` must outlive the solution.
  void solve(const Coefficients& coefficients, const Regime& regime, Accuracy accuracy) {
    coefficients_ = &coefficients;
    types_ = {coefficients.typeCount()};
    order_ = accuracy.order;
    const double bytesPerStep = 8.0 * types_.area() * (4 * order_ + 8);
    accuracy.maxStepCount = std::min(accuracy.maxStepCount, maxBytes / bytesPerStep);
    survival_.solve(coefficients, regime, accuracy);
    const int stepCount = countSteps();
    diagonals_.resize(stepCount, types_.count() * order_);
    series_.resize(2 * stepCount, types_.area() * (order_ + 1));
    scratch_.resize(4, types_.area());
    products_.reset(types_, stepCount - 1);
    for (int step = 0; step < stepCount; ++step) {
      survival_.expandDiagonal(step, diagonals_[step]);
      for (const Series series : {fundamental, inverse}) expandSeries(series, step);
      if (step == 0) continue;
      evaluateBoundary(step);
      for (int offset = 0; offset < types_.area(); offset += types_.count()) {
        addOuterProduct(products_.getLeaf(step - 1), types_.square(), scratch_[0] + offset, scratch_[1] + offset);
      }
    }
    products_.multiplyLevels();
    propagateTips(regime);
  }

  Survival& survival() { return survival_; }
  ProductTree<fixedCount>& products() { return products_; }

  void evaluate(Series series, Location location, double* matrix) const {
    combineRows<true>(series_[2 * location.step + series], {order_ + 1, types_.area()},
                      listPowers(location.position).data(), matrix);
  }

  /// D of a pendant branch at the midpoint of `step`, over exp(`getTipLogFactor`). `tipKind` is the tip's state, or the
  /// number of states where it is unknown.
  const double* getTipVector(int tipKind, int step) const { return tips_[getTipRow(tipKind, step + 1)]; }
  double getTipLogFactor(int tipKind, int step) const { return tipLogFactors_[getTipRow(tipKind, step + 1)]; }
  /// D of a tip at age 0.
  const double* getInitialVector(int tipKind) const { return tips_[getTipRow(tipKind, 0)]; }

  void resetAdjoint() {
    survival_.resetAdjoint();
    products_.resetAdjoint();
    bySeries_.assignZeros(2 * countSteps(), types_.area() * (order_ + 1));
    byTips_.assignZeros(tipLogFactors_.size(), types_.count());
  }

  void addEvaluationAdjoint(Series series, Location location, const double* byMatrix) {
    addOuterProduct(bySeries_[2 * location.step + series], {order_ + 1, types_.area()},
                    listPowers(location.position).data(), byMatrix);
  }

  double* getTipAdjoint(int tipKind, int step) { return byTips_[getTipRow(tipKind, step + 1)]; }

  /// Propagates all added adjoints to the coefficients.
  void integrateAdjoint(Coefficients& gradient) {
    integrateTipAdjoints();
    products_.distributeAdjoints();
    std::array<double, static_cast<std::size_t>(capacity) * maxSeriesOrder> byDiagonal;
    for (int step = countSteps() - 1; step >= 0; --step) {
      if (step > 0) addBoundaryAdjoint(step);
      std::fill_n(byDiagonal.begin(), types_.count() * order_, 0);
      for (const Series series : {fundamental, inverse}) addSeriesAdjoint(series, step, byDiagonal.data(), gradient);
      survival_.addDiagonalAdjoint(step, byDiagonal.data(), gradient);
    }
    survival_.integrateAdjoint(gradient);
  }

 private:
  static constexpr int capacity = fixedCount > 0 ? fixedCount : maxTypeCount;
  static constexpr double maxBytes = 1e9;

  int countSteps() const { return static_cast<int>(survival_.steps().size()); }
  int countTipKinds() const { return coefficients_->stateCount == 1 ? 1 : coefficients_->stateCount + 1; }
  int getTipRow(int tipKind, int index) const { return tipKind * (countSteps() + 1) + index; }

  std::array<double, maxSeriesOrder + 1> listPowers(double position) const {
    std::array<double, maxSeriesOrder + 1> powers;
    double power = 1;
    for (int term = 0; term <= order_; ++term, power *= position) powers[term] = power;
    return powers;
  }

  /// With A the matrix of D's equation, G' = A G, and the transposed inverse has F' = -A^T F.
  double getTermFactor(Series series, int step, int term) const {
    return (series == inverse ? -0.5 : 0.5) * survival_.steps()[step].width / (term + 1);
  }

  void expandSeries(Series series, int step) {
    const int count = types_.count();
    const int area = types_.area();
    double* current = series_[2 * step + series];
    std::fill_n(current, area, 0);
    for (int entry = 0; entry < area; entry += count + 1) current[entry] = 1;
    for (int term = 0; term < order_; ++term, current += area) {
      double* next = current + area;
      const double* diagonal = diagonals_[step];
      for (int offset = 0; offset < area; offset += count, diagonal += order_) {
        combineRows<true>(current + offset, {term + 1, count, -area}, diagonal, next + offset);
      }
      addTypeChanges(*coefficients_, series == inverse, current, count, next);
      const double factor = getTermFactor(series, step, term);
      for (int entry = 0; entry < area; ++entry) next[entry] *= factor;
    }
  }

  void addSeriesAdjoint(Series series, int step, double* byDiagonal, Coefficients& gradient) {
    const int count = types_.count();
    const int area = types_.area();
    for (int term = order_ - 1, termOffset = term * area; term >= 0; --term, termOffset -= area) {
      const double* current = series_[2 * step + series] + termOffset;
      double* byCurrent = bySeries_[2 * step + series] + termOffset;
      double* byNext = byCurrent + area;
      const double factor = getTermFactor(series, step, term);
      for (int entry = 0; entry < area; ++entry) byNext[entry] *= factor;
      const Shape earlierTerms{term + 1, count, -area};
      for (int offset = 0, typeOffset = 0; offset < area; offset += count, typeOffset += order_) {
        projectOnRows(current + offset, earlierTerms, byNext + offset, byDiagonal + typeOffset);
        addOuterProduct(byCurrent + offset, earlierTerms, diagonals_[step] + typeOffset, byNext + offset);
      }
      addTypeChangesAdjoint(*coefficients_, series == inverse, current, count, byNext, byCurrent, gradient);
    }
  }

  /// Writes G at the end of the step before `step`, and the inverse at the start of `step`, to scratch rows 0 and 1.
  void evaluateBoundary(int step) {
    evaluate(fundamental, {step - 1, 1}, scratch_[0]);
    evaluate(inverse, {step, -1}, scratch_[1]);
  }

  void addBoundaryAdjoint(int step) {
    evaluateBoundary(step);
    const double* byLeaf = products_.getLeafAdjoint(step - 1);
    for (int offset = 0; offset < types_.area(); offset += types_.count()) {
      projectOnRows<true>(byLeaf, types_.square(), scratch_[1] + offset, scratch_[2] + offset);
      combineRows<true>(byLeaf, types_.square(), scratch_[0] + offset, scratch_[3] + offset);
    }
    addEvaluationAdjoint(fundamental, {step - 1, 1}, scratch_[2]);
    addEvaluationAdjoint(inverse, {step, -1}, scratch_[3]);
  }

  /// All tips of one kind have the same D, so it is propagated once.
  void propagateTips(const Regime& regime) {
    const int rowCount = getTipRow(countTipKinds(), 0);
    tips_.resize(rowCount, types_.count());
    tipLogFactors_.assign(rowCount, 0);
    tipFactors_.assign(rowCount, 1);
    evaluate(inverse, {0, -1}, scratch_[0]);
    for (int kind = 0; kind < countTipKinds(); ++kind) {
      const int firstRow = getTipRow(kind, 0);
      for (int type = 0; type < types_.count(); ++type) {
        const int state = type / coefficients_->classCount;
        tips_[firstRow][type] = kind == state || kind == coefficients_->stateCount ? regime.fractions[state] : 0;
      }
      combineRows<true>(scratch_[0], types_.square(), tips_[firstRow], tips_[firstRow + 1]);
      for (int step = 1, row = firstRow + 2; step < countSteps(); ++step, ++row) {
        double* values = tips_[row];
        products_.multiplyRange(step - 1, step, tips_[row - 1], values);
        tipLogFactors_[row] = tipLogFactors_[row - 1];
        const double largest = *std::max_element(values, values + types_.count());
        if (largest > 1e-10 && largest < 1e10) continue;
        tipFactors_[row] = 1 / largest;
        tipLogFactors_[row] += std::log(largest);
        for (int type = 0; type < types_.count(); ++type) values[type] /= largest;
      }
    }
  }

  void integrateTipAdjoints() {
    std::fill_n(scratch_[0], types_.area(), 0);
    for (int kind = 0; kind < countTipKinds(); ++kind) {
      const int firstRow = getTipRow(kind, 0);
      for (int step = countSteps() - 1, row = firstRow + step + 1; step > 0; --step, --row) {
        double* adjoint = byTips_[row];
        for (int type = 0; type < types_.count(); ++type) adjoint[type] *= tipFactors_[row];
        products_.addRangeAdjoint(step - 1, step, tips_[row - 1], adjoint);
        for (int type = 0; type < types_.count(); ++type) byTips_[row - 1][type] += adjoint[type];
      }
      addOuterProduct(scratch_[0], types_.square(), tips_[firstRow], byTips_[firstRow + 1]);
    }
    addEvaluationAdjoint(inverse, {0, -1}, scratch_[0]);
  }

  const Coefficients* coefficients_ = nullptr;
  Dimension<fixedCount> types_;
  int order_ = 0;
  Survival survival_;
  ProductTree<fixedCount> products_;
  RowBuffer diagonals_;
  /// Row `2 * step + series` holds `order_ + 1` matrices.
  RowBuffer series_;
  RowBuffer bySeries_;
  RowBuffer scratch_;
  /// For each kind of tip, D at age 0 and then at each midpoint.
  RowBuffer tips_;
  RowBuffer byTips_;
  std::vector<double> tipFactors_;
  std::vector<double> tipLogFactors_;
};

}  // namespace cladence::lineages
