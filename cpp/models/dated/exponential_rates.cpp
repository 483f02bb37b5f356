// Rates that are exponential in age or in a covariate: time-dependent and environment-dependent.
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "models/dated/covariate.hpp"
#include "models/dated/dated_model.hpp"
#include "models/dated/varying_rates.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

constexpr SettingDeclaration covariateSetting{
    .name = "covariate",
    .label = "Covariate",
    .description =
        "A series such as temperature: `ages` in the tree's unit, in any order, and their `values`. It is "
        "linear between its ages, and must span the tree.",
    .kind = "covariate",
};
constexpr SettingDeclaration smoothingSetting{
    .name = "smoothing",
    .label = "Smoothing window",
    .description =
        "The width, in the tree's unit of time, of a moving average to apply to `covariate`. The default, "
        "0, leaves it as it is.",
    .kind = "number",
    .maximum = 1e15,
};

enum Index : std::size_t { lambdaIndex, alphaIndex, muIndex, betaIndex };

/// A fit lets a rate vary over the tree by a factor of at most exp of this.
constexpr double maxLogRateRatio = 50;
/// The largest exponent times covariate at which the coefficients, and so the fit, can be represented.
constexpr double maxLogFactor = 600;

/// Speciation at lambda exp(alpha v) and extinction at mu exp(beta v), where v is a function of age.
class ExponentialRates : public DatedModel {
 public:
  using DatedModel::DatedModel;

  std::unique_ptr<NodeAgeDistribution> createAgeDistribution(const Values& values, double origin,
                                                             const SolverOptions& solverOptions) const final {
    const ExponentialRate extinction{values[muIndex], values[betaIndex]};
    const auto extinctionRate = [this, extinction](double age) {
      return extinction.rate == 0 ? 0 : extinction.rate * std::exp(extinction.exponent * evaluateCovariate(age));
    };
    return createExponentialDistribution({values[lambdaIndex], values[alphaIndex]}, extinction,
                                         getSegments(origin, solverOptions), extinctionRate, solverOptions);
  }

  bool ratesChangeWithTime() const final { return true; }

  Values replaceZeroSpeciation(Values values, double rate) const final {
    // The search bounds the factor exp(alpha v) about its value at age 0, which for a covariate is not 1.
    if (values[lambdaIndex] == 0) values[lambdaIndex] = rate * std::exp(-values[alphaIndex] * evaluateCovariate(0));
    return values;
  }

  LogRateSum createLogRateSum(const Observations& observations) const final {
    double splitCount = 0;
    double covariateSum = 0;
    for (const DatedTree& tree : observations.getDatedTrees(spec().model)) {
      splitCount += static_cast<double>(tree.ages.size());
      for (const double age : tree.ages) covariateSum += evaluateCovariate(age);
    }
    return [=](const Values& values) {
      return splitCount == 0 ? 0 : splitCount * std::log(values[lambdaIndex]) + values[alphaIndex] * covariateSum;
    };
  }

  std::vector<SearchRange> getRanges(const Observations& observations) const final {
    const DatedScales scales = computeScales(observations);
    const CovariateSummary summary = summarize(observations);
    const double span = summary.highest - summary.lowest;
    const double limit = computeExponentLimit(summary);
    if (!(limit * span > 3)) {
      failOption("covariate", {},
                 formatText("varies too little for its size: from {} to {} over the tree. {}", summary.lowest,
                            summary.highest, span > 0 ? "Subtract a constant from it." : "It must not be constant."));
    }
    SearchRange speciation = scales.getSpeciationRange(withDecline(spec(), true), muIndex);
    SearchRange extinction = scales.getRateRange();
    speciation.factor = {alphaIndex, summary.distribution};
    extinction.factor = {betaIndex, summary.distribution};
    return {speciation, createSignedRange(limit, 1 / span), extinction, createSignedRange(limit, 1 / span)};
  }

