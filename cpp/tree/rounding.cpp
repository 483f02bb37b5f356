#include "tree/rounding.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>
#include <vector>

#include "tree/ages.hpp"

namespace cladence {
namespace {

/// One length with more significant digits than this shows that rounding is negligible for the whole tree.
constexpr int maxSignificantDigits = 6;
/// A last digit above this fraction of the height marks exact values, such as those of an example, and not rounding.
constexpr double maxRelativeUnit = 0.02;
/// In units of the last digit. It is below one half, because equal lengths never round to different values.
constexpr double maxError = 0.4999;

/// Lengths outside 10^-`maxExponent` to 10^`maxExponent` are taken as exact.
constexpr int maxExponent = 20;

double getPowerOfTen(int exponent) {
  constexpr int offset = maxExponent + maxSignificantDigits + 1;
  static const auto powers = [] {
    std::array<double, 2 * offset + 1> table{};
    for (int index = 0; index < std::ssize(table); ++index) table[index] = std::pow(10.0, index - offset);
    return table;
  }();
  return powers[exponent + offset];
}

/// The decimal exponents of a number's first and last non-zero digits.
struct DigitRange {
  int first;
  int last;

  int count() const { return first - last + 1; }
};

/// Counts at most `maxSignificantDigits` + 1 digits of `value`, which is positive and within `maxExponent`.
DigitRange findDigits(double value) {
  int first = static_cast<int>(std::floor(std::ilogb(value) * (std::numbers::ln2 / std::numbers::ln10)));
  first += value >= getPowerOfTen(first + 1) * (1 - 1e-13);
  DigitRange digits{first, first};
  for (; digits.count() <= maxSignificantDigits; --digits.last) {
    const double scaled = value * getPowerOfTen(-digits.last);
    if (std::abs(scaled - std::rint(scaled)) <= 1e-13 * scaled) break;
  }
  return digits;
}

}  // namespace

void inferRoundingErrors(Tree& tree) {
  std::vector<DigitRange> ranges;
  int lastExponent = std::numeric_limits<int>::max();
  int digitCount = 0;
  for (int node = 1; node < tree.size(); ++node) {
    if (!(tree.lengths[node] > 0)) continue;
    if (tree.lengths[node] < getPowerOfTen(-maxExponent) || tree.lengths[node] > getPowerOfTen(maxExponent)) return;
    ranges.push_back(findDigits(tree.lengths[node]));
    lastExponent = std::min(lastExponent, ranges.back().last);
    digitCount = std::max(digitCount, ranges.back().count());
    if (digitCount > maxSignificantDigits) return;
  }
  // Nine in ten rounded lengths use the last digit. Where under half do, the lengths are exact.
  const auto isMajority = [&](auto predicate) {
    return 2 * std::ranges::count_if(ranges, predicate) > std::ssize(ranges);
  };
  const bool hasFixedDecimals = isMajority([&](const DigitRange& digits) { return digits.last == lastExponent; });
  const bool hasFixedDigits = isMajority([&](const DigitRange& digits) { return digits.count() == digitCount; });
  if (!hasFixedDecimals && !hasFixedDigits) return;

  const auto [minimumDepth, height] = computeTipDepthRange(tree);
  if (height - minimumDepth <= 1e-12 * height) return;
  std::vector<double> errors(tree.size());
  auto digits = ranges.begin();
  for (int node = 1; node < tree.size(); ++node) {
    const int exponent = tree.lengths[node] > 0 ? (digits++)->first - digitCount + 1 : lastExponent;
    const double unit = getPowerOfTen(hasFixedDigits ? std::max(exponent, lastExponent) : lastExponent);
    if (!(unit <= maxRelativeUnit * height)) return;
    errors[node] = maxError * unit;
  }
  tree.roundingErrors = std::move(errors);
}

}  // namespace cladence
