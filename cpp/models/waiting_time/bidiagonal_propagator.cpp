#include "models/waiting_time/bidiagonal_propagator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cladence {
namespace {

constexpr int maxUnrolledSize = 5;

/// Calls `visit` with a small size as a constant, so that its loops unroll, and with any other as a number.
template <class Visit>
void dispatchSize(int size, Visit visit) {
  if (size > maxUnrolledSize) return visit(size);
  [&]<int... index>(std::integer_sequence<int, index...>) {
    ((size == index + 1 ? visit(std::integral_constant<int, index + 1>()) : void()), ...);
  }(std::make_integer_sequence<int, maxUnrolledSize>());
}

}  // namespace

BidiagonalPropagator::BidiagonalPropagator(std::span<const double> fractions, double unit) : unit_(unit) {
  for (double previous = 0; const double fraction : fractions) {
    for (double remaining = fraction - std::exchange(previous, fraction); remaining > 0;) {
      const int exponent = std::ilogb(remaining);
      remaining -= std::ldexp(1, exponent);
      stepPowers_.push_back(-exponent);
      maxStepPower_ = std::max(maxStepPower_, -exponent);
    }
    stepCounts_.push_back(stepPowers_.size());
  }
}

template <class Size>
void BidiagonalPropagator::propagateSized(Size size, const Bidiagonal& generator) {
  const std::size_t entryCount = static_cast<std::size_t>(size) * size;
  const double width = std::ldexp(unit_, -lastPower_);
  powers_.assign((lastPower_ + 1) * entryCount, 0);
  double* power = &powers_[lastPower_ * entryCount];
  std::array<double, maxPhases + 1> diagonalMinusOne;
  for (int row = 0; row < size; ++row) {
    const double exponent = generator.diagonal[row] * width;
    diagonalMinusOne[row] = exponent * (1 + exponent / 2);
    power[row * size + row] = 1 + diagonalMinusOne[row];
    if (row + 1 < size) power[row * size + row + 1] = generator.onward[row] * width;
  }
  for (; power != powers_.data(); power -= entryCount) {
    double* square = power - entryCount;
    for (int row = 0; row < size; ++row) {
      for (int column = row; column < size; ++column) {
        double sum = 0;
        for (int inner = row; inner <= column; ++inner) sum += power[row * size + inner] * power[inner * size + column];
        square[row * size + column] = sum;
      }
      double& minusOne = diagonalMinusOne[row];
      minusOne *= 2 + minusOne;
      if (minusOne > -0.5) square[row * size + row] = 1 + minusOne;
    }
  }

  std::array<double, maxPhases + 1> current{1};
  double* out = std::copy_n(current.begin(), static_cast<int>(size), rows_.data());
  for (const int step : stepPowers_) {
    const double* matrix = &powers_[step * entryCount];
    for (int column = size - 1; column >= 0; --column) {
      current[column] *= matrix[column * size + column];
      for (int row = 0; row < column; ++row) current[column] += current[row] * matrix[row * size + column];
      out[column] = current[column];
    }
    out += size;
  }
}

template <class Size>
Bidiagonal BidiagonalPropagator::backpropagateSized(Size size, std::span<const double> rowGradients) {
  const std::size_t entryCount = static_cast<std::size_t>(size) * size;
  powerGradients_.assign(powers_.size(), 0);
  std::array<double, maxPhases + 1> byRow{};
  for (auto time = stepCounts_.size(); time-- > 0;) {
    for (int phase = 0; phase < size; ++phase) byRow[phase] += rowGradients[time * size + phase];
    for (auto step = stepCounts_[time]; step-- > (time > 0 ? stepCounts_[time - 1] : 0);) {
      const double* matrix = &powers_[stepPowers_[step] * entryCount];
      double* gradient = &powerGradients_[stepPowers_[step] * entryCount];
      for (int row = 0; row < size; ++row) {
        const double before = rows_[step * size + row];
        double sum = 0;
        for (int column = row; column < size; ++column) {
          gradient[row * size + column] += before * byRow[column];
          sum += matrix[row * size + column] * byRow[column];
        }
        byRow[row] = sum;
      }
    }
  }
  for (int level = 1; level <= lastPower_; ++level) {
    const double* power = &powers_[level * entryCount];
    const double* square = &powerGradients_[(level - 1) * entryCount];
    for (int row = 0; row < size; ++row) {
      for (int column = row; column < size; ++column) {
        double sum = 0;
        for (int to = column; to < size; ++to) sum += square[row * size + to] * power[column * size + to];
        for (int from = 0; from <= row; ++from) sum += power[from * size + row] * square[from * size + column];
        powerGradients_[level * entryCount + row * size + column] += sum;
      }
    }
  }
  const double width = std::ldexp(unit_, -lastPower_);
  const double* byLastPower = &powerGradients_[lastPower_ * entryCount];
  Bidiagonal gradient{.size = size};
  for (int row = 0; row < size; ++row) {
    gradient.diagonal[row] = byLastPower[row * size + row] * width;
    if (row + 1 < size) gradient.onward[row] = byLastPower[row * size + row + 1] * width;
  }
  return gradient;
}

void BidiagonalPropagator::propagate(const Bidiagonal& generator) {
  size_ = generator.size;
  rows_.resize((stepPowers_.size() + 1) * size_);
  // The last power is a first-order series, so its width must be far below both the shortest time and the fastest
  // phase.
  const double maxScaledRate = 1 - std::ranges::min(generator.diagonal) * unit_;
  lastPower_ = std::max(maxStepPower_ + 24, std::ilogb(std::fmin(maxScaledRate, 1e200)) + 31);
  dispatchSize(generator.size, [&](auto size) { propagateSized(size, generator); });
}

Bidiagonal BidiagonalPropagator::backpropagate(std::span<const double> rowGradients) {
  Bidiagonal gradient;
  dispatchSize(static_cast<int>(size_), [&](auto size) { gradient = backpropagateSized(size, rowGradients); });
  return gradient;
}

}  // namespace cladence