  std::vector<Values> getStarts(const StartContext& context) const final {
    const DatedScales scales = computeScales(context.observations);
    const CovariateSummary summary = summarize(context.observations);
    std::vector<Values> starts;
    // Takes mean rates, and exponents as the log ratios of each rate's extremes.
    const auto addStart = [&](double meanLambda, double speciationRatio, double meanMu, double extinctionRatio) {
      const double limit = computeExponentLimit(summary);
      Values& start = starts.emplace_back(Values{meanLambda, speciationRatio, meanMu, extinctionRatio});
      for (const std::size_t index : {alphaIndex, betaIndex}) {
        start[index] = std::clamp(start[index] / (summary.highest - summary.lowest), -limit, limit);
        start[index - 1] /= ExponentialFactor{index, summary.distribution}.computeMoment(start);
      }
    };
    const OptionalValues fixed = getFixedValues();
    const bool isAlphaFree = !fixed[alphaIndex];
    const bool isBetaFree = !fixed[betaIndex] && fixed[muIndex] != 0.0;
    const Values& constant = context.nested(withDecline(spec().createSibling("birth-death"), true)).front();
    const double highRate = scales.typicalRate / scales.sampledShare;
    const double unitRate = 1 / scales.origin;
    addStart(constant[0], 0, constant[1], 0);
    if (isAlphaFree && isBetaFree) {
      for (const char* exponent : {"beta", "alpha"}) {
        ModelSpec nested = spec();
        nested.parameters.clear();
        nested.fixed[exponent] = 0.0;
        const auto& maxima = context.nested(nested);
        starts.insert(starts.end(), maxima.begin(), maxima.begin() + std::min<std::ptrdiff_t>(std::ssize(maxima), 2));
      }
    }
    if (fixed[muIndex] == 0.0) return starts;
    addStart(highRate + unitRate, 0, highRate, 0);
    // A covariate can be explained through either rate, with extinction or without.
    if (getCovariate() && constant[1] > 0) addStart(scales.yuleRate, 0, 0, 0);
    if (!isBetaFree) return starts;
    // With mu at 0, beta has no gradient. Extinction at either extreme of the covariate is a maximum of its own.
    for (const double sign : {-1, 1}) {
      addStart(scales.yuleRate + unitRate, 0, unitRate, sign * 4);
      addStart(scales.yuleRate + unitRate, 0, unitRate, sign * 40);
      addStart(constant[0] + unitRate, 0, 3 * unitRate, sign * 50);
      if (!isAlphaFree) continue;
      addStart(highRate + unitRate, sign * 3, highRate, sign * 3);
      addStart(20 * highRate + unitRate, sign * 7, 20 * highRate, sign * 7);
    }
    return starts;
  }

  Derived computeDerived(const Values& /*values*/, const std::vector<double>& /*tipCounts*/) const final { return {}; }

 private:
  virtual double evaluateCovariate(double age) const = 0;
  /// The result is valid until the next call.
  virtual std::span<const CovariateSegment> getSegments(double origin, const SolverOptions& solverOptions) const = 0;

  /// Rates are searched by their means up to the oldest split only: before it, extinction may be arbitrarily high.
  CovariateSummary summarize(const Observations& observations) const {
    double oldestSplit = 0;
    for (const DatedTree& tree : observations.getDatedTrees(spec().model)) {
      if (!tree.ages.empty()) oldestSplit = std::max(oldestSplit, std::ranges::max(tree.ages));
    }
    const auto segments = getSegments(observations.getOldestOrigin(spec().model), {});
    CovariateSummary summary = summarizeCovariate(segments, segments.back().oldAge);
    summary.distribution = summarizeCovariate(segments, oldestSplit).distribution;
    return summary;
  }

  static double computeExponentLimit(const CovariateSummary& summary) {
    return std::min(maxLogRateRatio / (summary.highest - summary.lowest),
                    maxLogFactor / std::max(summary.highest, -summary.lowest));
  }
};

class TimeDependent final : public ExponentialRates {
 public:
  explicit TimeDependent(ModelSpec spec)
      : ExponentialRates(std::move(spec),
                         {{"lambda", "Speciation rate at the present", {0.8}},
                          {"alpha", "Change in the log speciation rate per unit of age", {0.1}, realNumbers},
                          {"mu", "Extinction rate at the present", {0.4}},
                          {"beta", "Change in the log extinction rate per unit of age", {0}, realNumbers}}) {}

 private:
  double evaluateCovariate(double age) const override { return age; }

  std::span<const CovariateSegment> getSegments(double origin, const SolverOptions& /*solverOptions*/) const override {
    segment_ = {origin, {.slope = 1}};
    return {&segment_, 1};
  }

  mutable CovariateSegment segment_;
};

