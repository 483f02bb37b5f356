#include "numeric/propagator.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#include "numeric/constants.hpp"

namespace cladence {
namespace {

constexpr int significandBits = 53;

/// Scales small `values` to a maximum of 1, and returns the log of the removed factor.
double rescale(std::span<double> values) {
  const double largest = std::ranges::max(values);
  if (largest > 1e-4 || largest == 0) return 0;
  for (double& value : values) value /= largest;
  return std::log(largest);
}

}  // namespace

Propagator::Propagator(std::vector<double> start, const Matrix& generator, int depth)
    : start_(std::move(start)), depth_(depth), logScales_{0}, next_(start_.size()) {
  const std::size_t size = start_.size();
  double maxRate = 1e-200;
  for (std::size_t row = 0; row < size; ++row) maxRate = std::max(maxRate, -generator[row][row]);
  lowestExponent_ = -std::ilogb(maxRate) - depth_;
  powers_.reserve(size * size * (depth_ + 20));
  for (std::size_t row = 0; row < size; ++row) {
    for (const double rate : generator[row]) powers_.push_back(std::ldexp(rate, lowestExponent_));
    diagonalMinusOne_.push_back(std::exchange(powers_[row * size + row], 1));
  }
}

void Propagator::appendSquare() {
  const std::size_t size = start_.size();
  powers_.resize(powers_.size() + size * size);
  const auto square = std::span(powers_).last(size * size);
  const auto root = std::span(powers_).last(2 * size * size);
  const double logScale = 2 * logScales_.back();
  for (std::size_t row = 0; row < size; ++row) {
    double offDiagonalSum = 0;
    for (std::size_t inner = 0; inner < size; ++inner) {
      const double factor = root[row * size + inner];
      if (factor == 0) continue;
      for (std::size_t column = 0; column < size; ++column)
        square[row * size + column] += factor * root[inner * size + column];
      if (inner != row) offDiagonalSum += factor * root[inner * size + row];
    }
    double& minusOne = diagonalMinusOne_[row];
    if (logScale < 0 || minusOne < -0.5) continue;
    minusOne = minusOne * (2 + minusOne) + offDiagonalSum;
    square[row * size + row] = 1 + minusOne;
  }
  logScales_.push_back(logScale + (square[0] > 0.5 ? 0 : rescale(square)));
}

double Propagator::multiplyByPower(int index) {
  const std::size_t size = start_.size();
  while (index >= std::ssize(logScales_)) appendSquare();
  const auto power = std::span(powers_).subspan(index * size * size);
  for (std::size_t column = 0; column < size; ++column) {
    double sum = 0;
    for (std::size_t inner = 0; inner < size; ++inner) sum += row_[inner] * power[inner * size + column];
    next_[column] = sum;
  }
  return logScales_[index] + rescale(next_);
}

Propagator::Row Propagator::at(double time) {
  row_ = start_;
  double logScale = 0;
  int exponent = 0;
  auto bits = static_cast<std::uint64_t>(std::ldexp(std::frexp(time, &exponent), significandBits));
  for (; bits != 0; bits &= bits - 1) {
    const int index = exponent - significandBits + std::countr_zero(bits) - lowestExponent_;
    if (index < 0) continue;
    logScale += multiplyByPower(index);
    row_.swap(next_);
  }
  return {row_, logScale};
}

// Bisection, in which each bit of the result costs one product of a row and a power.
double Propagator::findLastTime(const std::function<bool(const Row&)>& predicate, double maxTime) {
  row_ = start_;
  int index = depth_;
  double increment = std::ldexp(1, lowestExponent_ + index);
  for (; predicate({next_, multiplyByPower(index)}); ++index, increment *= 2) {
    if (increment >= maxTime) return infinity;
  }
  double time = 0;
  double logScale = 0;
  while (--index >= 0 && time + increment / 2 > time) {
    increment /= 2;
    const double nextLogScale = logScale + multiplyByPower(index);
    if (!predicate({next_, nextLogScale})) continue;
    time += increment;
    logScale = nextLogScale;
    row_.swap(next_);
  }
  return time;
}

}  // namespace cladence
