#include "models/waiting_time/chain_likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace cladence {

void addGradient(const Chain& chain, const Bidiagonal& byGenerator, const PerPhase& byExit, Chain& gradient) {
  for (int phase = 0; phase < chain.size(); ++phase) {
    const double shift = byGenerator.onward[phase] - byExit[phase];
    gradient.rates[phase] += byExit[phase] - byGenerator.diagonal[phase] + chain.getAdvance(phase) * shift;
    if (phase + 1 < chain.size()) gradient.advance[phase] += chain.rates[phase] * shift;
  }
}

void ChainLikelihood::setLevel(int level) {
  std::map<double, Term> byFraction;
  for (const auto kind : {&Term::pendant, &Term::internal}) {
    Compressor compressor(level, Compressor::Sparse::replaced);
    for (const auto& [length, weight] : kind == &Term::pendant ? branches_.pendant : branches_.internal) {
      compressor.add(length / branches_.longest, weight);
    }
    for (const auto& [fraction, weight] : compressor.terms()) byFraction[fraction].*kind = weight;
  }
  std::vector<double> fractions;
  terms_.clear();
  for (const auto& [fraction, term] : byFraction) {
    fractions.push_back(fraction);
    terms_.push_back(term);
  }
  propagator_.emplace(fractions, branches_.longest);
  zeroLengthPropagator_.emplace(std::array{1.0}, branches_.shortest);
}

double ChainLikelihood::sumLogLikelihood(const Chain& chain, Chain* gradient) {
  const int size = chain.size();
  if (gradient) *gradient = {Values(size), Values(size - 1)};
  Bidiagonal generator{.size = size};
  PerPhase exits{};
  for (int phase = 0; phase < size; ++phase) {
    generator.diagonal[phase] = -chain.rates[phase];
    generator.onward[phase] = chain.getOnwardRate(phase);
    exits[phase] = chain.getExitRate(phase);
  }
  double total = branches_.instant > 0 ? sumZeroLengthBranches(generator, chain, gradient) : 0;

  // The smallest decay rate is factored out, so that long branches cannot underflow.
  const double minRate = std::ranges::min(chain.rates);
  total -= minRate * branches_.total;
  for (int phase = 0; phase < size; ++phase) generator.diagonal[phase] += minRate;
  propagator_->propagate(generator);

  rowGradients_.resize(terms_.size() * size);
  PerPhase byExit{};
  for (std::size_t index = 0; index < terms_.size(); ++index) {
    const auto [pendant, internal] = terms_[index];
    const auto row = propagator_->getRow(index);
    double survival = 0;
    double density = 0;
    for (int phase = 0; phase < size; ++phase) {
      survival += row[phase];
      density += row[phase] * exits[phase];
    }
    if (pendant != 0) total += pendant * std::log(survival);
    if (internal != 0) total += internal * std::log(density);
    if (!gradient) continue;
    const double bySurvival = pendant / survival;
    const double byDensity = internal != 0 ? internal / density : 0;
    for (int phase = 0; phase < size; ++phase) {
      rowGradients_[index * size + phase] = bySurvival + byDensity * exits[phase];
      byExit[phase] += byDensity * row[phase];
    }
  }
  if (gradient) addGradient(chain, propagator_->backpropagate(rowGradients_), byExit, *gradient);
  return total;
}

// The mean density over the shortest branch. With a constant source phase in front, entry i + 1 of the row
// is the fraction of that time spent in phase i.
double ChainLikelihood::sumZeroLengthBranches(Bidiagonal generator, const Chain& chain, Chain* gradient) {
  const int size = chain.size();
  std::shift_right(generator.diagonal.begin(), generator.diagonal.end(), 1);
  std::shift_right(generator.onward.begin(), generator.onward.end(), 1);
  generator.diagonal[0] = 0;
  generator.onward[0] = 1 / branches_.shortest;
  ++generator.size;
  zeroLengthPropagator_->propagate(generator);
  const auto timeFractions = zeroLengthPropagator_->getRow(0).subspan(1);
  double meanDensity = 0;
  for (int phase = 0; phase < size; ++phase) meanDensity += timeFractions[phase] * chain.getExitRate(phase);
  if (gradient) {
    PerPhase byRow{};
    PerPhase byExit{};
    for (int phase = 0; phase < size; ++phase) {
      byRow[phase + 1] = branches_.instant * chain.getExitRate(phase) / meanDensity;
      byExit[phase] = branches_.instant * timeFractions[phase] / meanDensity;
    }
    Bidiagonal byGenerator = zeroLengthPropagator_->backpropagate(byRow);
    std::shift_left(byGenerator.diagonal.begin(), byGenerator.diagonal.end(), 1);
    std::shift_left(byGenerator.onward.begin(), byGenerator.onward.end(), 1);
    addGradient(chain, byGenerator, byExit, *gradient);
  }
  return branches_.instant * std::log(meanDensity);
}

}  // namespace cladence
