#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "inference/search.hpp"

namespace cladence {

/// The maximum of the likelihood with one quantity held.
struct ProfilePoint {
  /// The quantity's value there.
  double value = 0;
  /// Its log-likelihood is minus infinity outside the model.
  Estimate estimate;
};

/// A parameter or a derived quantity, on a coordinate in which a step of 1 is large.
class Quantity {
 public:
  virtual ~Quantity() = default;

  virtual double evaluate(const Values& values) const = 0;
  virtual double toCoordinate(double value) const = 0;

  /// The last coordinate to try on the side `direction`, which is -1 or 1.
  virtual double getLimit(int direction) const = 0;

  /// Maximizes from each of `starts` with the quantity held at `coordinate`, and returns the best result.
  virtual ProfilePoint maximizeAt(double coordinate, const std::vector<Values>& starts) = 0;

  /// Where `point`, found for `coordinate`, is as far as the quantity goes in `direction`: the end of its range, which
  /// is the bound of its domain unless a constraint of the fit comes first.
  virtual std::optional<double> findRangeEnd(const ProfilePoint& point, double coordinate, int direction) const = 0;

  /// Makes `maximizeAt` hold the quantity nearer to its coordinate. Returns false where it cannot.
  virtual bool tightenConstraint() { return false; }
};

/// The range of a parameter itself, and not of its excess over a floor, near the maximum `best`.
SearchRange getAbsoluteRange(const Search& search, std::size_t index, const Values& best);

/// Returns the best maximum from `starts` with `fixed` held; minus infinity where that violates a constraint.
Estimate maximizeWithFixed(Search& search, const OptionalValues& fixed, const std::vector<Values>& starts);

/// `search` must outlive the result.
std::unique_ptr<Quantity> createParameterQuantity(Search& search, std::size_t index, const Values& best);

/// `samples` are plausible parameter vectors, which give the quantity's scale.
std::unique_ptr<Quantity> createDerivedQuantity(Search& search, const std::string& name, const Values& best,
                                                const std::vector<Values>& samples);

}  // namespace cladence
