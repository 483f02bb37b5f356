// Speciation that falls as the clade fills its capacity.

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "models/diversity/diversity_likelihood.hpp"
#include "models/diversity/diversity_simulator.hpp"
#include "models/diversity/diversity_starts.hpp"
#include "models/model.hpp"
#include "models/origin_ties.hpp"
#include "models/rate_scales.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

constexpr double maxDefaultSpecies = 300;
/// The likelihood at this capacity is that of `birth-death`, to rounding.
constexpr double maxCapacity = 1e13;

class DiversityDependent final : public Model {
 public:
  explicit DiversityDependent(const ModelSpec& spec)
      : Model(spec, {{.name = "lambda", .description = "Speciation rate of a clade with no species", .example = {1}},
                     {.name = "mu", .description = "Extinction rate", .example = {0.2}},
                     {.name = "capacity",
                      .description = "Number of species at which speciation equals extinction",
                      .example = {50},
                      .domain = positiveNumbers,
                      .timePower = 0}}) {}

  std::unique_ptr<Likelihood> createLikelihood(const Observations& observations) const override {
    return createDiversityLikelihood(observations, spec().model);
  }

  std::unique_ptr<Simulator> createSimulator(const Values& values, const SimulationDesign& design) const override {
    return createDiversitySimulator(DiversityRates(values), design);
  }

  bool canFixTipsAndAge() const override { return true; }
  bool ratesChangeWithTime() const override { return true; }

  Derived computeDerived(const Values& values, const std::vector<double>& /*tipCounts*/) const override {
    return {{"netDiversification", values[0] - values[1]}};
  }

  std::vector<SearchRange> getRanges(const Observations& observations) const override {
    const DatedScales scales = computeDatedScales(observations, spec().model);
    SearchRange speciation = scales.getSpeciationRange(spec(), 1);
    // Splits at the origin make the likelihood unbounded in `lambda`. The net rate is then at most 1 over the time
    // to the next split, as in the bursts, plus a margin above the constant-rate estimate.
    for (const auto [tiedCount, gap] : findOriginTies(observations, spec().model)) {
      if (tiedCount > 0) speciation.upper = std::min(speciation.upper, 1 / gap + 10 * scales.yuleRate);
    }
    return {speciation,
            scales.getRateRange(),
            {.lower = 1,
             .upper = maxCapacity,
             .bend = 0.1 * static_cast<double>(observations.size()) / observations.countSpecies()}};
  }

  std::vector<Values> getStarts(const StartContext& context) const override {
    const Values constant = context.nested(spec().createSibling("birth-death")).front();
    return selectDiversityStarts(context, {constant[0], constant[1], maxCapacity},
                                 getRanges(context.observations)[0].upper);
  }
};

std::vector<ModelSpec> listDefaultSpecs(const ModelSpec& spec, const Observations& observations) {
  const double species = std::round(observations.countSpecies());
  if (species > maxDefaultSpecies) {
    fail(code::limit,
         formatText("{} is in the default table up to {} species, and the data have {}. Name it in `models` "
                    "to fit it.",
                    spec.model, maxDefaultSpecies, species));
  }
  return {spec};
}

}  // namespace

namespace declarations {

extern const ModelDeclaration diversityDependent{
    .name = "diversity-dependent",
    .title = "Diversity-dependent speciation",
    .description = "Speciation falls linearly with the number of species, and equals extinction at the capacity.",
    .family = "diversity",
    .hypothesis = "diversity",
    .citations = {"Etienne RS, Haegeman B, Stadler T, Aze T, Pearson PN, Purvis A, Phillimore AB (2012). "
                  "Diversity-dependence brings molecular phylogenies closer to agreement with the fossil record. "
                  "Proceedings of the Royal Society B 279: 1300–1309."},
    .samplingSchemes = {SamplingScheme::complete, SamplingScheme::uniform, SamplingScheme::count},
    .nestedModels = {"birth-death", "critical", "yule"},
    .listDefaultSpecs = listDefaultSpecs,
    .create = construct<DiversityDependent>,
};

}  // namespace declarations
}  // namespace cladence
