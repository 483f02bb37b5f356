#include <cmath>

#include "models/citations.hpp"
#include "models/waiting_time/waiting_time_model.hpp"
#include "numeric/random.hpp"

namespace cladence {
namespace {

class WeibullDistribution final : public Clock {
 public:
  WeibullDistribution(double shape, double scale) : shape_(shape), scale_(scale) {}

  double logDensity(double time) override {
    const double logTime = std::log(time / scale_);
    return logFactor_ + (shape_ == 1 ? 0 : (shape_ - 1) * logTime) - std::exp(shape_ * logTime);
  }

  double logSurvival(double time) override { return -std::pow(time / scale_, shape_); }
  double logProbability(double time) override { return std::log(-std::expm1(logSurvival(time))); }
  double hazard(double time) override { return shape_ / scale_ * std::pow(time / scale_, shape_ - 1); }
  double mean() override { return scale_ * std::exp(std::lgamma(1 + 1 / shape_)); }

  double variance() override {
    return std::pow(mean(), 2) * std::expm1(std::lgamma(1 + 2 / shape_) - 2 * std::lgamma(1 + 1 / shape_));
  }

  double quantile(double probability) override { return scale_ * std::pow(-std::log1p(-probability), 1 / shape_); }

  double draw(Random& random, double age) override {
    const double cumulativeHazard = age > 0 ? -logSurvival(age) : 0;
    if (cumulativeHazard < 1e-100)
      return std::fmax(scale_ * std::exp(std::log(random.exponential()) / shape_) - age, 0);
    return age * std::expm1(std::log1p(random.exponential() / cumulativeHazard) / shape_);
  }

 private:
  double shape_;
  double scale_;
  double logFactor_ = std::log(shape_ / scale_);
};

class Weibull final : public WaitingTimeModel {
 public:
  explicit Weibull(ModelSpec spec)
      : WaitingTimeModel(std::move(spec), {{.name = "shape",
                                            .description = "Below 1, speciation slows with age",
                                            .example = {0.7},
                                            .domain = positiveNumbers,
                                            .timePower = 0},
                                           {.name = "scale",
                                            .description = "Age by which 63% have split",
                                            .example = {1},
                                            .domain = positiveNumbers,
                                            .timePower = 1}}) {}

  std::unique_ptr<Clock> createClock(const Values& values) const override {
    return std::make_unique<WeibullDistribution>(values[0], values[1]);
  }

  std::unique_ptr<Likelihood> createLikelihood(const Observations& observations) const override {
    return std::make_unique<BranchLikelihood>(*this, observations);
  }

  std::vector<SearchRange> getRanges(const Observations& observations) const override {
    const Branches& branches = getBranches(observations);
    return {{.lower = 0.01, .upper = 100}, {.lower = 1e-9 * branches.shortest, .upper = 1e9 * branches.total}};
  }

  // The likelihood has one maximum.
  std::vector<Values> getStarts(const StartContext& context) const override {
    return {{1, 1 / getBranches(context.observations).getMeanRate()}};
  }
};

}  // namespace

namespace declarations {

extern const ModelDeclaration weibull{
    .name = "weibull",
    .title = "Weibull",
    .description = "Speciation rises or falls as a power of a lineage's age.",
    .family = "waiting-time",
    .hypothesis = "age",
    .citations = {"Hagen O, Hartmann K, Steel M, Stadler T (2015). Age-dependent speciation can explain the shape of "
                  "empirical phylogenies. Systematic Biology 64: 432–440.",
                  citations::soewongsono2022},
    .nestedModels = {"exponential", "yule"},
    .resolutionBaseline = "exponential",
    .create = construct<Weibull>,
};

}  // namespace declarations

}  // namespace cladence
