// `episodic`, with the ages of its shifts as parameters.

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <variant>
#include <vector>

#include "models/citations.hpp"
#include "models/dated/dated_model.hpp"
#include "models/registry.hpp"
#include "models/shifts/newton_fitter.hpp"
#include "models/shifts/shift_model.hpp"
#include "numeric/sorting.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

constexpr int defaultMaxShifts = 5;
constexpr SettingDeclaration maxShiftsSetting{
    .name = "maxShifts",
    .label = "Most shifts to look for",
    .description = "The largest number of shifts to estimate. The default is 5.",
    .kind = "integer",
    .maximum = 20};

/// The number of shifts that the lists in `parameters` or `fixed` imply; 1 where there is none.
std::size_t countShifts(const ModelSpec& spec) {
  for (const std::string name : {"shiftAges", "lambda", "mu"}) {
    std::optional<std::size_t> length;
    if (spec.fixed.contains(name)) {
      if (const auto* list = std::get_if<OptionalValues>(&spec.fixed.at(name))) length = list->size();
    }
    if (spec.parameters.contains(name)) {
      if (const auto* list = std::get_if<Values>(&spec.parameters.at(name))) length = list->size();
    }
    if (!length) continue;
    const std::size_t count = name == "shiftAges" ? *length : std::max<std::size_t>(*length, 1) - 1;
    if (static_cast<double>(count) <= maxShiftsSetting.maximum) return count;
    failOption(name, {},
               formatText("implies {} shifts, and time-shifts takes up to {}.", count, maxShiftsSetting.maximum));
  }
  return 1;
}

std::vector<ParameterGroup> declareParameters(std::size_t shiftCount) {
  Values lambda(shiftCount + 1, 1);
  lambda.front() = 0.6;
  Values ages(shiftCount);
  std::ranges::generate(ages, [age = 0.0] mutable { return ++age; });
  return {{.name = "lambda",
           .description = "Speciation rate of each epoch, from the present back",
           .example = lambda,
           .isList = true},
          {.name = "mu",
           .description = "Extinction rate of each epoch, from the present back",
           .example = Values(shiftCount + 1, 0.2),
           .isList = true},
          {.name = "shiftAges",
           .description = "Increasing ages at which the rates change",
           .example = ages,
           .domain = positiveNumbers,
           .isList = true,
           .isDiscontinuous = true,
           .timePower = 1}};
}

ShiftFit divideValues(const Values& values) {
  const auto firstAge = values.end() - std::ssize(values) / 3;
  return {{firstAge, values.end()}, {values.begin(), firstAge}};
}

void requireIncreasing(const Values& ages) {
  if (std::ranges::adjacent_find(ages, std::greater_equal()) != ages.end()) {
    failOption("shiftAges", {}, "must be in increasing order.");
  }
}

std::unique_ptr<Model> createEpisodic(const ModelSpec& spec, const Values& ages) {
  requireIncreasing(ages);
  ModelSpec episodic = spec.createSibling("episodic");
  episodic.settings["shiftAges"] = {.ages = ages};
  return createModel(episodic);
}

/// The likelihood of `episodic`, which it recreates whenever the ages change.
class ShiftLikelihood final : public Likelihood {
 public:
  ShiftLikelihood(const ModelSpec& spec, const Observations& observations) : spec_(spec), observations_(observations) {
    selectAges({});
  }

  double evaluateExact(const Values& values) override {
    const ShiftFit fit = divideValues(values);
    return selectAges(fit.ages).evaluateExact(fit.rates);
  }

  void setLevel(int level) override { likelihood_->setLevel(*(level_ = level)); }

  double evaluateApproximate(const Values& values) override {
    const ShiftFit fit = divideValues(values);
    return selectAges(fit.ages).evaluateApproximate(fit.rates);
  }

  bool hasGradient() const override { return likelihood_->hasGradient(); }

  double evaluateWithGradient(const Values& values, Values& gradient) override {
    const ShiftFit fit = divideValues(values);
    gradient.resize(fit.rates.size());
    const double value = selectAges(fit.ages).evaluateWithGradient(fit.rates, gradient);
    gradient.resize(values.size());
    return value;
  }

 private:
  Likelihood& selectAges(const Values& ages) {
    if (likelihood_ && ages == ages_) return *likelihood_;
    likelihood_.reset();
    episodic_ = createEpisodic(spec_, ages_ = ages);
    likelihood_ = episodic_->createLikelihood(observations_);
    if (level_) likelihood_->setLevel(*level_);
    return *likelihood_;
  }

  const ModelSpec& spec_;
  const Observations& observations_;
  std::optional<int> level_;
  Values ages_;
  std::unique_ptr<Model> episodic_;
  std::unique_ptr<Likelihood> likelihood_;
};

class TimeShifts final : public DatedModel, public ShiftModel {
 public:
  explicit TimeShifts(const ModelSpec& spec) : DatedModel(spec, declareParameters(countShifts(spec))) {
    Values fixedAges;
    for (const auto& value : getFixedValues() | std::views::drop(2 * (countShifts(spec) + 1))) {
      if (value) fixedAges.push_back(*value);
    }
    requireIncreasing(fixedAges);
  }

  std::unique_ptr<NodeAgeDistribution> createAgeDistribution(const Values& values, double origin,
                                                             const SolverOptions& solverOptions) const override {
    const ShiftFit fit = divideValues(values);
    const auto episodic = createEpisodic(spec(), fit.ages);
    return dynamic_cast<const DatedModel&>(*episodic).createAgeDistribution(fit.rates, origin, solverOptions);
  }

