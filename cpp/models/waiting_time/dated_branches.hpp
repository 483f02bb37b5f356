#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "models/observations.hpp"
#include "numeric/compression.hpp"
#include "numeric/double_pair.hpp"

namespace cladence {

/// Weighted branches on a grid of bottom ages and lengths. The bottom age is that of the branch's younger end.
struct Bundle {
  static constexpr int maxPairs = nodesInPanel / 2;
  using ByBottomAge = std::array<DoublePair, maxPairs>;

  struct Term {
    double length = 0;
    ByBottomAge weights{};
  };

  /// The number of pairs of bottom ages in use.
  int pairCount = maxPairs;
  ByBottomAge bottomAges{};
  /// By increasing length.
  std::vector<Term> terms;
  /// Of internal branches of length 0, each of which represents a length below `resolution`.
  ByBottomAge zeroLengthWeights{};
  /// 0 where there are no such branches.
  double resolution = 0;

  double getMaxLength() const { return terms.empty() ? resolution : std::max(terms.back().length, resolution); }
};

/// Returns the bundle of pendant branches with the given `lengths`.
Bundle bundlePendantBranches(std::span<const Weighted> lengths);

/// Internal branches with their ages. The sum of a smooth function of bottom age and length over the branches is
/// approximated by a sum over a few bundles, whose weights are those of polynomial interpolation.
class DatedBranches {
 public:
  DatedBranches(const Observations& observations, std::string_view model);

  double getMaxBottomAge() const { return branches_.empty() ? 0 : branches_.back().bottomAge; }
  double getMedianBottomAge() const { return branches_.empty() ? 0 : branches_[branches_.size() / 2].bottomAge; }

  /// Visits one bundle for each panel of bottom ages. Panels end at the increasing `edges`, and interpolate in
  /// log(age + `offset`). Lengths are compressed at `level`, unless that is `finestLevel`.
  void forEachBundle(std::span<const double> edges, double offset, int level,
                     const std::function<void(Bundle)>& visit) const;

 private:
  struct Branch {
    double bottomAge;
    double length;
  };

  Bundle createBundle(std::span<const Branch> panel, double offset) const;

  /// By increasing bottom age.
  std::vector<Branch> branches_;
  double resolution_;
};

}  // namespace cladence
