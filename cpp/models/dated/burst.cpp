// Speciation that decays from the origin on: the time-varying models of Höhna (2014).
#include <algorithm>
#include <cmath>
#include <utility>

#include "models/citations.hpp"
#include "models/dated/dated_model.hpp"
#include "models/dated/varying_rates.hpp"
#include "models/origin_ties.hpp"

namespace cladence {
namespace {

enum class Kind { yuleDecay, yuleBurst, criticalBurst, birthDeathBurst };

using Field = double Burst::*;

std::vector<Field> listFields(Kind kind) {
  switch (kind) {
    case Kind::yuleDecay:
      return {&Burst::lambda1, &Burst::alpha};
    case Kind::yuleBurst:
      return {&Burst::lambda0, &Burst::lambda1, &Burst::alpha};
    case Kind::criticalBurst:
      return {&Burst::mu, &Burst::lambda1, &Burst::alpha};
    case Kind::birthDeathBurst:
      return {&Burst::lambda0, &Burst::lambda1, &Burst::alpha, &Burst::mu};
  }
  std::unreachable();
}

std::vector<ParameterGroup> declareParameters(Kind kind) {
  std::vector<ParameterGroup> groups;
  for (const Field field : listFields(kind)) {
    if (field == &Burst::lambda0) groups.push_back({"lambda0", "Constant part of the speciation rate", {0.6}});
    if (field == &Burst::lambda1) groups.push_back({"lambda1", "Decaying speciation rate at the origin", {2}});
    if (field == &Burst::alpha) groups.push_back({"alpha", "Rate of decay", {0.5}});
    if (field == &Burst::mu) groups.push_back({"mu", "Extinction rate", {0.3}});
  }
  return groups;
}

Burst toBurst(const std::vector<Field>& fields, const Values& values) {
  Burst burst{.lambda0 = -1};
  for (std::size_t index = 0; index < fields.size(); ++index) burst.*fields[index] = values[index];
  if (burst.lambda0 < 0) burst.lambda0 = burst.mu;
  return burst;
}

/// Returns the burst with `lambda0` 0 that has the same speciation rates at the origin and at the present.
Burst removeConstantRate(const Burst& burst, double origin) {
  const double first = burst.lambda0 + burst.lambda1;
  const double last = burst.lambda0 + burst.lambda1 * std::exp(-burst.alpha * origin);
  return {0, first, last > 0 ? std::log(first / last) / origin : burst.alpha, burst.mu};
}

/// The highest `alpha` that the data can resolve, and the upper bound of the search.
struct DecayLimits {
  double resolvable = 0;
  double allowed = infinity;
};

/// A split at the origin makes the likelihood unbounded in `alpha`, which is then at most 1 over the time to the next.
DecayLimits computeDecayLimits(const Observations& observations, std::string_view model) {
  DecayLimits limits;
  for (const auto [tiedCount, gap] : findOriginTies(observations, model)) {
    const double rate = 1 / gap;
    limits.resolvable = std::max(limits.resolvable, rate);
    if (tiedCount > 0) limits.allowed = std::min(limits.allowed, rate);
  }
  limits.allowed = std::min(limits.allowed, 100 * limits.resolvable);
  limits.resolvable = std::min(limits.resolvable, limits.allowed);
  return limits;
}

class BurstModel final : public DatedModel {
 public:
  BurstModel(ModelSpec spec, Kind kind)
      : DatedModel(std::move(spec), declareParameters(kind)), kind_(kind), fields_(listFields(kind)) {}

  std::unique_ptr<NodeAgeDistribution> createAgeDistribution(const Values& values, double origin,
                                                             const SolverOptions& solverOptions) const override {
    return createBurstDistribution(toBurst(fields_, values), origin, solverOptions);
  }

  bool dependsOnOrigin() const override { return true; }

  /// The limit is taken along `lambda1`, since with `alpha` at 0 it includes that along `lambda0`.
  Values replaceZeroSpeciation(Values values, double rate) const override {
    const Burst burst = toBurst(fields_, values);
    if (burst.lambda0 + burst.lambda1 == 0)
      values[std::ranges::find(fields_, &Burst::lambda1) - fields_.begin()] = rate;
    return values;
  }

  std::vector<SearchRange> getRanges(const Observations& observations) const override {
    const DatedScales scales = computeScales(observations);
    const double highestAlpha = computeDecayLimits(observations, spec().model).allowed;
    const double offset = 0.1 / scales.origin;
    // Beyond this net rate the tree would be far larger, unless the likelihood is conditioned on its size.
    const double highestNet = observations.condition() == Condition::taxa
                                  ? 2 * scales.getRateRange().upper
                                  : 100 * std::max(scales.yuleRate, scales.typicalRate);
    std::vector<SearchRange> ranges;
    for (const Field field : fields_) {
      if (field == &Burst::lambda1) ranges.push_back({.upper = highestNet + 100 * highestAlpha, .offset = offset});
      if (field == &Burst::alpha) ranges.push_back({.upper = highestAlpha, .offset = offset});
      if (field == &Burst::mu) ranges.push_back(scales.getRateRange());
      if (field != &Burst::lambda0) continue;
      ranges.push_back(kind_ == Kind::yuleBurst ? scales.getRateRange() : scales.getSpeciationRange(spec(), 3));
      if (kind_ == Kind::yuleBurst || ranges.back().floor) ranges.back().upper = highestNet;
    }
    if (decaysToZero()) {
      ranges[1] = std::exchange(ranges[0], scales.getRateRange());
      ranges[2].offset *= 1e-5;
    }
    return ranges;
  }