class EnvironmentDependent final : public ExponentialRates {
 public:
  explicit EnvironmentDependent(ModelSpec given)
      : ExponentialRates(std::move(given), {{"lambda", "Speciation rate where the covariate is 0", {0.8}},
                                            declareExponent("alpha",
                                                            "Change in the log speciation rate per unit of "
                                                            "the covariate"),
                                            {"mu", "Extinction rate where the covariate is 0", {0.4}},
                                            declareExponent("beta",
                                                            "Change in the log extinction rate per unit of "
                                                            "the covariate")}) {
    if (const auto& covariate = spec().getSetting(covariateSetting).covariate) {
      covariate_ = smoothCovariate(*covariate, spec().getSetting(smoothingSetting).number.value_or(0));
    }
  }

  /// A model without its covariate can be described, and fails on any other use.
  const Curve* getCovariate() const override {
    if (covariate_.ages.empty()) failOption("covariate", {}, "is required by environment-dependent.");
    return &covariate_;
  }

  void requireSuitable(const Observations& observations) const override {
    requireSpan(observations.getOldestOrigin(spec().model));
  }

 private:
  static ParameterGroup declareExponent(const char* name, std::string_view description) {
    return {.name = name, .description = description, .example = {0}, .domain = realNumbers, .timePower = 0};
  }

  /// The tolerances admit a series whose first age is nearly 0, and one whose last is the rounded age of the tree.
  void requireSpan(double origin) const {
    const auto& ages = getCovariate()->ages;
    if (ages.front() <= 1e-3 * origin && ages.back() >= (1 - 1e-5) * origin) return;
    failOption("covariate", {},
               formatText("spans ages {} to {}, but the tree spans 0 to {}. It must cover the tree, in the same unit.",
                          ages.front(), ages.back(), origin));
  }

  double evaluateCovariate(double age) const override { return (*getCovariate())(age); }

  /// A search integrates over 48 segments at first, and four times as many each time it halves the coarseness.
  std::span<const CovariateSegment> getSegments(double origin, const SolverOptions& solverOptions) const override {
    if (exactSegments_.empty() || exactSegments_.back().oldAge != origin) {
      requireSpan(origin);
      exactSegments_ = listSegments(covariate_, origin);
      approximations_.clear();
    }
    const auto count = static_cast<std::size_t>(48 / (solverOptions.coarseness * solverOptions.coarseness));
    if (solverOptions.coarseness <= SolverOptions().coarseness || exactSegments_.size() <= count) return exactSegments_;
    auto& segments = approximations_[count];
    if (segments.empty()) segments = approximateSegments(exactSegments_, count);
    return segments;
  }

  Curve covariate_;
  // Caches for the last origin.
  mutable std::vector<CovariateSegment> exactSegments_;
  mutable std::map<std::size_t, std::vector<CovariateSegment>> approximations_;
};

/// Speciation varies, extinction varies, or both do.
std::vector<ModelSpec> listVariants(const ModelSpec& spec, const Observations& /*observations*/) {
  std::vector<ModelSpec> variants(3, spec);
  variants[0].fixed["beta"] = 0.0;
  variants[1].fixed["alpha"] = 0.0;
  return variants;
}

std::vector<ModelSpec> listCovariateVariants(const ModelSpec& spec, const Observations& observations) {
  return spec.hasSetting(covariateSetting) ? listVariants(spec, observations) : std::vector<ModelSpec>();
}

}  // namespace

namespace declarations {

extern const ModelDeclaration timeDependent = declareDatedModel({
    .name = "time-dependent",
    .title = "Time-dependent birth-death",
    .description = "Speciation and extinction rise or fall exponentially with age.",
    .hypothesis = "time",
    .citations = {"Morlon H, Parsons TL, Plotkin JB (2011). Reconciling molecular phylogenies with the fossil record. "
                  "Proceedings of the National Academy of Sciences USA 108: 16327–16332."},
    .nestedModels = {"birth-death", "critical", "yule"},
    .listDefaultSpecs = listVariants,
    .create = construct<TimeDependent>,
});

extern const ModelDeclaration environmentDependent = declareDatedModel({
    .name = "environment-dependent",
    .title = "Environment-dependent birth-death",
    .description = "Speciation and extinction are exponential in a covariate, such as past temperature.",
    .hypothesis = "environment",
    .citations = {"Condamine FL, Rolland J, Morlon H (2013). Macroevolutionary perspectives to environmental change. "
                  "Ecology Letters 16 (s1): 72–85."},
    .settings = {&covariateSetting, &smoothingSetting},
    .nestedModels = {"birth-death", "critical", "yule"},
    .listDefaultSpecs = listCovariateVariants,
    .create = construct<EnvironmentDependent>,
});

}  // namespace declarations

}  // namespace cladence
