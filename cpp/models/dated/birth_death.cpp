// Constant rates: yule, critical and birth-death.
#include <cmath>

#include "models/citations.hpp"
#include "models/dated/constant_rates.hpp"
#include "models/dated/dated_model.hpp"
#include "models/dated/varying_rates.hpp"

namespace cladence {
namespace {

enum class Extinction { none, equalToSpeciation };

class OneRate final : public DatedModel {
 public:
  OneRate(ModelSpec spec, Extinction extinction)
      : DatedModel(std::move(spec), {{"lambda", "Speciation rate", {1}}}),
        isPureBirth_(extinction == Extinction::none) {}

  std::unique_ptr<NodeAgeDistribution> createAgeDistribution(const Values& values, double /*origin*/,
                                                             const SolverOptions& /*solverOptions*/) const override {
    return std::make_unique<ConstantRates>(values[0], isPureBirth_ ? 0 : values[0]);
  }

  bool hasGradient() const override { return true; }

  void addGradient(NodeAgeDistribution& distribution, const Values& /*values*/, Values& gradient) const override {
    const auto& rates = static_cast<const ConstantRates&>(distribution);
    gradient[0] += rates.getLambdaDerivative() + (isPureBirth_ ? 0 : rates.getMuDerivative());
  }

  std::vector<SearchRange> getRanges(const Observations& observations) const override {
    const DatedScales scales = computeScales(observations);
    return {scales.getRateRange()};
  }

  std::vector<Values> getStarts(const StartContext& context) const override {
    const DatedScales scales = computeScales(context.observations);
    return {{isPureBirth_ ? scales.yuleRate : scales.typicalRate / scales.sampledShare}};
  }

  Derived computeDerived(const Values& values, const std::vector<double>& tips) const override {
    if (!isPureBirth_) return {{"turnover", 2 * values[0]}};
    if (tips.size() > 1 || tips[0] < 3 || !spec().fixed.empty()) return {};
    return {{"correctedLambda", values[0] * (tips[0] - 1) / (tips[0] - 2)}};
  }

  std::optional<ModelSpec> findEquivalent(const Observations& /*observations*/) const override {
    return withDecline(spec().createSibling(spec().model), false);
  }

 private:
  bool isPureBirth_;
};

class BirthDeath final : public DatedModel {
 public:
  explicit BirthDeath(ModelSpec spec)
      : DatedModel(std::move(spec),
                   {{.name = "lambda", .description = "Speciation rate", .example = {1}, .takesCurve = true},
                    {.name = "mu", .description = "Extinction rate", .example = {0.5}, .takesCurve = true}}) {}

  std::unique_ptr<NodeAgeDistribution> createAgeDistribution(const Values& values, double origin,
                                                             const SolverOptions& solverOptions) const override {
    if (!std::isnan(values[0] + values[1])) return std::make_unique<ConstantRates>(values[0], values[1]);
    return createCurveDistribution(getCurve(values, 0), getCurve(values, 1), origin, solverOptions);
  }

  std::vector<double> getBreakpoints() const override { return getCurveBreakpoints(); }

  bool hasGradient() const override { return true; }

  /// A search has numbers for both rates, never curves.
  void addGradient(NodeAgeDistribution& distribution, const Values& /*values*/, Values& gradient) const override {
    const auto& rates = static_cast<const ConstantRates&>(distribution);
    gradient[0] += rates.getLambdaDerivative();
    gradient[1] += rates.getMuDerivative();
  }

  std::vector<SearchRange> getRanges(const Observations& observations) const override {
    const DatedScales scales = computeScales(observations);
    return {scales.getSpeciationRange(spec(), 1), scales.getRateRange()};
  }

  std::vector<Values> getStarts(const StartContext& context) const override {
    const DatedScales scales = computeScales(context.observations);
    auto starts = scales.getBirthDeathStarts();
    if (allowsDecline(spec()))
      starts.insert(starts.begin(), context.nested(withDecline(spec().createSibling("birth-death"), false)).front());
    return starts;
  }

  Derived computeDerived(const Values& values, const std::vector<double>& /*tips*/) const override {
    return {{"netDiversification", values[0] - values[1]},
            {"turnover", values[0] + values[1]},
            {"extinctionFraction", values[1] / values[0]}};
  }
};

}  // namespace

namespace declarations {

extern const ModelDeclaration yule = declareDatedModel({
    .name = "yule",
    .title = "Pure birth",
    .description = "Constant speciation and no extinction.",
    .hypothesis = "constant",
    .citations = {citations::nee1994},
    .settings = {&allowDeclineSetting},
    .create = construct<OneRate, Extinction::none>,
});

extern const ModelDeclaration critical = declareDatedModel({
    .name = "critical",
    .title = "Critical birth-death",
    .description = "Constant speciation, and extinction at the same rate.",
    .hypothesis = "constant",
    .citations = {citations::nee1994},
    .settings = {&allowDeclineSetting},
    .create = construct<OneRate, Extinction::equalToSpeciation>,
});

extern const ModelDeclaration birthDeath = declareDatedModel({
    .name = "birth-death",
    .title = "Birth-death",
    .description = "Constant speciation and extinction.",
    .hypothesis = "constant",
    .citations = {citations::nee1994},
    .settings = {&allowDeclineSetting},
    .nestedModels = {"yule", "critical"},
    .create = construct<BirthDeath>,
});

}  // namespace declarations

}  // namespace cladence