  std::vector<Values> getStarts(const StartContext& context) const override {
    const DatedScales scales = computeScales(context.observations);
    const auto fitNested = [&](std::string_view name, Kind kind) {
      return toBurst(listFields(kind), context.nested(withDecline(spec().createSibling(name), false)).front());
    };
    const bool hasExtinction = kind_ == Kind::criticalBurst || kind_ == Kind::birthDeathBurst;
    const ModelSpec constantSpec =
        kind_ == Kind::birthDeathBurst
            ? spec().createSibling("birth-death")
            : withDecline(spec().createSibling(hasExtinction ? "birth-death" : "yule"), false);
    const Values& constant = context.nested(constantSpec).front();
    const double mu = hasExtinction ? constant[1] : 0;
    const double net = constant[0] - mu;
    const bool hasConstantGrowth = kind_ == Kind::yuleBurst || kind_ == Kind::birthDeathBurst;

    std::vector<Burst> bursts{hasConstantGrowth ? Burst{constant[0], 0, 0, mu} : Burst{mu, net, 0, mu}};
    if (kind_ == Kind::birthDeathBurst) {
      bursts.push_back(fitNested("yule-burst", Kind::yuleBurst));
      bursts.push_back(fitNested("critical-burst", Kind::criticalBurst));
      if (allowsBurstDecline()) bursts.push_back(fitNested("birth-death-burst", kind_));
      ModelSpec zeroLambda0Spec = spec().createSibling("birth-death-burst");
      zeroLambda0Spec.fixed["lambda0"] = 0.0;
      if (allowsBurstDecline() && !decaysToZero())
        bursts.push_back(toBurst(fields_, context.nested(zeroLambda0Spec).front()));
    } else if (kind_ != Kind::yuleDecay) {
      bursts.push_back(fitNested("yule-decay", Kind::yuleDecay));
    }
    // Bursts that add about one split to a lineage, with durations from the age of the tree down to its first interval.
    const double lowestAlpha = 1 / scales.origin;
    const double span = std::log(2 * computeDecayLimits(context.observations, spec().model).resolvable / lowestAlpha);
    const int steps = static_cast<int>(std::ceil(span / 1.3));
    for (int step = 0; step <= steps; ++step) {
      const double alpha = lowestAlpha * std::exp(span * step / steps);
      if (hasConstantGrowth) {
        bursts.push_back({constant[0], alpha / 2, alpha, mu});
      } else if (step == 0 || hasExtinction) {
        const double turnover = step == 0 ? mu : std::max(constant[0], scales.typicalRate / scales.sampledShare);
        bursts.push_back({turnover, alpha * (0.5 + net * scales.origin * (step == 0 ? 1 : 0.5)), alpha, turnover});
      }
    }
    std::vector<Values> starts;
    for (Burst& burst : bursts) {
      if (decaysToZero()) burst = removeConstantRate(burst, scales.origin);
      starts.emplace_back();
      for (const Field field : fields_) starts.back().push_back(burst.*field);
    }
    return starts;
  }

  Derived computeDerived(const Values& values, const std::vector<double>& /*tips*/) const override {
    const Burst burst = toBurst(fields_, values);
    return {{"initialSpeciation", burst.lambda0 + burst.lambda1}};
  }

 private:
  bool allowsBurstDecline() const { return kind_ == Kind::birthDeathBurst && allowsDecline(spec()); }

  /// With high turnover, a steady fall in the net rate is then a very slow decay of a lambda1 that is close to mu.
  bool decaysToZero() const { return allowsBurstDecline() && getFixedValues()[0] == 0.0; }

  Kind kind_;
  std::vector<Field> fields_;
};

}  // namespace

namespace declarations {

extern const ModelDeclaration yuleDecay = declareDatedModel({
    .name = "yule-decay",
    .title = "Pure birth, decaying",
    .description = "Speciation decays towards zero, with no extinction.",
    .hypothesis = "time",
    .citations = {citations::hoehna2014},
    .settings = {&allowDeclineSetting},
    .nestedModels = {"yule"},
    .create = construct<BurstModel, Kind::yuleDecay>,
});

extern const ModelDeclaration yuleBurst = declareDatedModel({
    .name = "yule-burst",
    .title = "Pure birth with a burst",
    .description = "An early burst decays to constant speciation, with no extinction.",
    .hypothesis = "time",
    .citations = {citations::hoehna2014},
    .settings = {&allowDeclineSetting},
    .nestedModels = {"yule", "yule-decay"},
    .create = construct<BurstModel, Kind::yuleBurst>,
});

extern const ModelDeclaration criticalBurst = declareDatedModel({
    .name = "critical-burst",
    .title = "Critical with a burst",
    .description = "An early burst decays until speciation equals extinction.",
    .hypothesis = "time",
    .citations = {citations::hoehna2014},
    .settings = {&allowDeclineSetting},
    .nestedModels = {"birth-death", "yule-decay", "critical", "yule"},
    .create = construct<BurstModel, Kind::criticalBurst>,
});

extern const ModelDeclaration birthDeathBurst = declareDatedModel({
    .name = "birth-death-burst",
    .title = "Birth-death with a burst",
    .description = "An early burst decays to constant speciation and extinction.",
    .hypothesis = "time",
    .citations = {citations::hoehna2014},
    .settings = {&allowDeclineSetting},
    .nestedModels = {"birth-death", "critical-burst", "yule-burst", "yule-decay", "critical", "yule"},
    .create = construct<BurstModel, Kind::birthDeathBurst>,
});

}  // namespace declarations

}  // namespace cladence
