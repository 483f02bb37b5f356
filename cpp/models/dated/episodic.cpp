// Rates that are constant between given ages, with mass extinctions.
#include <algorithm>
#include <cmath>

#include "models/citations.hpp"
#include "models/dated/dated_model.hpp"
#include "models/dated/episodic_distribution.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

constexpr SettingDeclaration shiftAgesSetting{
    .name = "shiftAges",
    .label = "Ages of rate shifts",
    .description = "Increasing ages at which the rates change. `lambda[0]` and `mu[0]` hold up to the present.",
    .kind = "ages",
    .maximum = 100,
};
constexpr SettingDeclaration massExtinctionAgesSetting{
    .name = "massExtinctionAges",
    .label = "Ages of mass extinctions",
    .description = "Increasing ages of mass extinctions. Each adds a probability to the parameter `survival`.",
    .kind = "ages",
    .maximum = 100,
};

std::vector<ParameterGroup> declareParameters(const ModelSpec& spec) {
  const std::size_t epochs = spec.getSetting(shiftAgesSetting).ages.value_or(Values()).size() + 1;
  std::vector<ParameterGroup> groups{
      {"lambda", "Speciation rate of each epoch, from the present back", Values(epochs, 1), {}, true},
      {"mu", "Extinction rate of each epoch, from the present back", Values(epochs, 0.5), {}, true}};
  if (const std::size_t events = spec.getSetting(massExtinctionAgesSetting).ages.value_or(Values()).size()) {
    groups.push_back({.name = "survival",
                      .description = "Probability of surviving each mass extinction",
                      .example = Values(events, 0.3),
                      .domain = {0, 1, true},
                      .isList = true,
                      .timePower = 0});
  }
  return groups;
}

class Episodic final : public DatedModel {
 public:
  explicit Episodic(const ModelSpec& spec)
      : DatedModel(spec, declareParameters(spec)),
        shiftAges_(spec.getSetting(shiftAgesSetting).ages.value_or(Values())),
        eventAges_(spec.getSetting(massExtinctionAgesSetting).ages.value_or(Values())),
        epochCount_(shiftAges_.size() + 1) {
    std::ranges::set_union(shiftAges_, eventAges_, std::back_inserter(breakpoints_));
    std::size_t epoch = 0;
    std::size_t event = 0;
    for (const double age : breakpoints_) {
      epoch += epoch < shiftAges_.size() && shiftAges_[epoch] == age;
      intervals_.push_back({age, epoch});
      if (event < eventAges_.size() && eventAges_[event] == age)
        intervals_.back().survivalIndex = 2 * epochCount_ + event++;
    }
  }

  std::unique_ptr<NodeAgeDistribution> createAgeDistribution(const Values& values, double /*origin*/,
                                                             const SolverOptions& /*solverOptions*/) const override {
    auto distribution = std::make_unique<EpisodicDistribution>();
    for (const auto& [youngestAge, epoch, survivalIndex] : intervals_) {
      distribution->add(youngestAge, {values[epoch], values[epochCount_ + epoch]},
                        survivalIndex ? values[*survivalIndex] : 1);
    }
    return distribution;
  }

  bool hasGradient() const override { return true; }

  void addGradient(NodeAgeDistribution& distribution, const Values& values, Values& gradient) const override {
    const auto derivatives = static_cast<EpisodicDistribution&>(distribution).backpropagate();
    for (std::size_t index = 0; const auto& [youngestAge, epoch, survivalIndex] : intervals_) {
      const auto& [byLambda, byMu, byLogSurvival] = derivatives[index++];
      gradient[epoch] += byLambda;
      gradient[epochCount_ + epoch] += byMu;
      if (survivalIndex) gradient[*survivalIndex] += byLogSurvival / values[*survivalIndex];
    }
  }

  std::vector<double> getBreakpoints() const override { return breakpoints_; }

