#include "numeric/compression.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "numeric/random.hpp"

namespace cladence {
namespace {

constexpr double maxValue = 37;

/// Returns terms whose values are log-uniform over ten octaves below `maxValue`.
std::vector<Weighted> drawTerms(int count) {
  Random random(1, 0);
  std::vector<Weighted> terms(count);
  for (Weighted& term : terms) term = {maxValue * std::exp2(-10 * random.uniform()), 0.5 + random.uniform()};
  return terms;
}

template <class Function>
double sumTerms(const std::vector<Weighted>& terms, Function function) {
  double sum = 0;
  for (const auto& [value, weight] : terms) sum += weight * function(value);
  return sum;
}

TEST(Compression, PreservesPolynomialsOfTheNodesDegree) {
  const auto terms = drawTerms(5000);
  const auto compressed = compress(terms, maxValue, 0);
  EXPECT_EQ(compressed.size(), 10u * nodesInPanel);
  for (int degree = 0; degree < nodesInPanel; ++degree) {
    const auto raise = [=](double value) { return std::pow(value, degree); };
    EXPECT_NEAR(sumTerms(compressed, raise) / sumTerms(terms, raise), 1, 1e-12) << "degree " << degree;
  }
}

TEST(Compression, IsExactToRoundingAtTheFinestLevel) {
  const auto terms = drawTerms(50'000);
  const auto evaluate = [](double value) { return std::log(value) - std::log1p(std::exp(-value)) - value; };
  const auto compressed = compress(terms, maxValue, finestLevel);
  EXPECT_LT(compressed.size(), terms.size() / 5);
  EXPECT_NEAR(sumTerms(compressed, evaluate) / sumTerms(terms, evaluate), 1, 1e-12);
}

TEST(Compression, KeepsSparseValuesAndMergesZeros) {
  const std::vector<Weighted> terms{{0, 1}, {8, 2}, {0, 3}, {1e-200, -1}};
  const auto compressed = compress(terms, 8, 2);
  ASSERT_EQ(compressed.size(), 3u);
  const std::vector<Weighted> expected{{0, 4}, {1e-200, -1}, {8, 2}};
  for (int index = 0; index < 3; ++index) {
    EXPECT_EQ(compressed[index].value, expected[index].value);
    EXPECT_EQ(compressed[index].weight, expected[index].weight);
  }
}

TEST(Compression, AcceptsNoTerms) { EXPECT_TRUE(compress({}, 1, 0).empty()); }

}  // namespace
}  // namespace cladence
