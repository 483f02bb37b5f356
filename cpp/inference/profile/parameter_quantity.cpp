#include <cmath>
#include <utility>

#include "inference/profile/quantity.hpp"

namespace cladence {
namespace {

class ParameterQuantity final : public Quantity {
 public:
  ParameterQuantity(Search& search, std::size_t index, const Values& best)
      : search_(search), index_(index), range_(getAbsoluteRange(search, index, best)) {}

  double evaluate(const Values& values) const override { return values[index_]; }
  double toCoordinate(double value) const override { return range_.toCoordinate(std::fmin(value, range_.upper)); }
  double getLimit(int direction) const override { return toCoordinate(direction < 0 ? range_.lower : range_.upper); }

  ProfilePoint maximizeAt(double coordinate, const std::vector<Values>& starts) override {
    OptionalValues fixed = search_.getHeldValues();
    fixed[index_] = toValue(range_, coordinate);
    return {*fixed[index_], maximizeWithFixed(search_, fixed, starts)};
  }

  std::optional<double> findRangeEnd(const ProfilePoint& /*point*/, double coordinate, int direction) const override {
    if (direction * (coordinate - getLimit(direction)) < 0) return {};
    const Domain& domain = search_.model().parameters().getGroup(index_).domain;
    if (direction < 0) return range_.isLowerConstraint ? range_.lower : domain.lower;
    return range_.isUpperConstraint ? range_.upper : domain.upper;
  }

 private:
  Search& search_;
  std::size_t index_;
  SearchRange range_;
};

}  // namespace

SearchRange getAbsoluteRange(const Search& search, std::size_t index, const Values& best) {
  const OptionalValues& held = search.getHeldValues();
  SearchRange range = search.createSpace(held).getRange(index);
  if (const auto floor = std::exchange(range.floor, {})) {
    range.lower = held[*floor].value_or(0);
    range.isLowerConstraint = true;
    range.upper += held[*floor].value_or(10 * best[*floor]);
  }
  // The range is that of a product with a factor that changes with another parameter, by any amount.
  if (const auto factor = std::exchange(range.factor, {})) {
    const double mean = factor->computeMoment(best);
    return {.upper = 1e30 * range.upper / mean, .offset = best[index] > 0 ? 1e-9 * best[index] : range.offset / mean};
  }
  return range;
}

Estimate maximizeWithFixed(Search& search, const OptionalValues& fixed, const std::vector<Values>& starts) {
  const OptionalValues& held = search.getHeldValues();
  const SearchSpace space = search.createSpace(held);
  for (std::size_t index = 0; index < fixed.size(); ++index) {
    const auto floor = space.getRange(index).floor;
    if (floor && fixed[index] && !held[index] && fixed[index] < fixed[*floor]) return {starts.front()};
  }
  const auto candidates = search.runMultistart(starts, fixed);
  if (candidates.empty()) return {starts.front()};
  Estimate estimate = search.refineMaximum(candidates.front().values, fixed, search.getRepeatPrecision());
  if (std::isfinite(estimate.logLikelihood)) estimate.logLikelihood = search.evaluateRepeatedly(estimate.values);
  return std::isfinite(estimate.logLikelihood) ? estimate : Estimate{starts.front()};
}

std::unique_ptr<Quantity> createParameterQuantity(Search& search, std::size_t index, const Values& best) {
  return std::make_unique<ParameterQuantity>(search, index, best);
}

}  // namespace cladence
