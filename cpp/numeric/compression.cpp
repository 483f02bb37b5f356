#include "numeric/compression.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace cladence {
namespace {

// The leading bits of a double, its exponent and then its fraction, number the panels.
constexpr int fractionBits = 52;
constexpr auto bitsOfOne = std::bit_cast<std::uint64_t>(1.0);

}  // namespace

void Compressor::add(double fraction, double weight) {
  if (!(fraction > 1e-300)) {
    zeros_ += weight;
    return;
  }
  const auto bits = std::min(std::bit_cast<std::uint64_t>(fraction), bitsOfOne - 1);
  const std::size_t index = (bitsOfOne - 1 - bits) >> (fractionBits - level_);
  if (index >= panels_.size()) panels_.resize(index + 1);
  Panel& panel = panels_[index];
  if (panel.count < nodesInPanel) panel.firstValues[panel.count] = {fraction, weight};
  ++panel.count;
  const auto withinPanel = (bits << (64 - fractionBits + level_)) >> (64 - fractionBits);
  const double x = 2 * std::bit_cast<double>(bitsOfOne | withinPanel) - 3;
  double even = weight;
  double odd = weight * x;
  for (int power = 0; power < nodesInPanel; power += 2, even *= x * x, odd *= x * x) {
    panel.moments[power] += even;
    panel.moments[power + 1] += odd;
  }
}

std::vector<Weighted> Compressor::terms(double scale) const {
  std::vector<Weighted> terms;
  if (zeros_ != 0) terms.push_back({0, zeros_});
  const auto edge = [&](std::uint64_t index) {
    return std::bit_cast<double>(bitsOfOne - (index << (fractionBits - level_)));
  };
  for (auto index = panels_.size(); index-- > 0;) {
    const Panel& panel = panels_[index];
    if (panel.count <= (sparse_ == Sparse::kept ? nodesInPanel : 0)) {
      terms.insert(terms.end(), panel.firstValues.begin(), panel.firstValues.begin() + panel.count);
      continue;
    }
    const double low = edge(index + 1);
    const double halfWidth = (edge(index) - low) / 2;
    for (int node = 0; node < nodesInPanel; ++node) {
      double weight = 0;
      for (int power = 0; power < nodesInPanel; ++power) weight += panelBasis[node][power] * panel.moments[power];
      terms.push_back({low + halfWidth * (1 + panelNodes[node]), weight});
    }
  }
  for (Weighted& term : terms) term.value *= scale;
  return terms;
}

std::vector<Weighted> compress(std::span<const Weighted> terms, double top, int level) {
  Compressor compressor(level, Compressor::Sparse::kept);
  for (const auto& [value, weight] : terms) compressor.add(value / top, weight);
  return compressor.terms(top);
}

}  // namespace cladence
