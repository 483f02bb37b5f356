#include "models/model.hpp"

#include <algorithm>
#include <utility>

#include "models/registry.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

/// Fails where `supported` lacks `given`, listing the names of those that it has.
template <class Enum>
void requireListed(std::string_view option, std::string_view model, const std::vector<Enum>& supported, Enum given,
                   const auto& names, std::string_view explanation = {}) {
  if (std::ranges::contains(supported, given)) return;
  std::string alternatives;
  for (const Enum entry : supported) {
    alternatives += formatText("{}'{}'", alternatives.empty() ? "" : " or ", names[std::to_underlying(entry)]);
  }
  failOption(
      option, {},
      formatText("must be {} for {}, not '{}'.{}", alternatives, model, names[std::to_underlying(given)], explanation));
}

}  // namespace

Model::Model(ModelSpec spec, std::vector<ParameterGroup> groups)
    : spec_(std::move(spec)), declaration_(findDeclaration(spec_.model)), parameters_(spec_.model, std::move(groups)) {}

void Model::requireSupported(const Sampling& sampling, Condition condition) const {
  requireListed("condition", spec_.model, declaration_.conditions, condition, conditionNames);
  const auto& schemes = declaration_.samplingSchemes;
  requireListed(
      "sampling", spec_.model, schemes, sampling.isComplete() ? SamplingScheme::complete : sampling.scheme,
      samplingSchemeNames,
      schemes.size() == 1 ? " It assumes that every species is sampled: use coxian-extinction or a dated model." : "");
}

void Model::requireSupported(const Observations& observations) const {
  for (const Sampling& sampling : observations.samplings()) requireSupported(sampling, observations.condition());
}

}  // namespace cladence