  std::vector<double> getBreakpoints() const override {
    return spec().parameters.empty() ? Values() : divideValues(getGivenValues()).ages;
  }

  std::unique_ptr<Likelihood> createLikelihood(const Observations& observations) const override {
    observations.getDatedTrees(spec().model);
    return std::make_unique<ShiftLikelihood>(spec(), observations);
  }

  std::vector<SearchRange> getRanges(const Observations& observations) const override {
    const double origin = observations.getOldestOrigin(spec().model);
    auto ranges = createEpisodic(spec(), getBreakpoints())->getRanges(observations);
    ranges.resize(parameters().size(), {.upper = origin, .offset = 0.01 * origin});
    return ranges;
  }

  std::vector<Values> getStarts(const StartContext& context) const override {
    const Values ages = getBreakpoints();
    const auto episodic = createEpisodic(spec(), ages);
    const auto likelihood = episodic->createLikelihood(context.observations);
    likelihood->setLevel(0);
    auto starts = episodic->getStarts({context.observations, *likelihood, context.nested});
    for (Values& start : starts) start.append_range(ages);
    return starts;
  }

  Derived computeDerived(const Values& values, const std::vector<double>& /*tipCounts*/) const override {
    const std::size_t epochCount = values.size() / 3 + 1;
    Derived derived;
    for (std::size_t epoch = 0; epoch < epochCount; ++epoch) {
      derived[formatText("netDiversification[{}]", epoch)] = values[epoch] - values[epochCount + epoch];
    }
    return derived;
  }

  std::vector<Warning> getWarnings(const Values& values, const Observations& observations) const override {
    constexpr int minTiedSplits = 5;
    std::vector<Warning> warnings;
    const double tolerance = 1e-5 * observations.getOldestOrigin(spec().model);
    std::vector<double> ages;
    for (const DatedTree& tree : observations.getDatedTrees(spec().model)) ages.append_range(tree.ages);
    sortAscending(ages);
    const auto countTied = [&](double age) {
      const double width = std::min(tolerance, 1e-4 * age);
      return static_cast<double>(std::ranges::upper_bound(ages, age + width) -
                                 std::ranges::lower_bound(ages, age - width));
    };
    for (const double shiftAge : divideValues(values).ages) {
      const auto older = std::ranges::lower_bound(ages, shiftAge);
      const double tiedCount =
          std::max(older == ages.end() ? 0 : countTied(*older), older == ages.begin() ? 0 : countTied(older[-1]));
      if (tiedCount < minTiedSplits + 1e-3 * observations.countTips()) continue;
      warnings.push_back(
          {"tied-ages", formatText("The shift at age {} lies beside {} splits of the same age. It may describe "
                                   "a polytomy or rounded ages, and not a change in rates.",
                                   shiftAge, tiedCount)});
    }
    return warnings;
  }

  ModelSpec createSpec(const ShiftFit& fit) const override {
    ModelSpec result = spec();
    if (fit.ages.size() != countShifts(spec())) result.fixed.clear();
    const auto firstMu = fit.rates.begin() + std::ssize(fit.ages) + 1;
    result.parameters = {{"lambda", Values(fit.rates.begin(), firstMu)},
                         {"mu", Values(firstMu, fit.rates.end())},
                         {"shiftAges", fit.ages}};
    return result;
  }

  int getMaxShifts() const override {
    return static_cast<int>(spec().getSetting(maxShiftsSetting).number.value_or(defaultMaxShifts));
  }

  /// Fitted to simulated constant-rate trees: see tests/studies/time-shifts.js.
  double computeShiftThreshold(double splitCount) const override {
    return (allowsDecline(spec()) ? 11.7 : 10.2) + 3.3 * std::log(std::log(std::max(splitCount, 10.0)));
  }

  std::unique_ptr<EpochFitter> createFastFitter(const Observations& observations) const override {
    const DatedScales scales = computeScales(observations);
    // Count sampling is close to uniform sampling of the same share. The other schemes are not.
    for (std::size_t tree = 0; const Sampling& sampling : observations.samplings()) {
      const double share = sampling.fraction * observations.tipCounts()[tree] /
                           sampling.totalSpecies.value_or(observations.tipCounts()[tree]);
      const bool isRandom = !sampling.totalSpecies || sampling.scheme == SamplingScheme::count || share == 1;
      if (!isRandom || std::abs(share / scales.sampledShare - 1) > 0.05) return nullptr;
      ++tree;
    }
    if (observations.condition() == Condition::taxa) return nullptr;
    return createNewtonFitter(observations.getDatedTrees(spec().model), scales.sampledShare, allowsDecline(spec()),
                              scales.getRateRange().upper);
  }
};

}  // namespace

namespace declarations {

extern const ModelDeclaration timeShifts = declareDatedModel({
    .name = "time-shifts",
    .title = "Rate shifts at estimated ages",
    .description = "Constant rates between shifts that affect the whole clade. Their number and ages are estimated.",
    .hypothesis = "time",
    .citations = {citations::stadler2011},
    .settings = {&allowDeclineSetting, &maxShiftsSetting},
    .nestedModels = {"birth-death", "critical", "yule"},
    .resolutionBaseline = "birth-death",
    .estimator = "shift-search",
    .create = construct<TimeShifts>,
});

}  // namespace declarations
}  // namespace cladence
