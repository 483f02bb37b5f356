#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "models/likelihood.hpp"
#include "models/model_spec.hpp"
#include "models/observations.hpp"
#include "models/parameters.hpp"
#include "numeric/compression.hpp"

namespace cladence {

/// For a coefficient that the model multiplies by exp(a v), where a is another parameter and v varies.
struct ExponentialFactor {
  /// The index of a.
  std::size_t exponent = 0;
  /// The distribution of v.
  std::vector<Weighted> covariate;

  /// Returns the mean of v^power exp(a v); `power` is 0 or 1.
  double computeMoment(const Values& values, int power = 0) const;
};

/// The bounds and the scale on which to search for a parameter. The coordinate is log((x + offset) / (1 + bend x)): a
/// log scale that still reaches a bound at 0, at 1, or as good as at infinity. Where `lower` is negative it is
/// asinh(x / offset).
struct SearchRange {
  double lower = 0;
  double upper = 0;
  double offset = 0;
  double bend = 0;
  /// The index of a parameter that this one may not fall below. The range is then that of the excess over it.
  std::optional<std::size_t> floor;
  /// The index of a parameter that this one may lie very near, on either side. Steps shrink towards it, to `offset`.
  std::optional<std::size_t> partner;
  /// True where the bound is a constraint of the fit. Otherwise it only ends the search, and an interval that reaches
  /// it extends to the bound of the parameter's domain.
  bool isLowerConstraint = false;
  bool isUpperConstraint = false;
  /// Where set, all other fields apply to the parameter times the mean of this factor, so that the search does not
  /// depend on the offset of v. The likelihood must have no gradient.
  std::optional<ExponentialFactor> factor;

  bool isSigned() const { return lower < 0; }
  std::optional<std::size_t> anchor() const { return floor ? floor : partner; }

  double toCoordinate(double value) const {
    return isSigned() ? std::asinh(value / offset) : std::log((value + offset) / (1 + bend * value));
  }
};

/// Steps shrink towards 0 and towards 1, down to the given sizes.
inline SearchRange createProbabilityRange(double nearZero, double nearOne) {
  return {.upper = 1, .offset = nearZero, .bend = -1 / (1 + nearOne)};
}

/// From -`limit` to `limit`, with steps of about `scale` near 0.
inline SearchRange createSignedRange(double limit, double scale) {
  return {.lower = -limit, .upper = limit, .offset = scale};
}

/// Returns the local maxima of another model on the same observations, best first. There is at least one.
using NestedMaxima = std::function<const std::vector<Values>&(const ModelSpec&)>;

/// What a model may consult to choose its starts.
struct StartContext {
  const Observations& observations;
  Likelihood& likelihood;
  NestedMaxima nested;

  /// Returns the `count` starts with the highest approximate log-likelihood.
  std::vector<Values> selectMostLikely(const std::vector<Values>& starts, std::size_t count) const;
};

/// What a search for the maximum needs to know of a model, besides its likelihood.
class SearchHints {
 public:
  virtual ~SearchHints() = default;

  virtual std::vector<SearchRange> getRanges(const Observations& observations) const = 0;

  /// Of starts whose maxima tie, the first wins. So the best fit of each nested model comes first, unchanged.
  virtual std::vector<Values> getStarts(const StartContext& context) const = 0;

  /// Returns a simpler model that has the same likelihood on these observations.
  virtual std::optional<ModelSpec> findEquivalent(const Observations& /*observations*/) const { return {}; }

  /// Of several parameter vectors that define the same process, returns the one to report.
  virtual Values canonicalize(Values values) const { return values; }
};

}  // namespace cladence
