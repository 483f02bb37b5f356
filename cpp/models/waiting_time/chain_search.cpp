#include "models/waiting_time/chain_search.hpp"

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace cladence {
namespace {

constexpr double minBranchesPerPhase = 5;

double countShortInternalBranches(const Branches& branches, double length) {
  double count = branches.instant;
  for (const auto& [other, weight] : branches.internal) count += other <= length ? weight : 0;
  return count;
}

/// Inserts a phase at index `position`.
Chain insertPhase(Chain chain, int position, double rate, double advance) {
  chain.rates.insert(chain.rates.begin() + position, rate);
  chain.advance.insert(chain.advance.begin() + std::min<int>(position, std::ssize(chain.advance)), advance);
  return chain;
}

/// Returns a rate at which most lineages remain in a phase over the longest branch.
double getSlowPhaseRate(const Branches& branches) { return 0.3 / branches.longest; }

struct LeadingPhase {
  double rate;
  double advance;
};

/// Returns first phases with mean times from the shortest branch to that of `chain`'s first phase. The exit probability
/// of each is the fraction of branches that are internal and that short.
std::vector<LeadingPhase> listLeadingPhases(const Chain& chain, const Branches& branches) {
  const double firstRate = chain.rates.front() + getSlowPhaseRate(branches);
  const double logRange = std::max(-std::log(branches.shortest * firstRate), 1.5);
  const int stepCount = std::min(static_cast<int>(std::ceil(logRange / 1.3)), 8);
  std::vector<LeadingPhase> phases;
  for (int step = stepCount; step > 0; --step) {
    const double rate = firstRate * std::exp(logRange * step / stepCount);
    phases.push_back({rate, 1 - std::max(countShortInternalBranches(branches, 1.5 / rate) / branches.count, 1e-9)});
  }
  return phases;
}

}  // namespace

ModelSpec resolvePhaseCount(ModelSpec spec) {
  if (spec.hasSetting(phasesSetting)) return spec;
  std::size_t phases = 4;
  const auto readPhaseCount = [&]<class List>(const auto& given, const char* name, int offset) {
    const auto found = given.find(name);
    if (const List* list = found == given.end() ? nullptr : std::get_if<List>(&found->second))
      phases = list->size() + offset;
  };
  readPhaseCount.operator()<OptionalValues>(spec.fixed, "advance", 1);
  readPhaseCount.operator()<OptionalValues>(spec.fixed, "rates", 0);
  readPhaseCount.operator()<Values>(spec.parameters, "rates", 0);
  if (phases < 1 || phases > maxPhases)
    fail(code::invalidOption, formatText("{} takes 1 to 8 rates, not {}.", spec.model, phases));
  spec = withPhaseCount(spec, static_cast<int>(phases));
  if (phases == 1 && !spec.parameters.empty()) spec.parameters.try_emplace("advance", Values());
  return spec;
}

std::vector<ParameterGroup> declareChainParameters(int phases) {
  Values rates;
  for (int phase = 0; phase < phases; ++phase) rates.push_back(std::ldexp(4, -phase));
  return {{.name = "rates",
           .description = "Rate of leaving each phase",
           .example = rates,
           .isList = true,
           .isInterpretable = false},
          {.name = "advance",
           .description = "Probability of then entering the next phase, instead of splitting",
           .example = Values(phases - 1, 0.7),
           .domain = probabilities,
           .isList = true,
           .timePower = 0,
           .isInterpretable = false}};
}

Chain extractChain(const Values& values, int phases) {
  const auto middle = values.begin() + phases;
  return {{values.begin(), middle}, {middle, middle + phases - 1}};
}

Values flattenChain(const Chain& chain, const Values& others) {
  Values values = chain.rates;
  values.append_range(chain.advance);
  values.append_range(others);
  return values;
}

Chain sortPhases(Chain chain) {
  for (int sorted = 1; sorted < chain.size(); ++sorted) {
    for (int phase = sorted - 1; phase >= 0 && chain.rates[phase] < chain.rates[phase + 1]; --phase) {
      // The exit rate of the first of the two is unchanged, and so is the probability of passing both.
      const double advance = 1 - chain.getExitRate(phase) / chain.rates[phase + 1];
      if (phase + 2 < chain.size()) chain.advance[phase + 1] *= std::min(chain.advance[phase] / advance, 1.0);
      chain.advance[phase] = advance;
      std::swap(chain.rates[phase], chain.rates[phase + 1]);
    }
  }
  return chain;
}

std::vector<SearchRange> getChainRanges(int phases, const Branches& branches) {
  const double minProbability = 0.3 / branches.count;
  std::vector<SearchRange> ranges(phases, {.upper = 1e3 / branches.shortest, .offset = 0.02 / branches.longest});
  ranges.resize(2 * phases - 1, createProbabilityRange(minProbability, minProbability));
  return ranges;
}

Chain appendUnreachablePhase(Chain chain) {
  const double lastRate = chain.rates.back();
  const int size = chain.size();
  return insertPhase(std::move(chain), size, lastRate, 0);
}

std::vector<Chain> listOnePhaseExtensions(const Chain& chain, const Branches& branches) {
  const int size = chain.size();
  const double slowRate = getSlowPhaseRate(branches);
  std::vector<Chain> extensions;

  // A new first phase, with or without exits.
  for (int step = 0; const auto& [rate, advance] : listLeadingPhases(chain, branches)) {
    extensions.push_back(insertPhase(chain, 0, rate, advance));
    if (step++ % 2 == 0) extensions.push_back(insertPhase(chain, 0, rate, 1));
  }
  extensions.push_back(insertPhase(chain, 0, 4 * (chain.rates.front() + slowRate), 1));

  for (int phase = 0; phase < size; ++phase) {
    const double rate = chain.rates[phase] + slowRate;
    Chain doubledRate = chain;
    doubledRate.rates[phase] = 2 * rate;
    extensions.push_back(insertPhase(doubledRate, phase, 2.2 * rate, 1));
    if (phase + 1 == size) continue;
    const double intermediateRate = std::sqrt(rate * (chain.rates[phase + 1] + slowRate));
    for (const double advance : {0.6, 1.0})
      extensions.push_back(insertPhase(chain, phase + 1, intermediateRate, advance));
  }

  Chain accelerated = chain;
  accelerated.rates.back() = 1.5 * accelerated.rates.back() + slowRate;
  extensions.push_back(insertPhase(accelerated, size, accelerated.rates.back() / 5, 0.3));
  extensions.push_back(insertPhase(chain, size, slowRate / 3, 0.02));
  return extensions;
}

std::vector<Chain> listTwoPhaseExtensions(const Chain& chain, const Branches& branches) {
  std::vector<Chain> extensions;
  for (const auto& [rate, advance] : listLeadingPhases(chain, branches)) {
    extensions.push_back(insertPhase(insertPhase(chain, 0, rate / 5, 1), 0, rate, advance));
    extensions.push_back(insertPhase(insertPhase(chain, 0, 2 * rate, advance), 0, 2.2 * rate, 1));
  }
  for (int phase = 0; phase < chain.size(); ++phase) {
    const double rate = chain.rates[phase] + getSlowPhaseRate(branches);
    Chain tripledRate = chain;
    tripledRate.rates[phase] = 3 * rate;
    extensions.push_back(insertPhase(insertPhase(tripledRate, phase, 3.2 * rate, 1), phase, 3.4 * rate, 1));
    extensions.push_back(insertPhase(insertPhase(chain, phase + 1, rate / 4, 0.5), phase + 1, rate / 3,
                                     phase + 1 < chain.size() ? 1 : 0.9));
  }
  return extensions;
}

std::vector<Chain> listThreePhaseExtensions(const Chain& chain, const Branches& branches) {
  std::vector<Chain> extensions;
  for (const auto& [rate, advance] : listLeadingPhases(chain, branches)) {
    const Chain delayed = insertPhase(chain, 0, rate / 2, 1);
    extensions.push_back(insertPhase(insertPhase(delayed, 0, 2 * rate, advance), 0, 2.2 * rate, 1));
  }
  return extensions;
}

std::vector<Warning> FreeChainModel::getWarnings(const Values& values, const Observations& observations) const {
  const Chain chain = toChain(values);
  const Branches& branches = getBranches(observations);
  auto warnings = ChainModel::getWarnings(values, observations);
  double enteringCount = branches.count;
  for (int phase = 0; phase < chain.size() && chain.size() > 1; enteringCount *= chain.getAdvance(phase++)) {
    const bool isFast = countShortInternalBranches(branches, 3 / chain.rates[phase]) < minBranchesPerPhase;
    if (!isFast && enteringCount >= minBranchesPerPhase) continue;
    warnings.push_back({"sparse-phase", formatText("The phase of rates[{}] rests on fewer than five of the {} "
                                                   "branches. Do not interpret it; try fewer phases.",
                                                   phase, isFast ? "shortest" : "longest")});
  }
  return warnings;
}

}  // namespace cladence