  std::vector<SearchRange> getRanges(const Observations& observations) const override {
    const DatedScales scales = computeScales(observations);
    if (!breakpoints_.empty() && breakpoints_.back() >= scales.origin) {
      fail(code::unsuitableTree,
           formatText("The tree begins at age {} and says nothing of the time before {}. Leave that age out.",
                      scales.origin, breakpoints_.back()));
    }
    std::vector<SearchRange> ranges;
    ranges.reserve(parameters().size());
    for (std::size_t epoch = 0; epoch < epochCount_; ++epoch)
      ranges.push_back(scales.getSpeciationRange(spec(), epochCount_ + epoch));
    ranges.resize(2 * epochCount_, scales.getRateRange());
    ranges.resize(parameters().size(), {.lower = 1e-9, .upper = 1, .isUpperConstraint = true});
    return ranges;
  }

  std::vector<Values> getStarts(const StartContext& context) const override {
    const DatedScales scales = computeScales(context.observations);
    const auto createUniformStart = [&](const Values& rates, double survival) {
      Values start(epochCount_, rates[0]);
      start.resize(2 * epochCount_, rates[1]);
      start.resize(parameters().size(), survival);
      return start;
    };
    std::vector<Values> starts{createUniformStart(context.nested(spec().createSibling("birth-death")).front(), 1)};
    ModelSpec nestedSpec = spec();
    nestedSpec.fixed.clear();
    nestedSpec.parameters.clear();
    if (!eventAges_.empty() && !shiftAges_.empty()) {
      starts.push_back(context.nested(nestedSpec.withSetting(massExtinctionAgesSetting, {.ages = Values()})).front());
      starts.back().resize(parameters().size(), 1);
    }
    if (allowsDecline(nestedSpec)) starts.push_back(context.nested(withDecline(nestedSpec, false)).front());
    const auto turnovers = scales.getBirthDeathStarts();
    for (const Values& rates : turnovers) starts.push_back(createUniformStart(rates, 0.3));
    if (allowsDecline(nestedSpec) && epochCount_ > 1) {
      // A youngest epoch with no split may be a steep decline, which acts as sparse sampling of the older ones.
      Values& start = starts.emplace_back(createUniformStart({5 * scales.typicalRate, 0}, 1));
      start[0] = 0;
      start[epochCount_] = 10 / shiftAges_.front();
    }
    // High turnover in one epoch can substitute for growth in another, which gives separate local maxima.
    for (std::size_t epoch = 0; epoch < epochCount_ && epochCount_ > 1 && epochCount_ <= 8; ++epoch) {
      for (const int exception : {0, 1}) {
        Values& start = starts.emplace_back(createUniformStart(turnovers[1 - exception], 0.9));
        start[epoch] = turnovers[exception][0];
        start[epochCount_ + epoch] = turnovers[exception][1];
      }
    }
    return starts;
  }

  Derived computeDerived(const Values& values, const std::vector<double>& /*tips*/) const override {
    Derived derived;
    for (std::size_t epoch = 0; epoch < epochCount_; ++epoch) {
      derived[formatText("netDiversification[{}]", epoch)] = values[epoch] - values[epochCount_ + epoch];
    }
    return derived;
  }

  std::optional<ModelSpec> findEquivalent(const Observations& /*observations*/) const override {
    return breakpoints_.empty() ? std::optional(spec().createSibling("birth-death")) : std::nullopt;
  }

 private:
  /// The time between two breakpoints, and the indices of its parameters.
  struct Interval {
    double youngestAge;
    std::size_t epoch;
    std::optional<std::size_t> survivalIndex;
  };

  Values shiftAges_;
  Values eventAges_;
  Values breakpoints_;
  std::size_t epochCount_;
  std::vector<Interval> intervals_{Interval{}};
};

/// Without ages the model is `birth-death`, and has no row.
std::vector<ModelSpec> listDefaultSpecs(const ModelSpec& spec, const Observations& /*observations*/) {
  if (Episodic(spec).getBreakpoints().empty()) return {};
  return {spec};
}

}  // namespace

namespace declarations {

extern const ModelDeclaration episodic = declareDatedModel({
    .name = "episodic",
    .title = "Episodic birth-death",
    .description = "Constant rates between given ages, with optional mass extinctions.",
    .hypothesis = "time",
    .citations = {citations::stadler2011},
    .settings = {&allowDeclineSetting, &shiftAgesSetting, &massExtinctionAgesSetting},
    .nestedModels = {"birth-death", "critical", "yule"},
    .listDefaultSpecs = listDefaultSpecs,
    .create = construct<Episodic>,
});

}  // namespace declarations

}  // namespace cladence
