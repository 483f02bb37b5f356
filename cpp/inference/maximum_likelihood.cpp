#include "inference/maximum_likelihood.hpp"

#include <cmath>

#include "models/registry.hpp"

namespace cladence {
namespace {

/// The constant-rate fit is often a stationary point of a larger model, which a local search would never leave.
constexpr double minLead = 0.05;

/// Returns the maxima reached from the warm starts, or nothing where they are not above that of the nested
/// constant-rate model.
std::vector<Estimate> findMaximaNear(const EstimationOptions& options, Search& search, FitCache& cache) {
  std::vector<Estimate> maxima;
  try {
    if (options.roughLevel) {
      search.setLevel(*options.roughLevel);
      maxima = {search.refineMaximum(options.warmStarts.front(), search.getHeldValues(), Precision::rough)};
    } else {
      maxima = search.findMaximaFrom(options.warmStarts, search.getHeldValues());
    }
    if (!std::isfinite(maxima.front().logLikelihood)) return {};
  } catch (const Error&) {
    return {};  // no start gives these data any probability
  }
  const ModelSpec& spec = search.model().spec();
  const auto constant = findNestedConstantModel(search.model().declaration());
  if (!constant || !spec.fixed.empty()) return maxima;
  if (maxima.front().logLikelihood < maximizeLikelihood(spec.createSibling(*constant), cache) + minLead) maxima.clear();
  return maxima;
}

}  // namespace

std::optional<std::string_view> findNestedConstantModel(const ModelDeclaration& declaration) {
  for (const std::string_view name : declaration.nestedModels) {
    if (findDeclaration(name).hypothesis == "constant") return name;
  }
  return {};
}

Estimation MaximumLikelihood::estimate(const ModelSpec& spec, FitCache& cache, const EstimationOptions& options) const {
  Estimation estimation{createModel(spec)};
  estimation.search = std::make_unique<Search>(*estimation.model, cache);
  if (!options.warmStarts.empty() && estimation.model->declaration().refitsFromParent) {
    estimation.maxima = findMaximaNear(options, *estimation.search, cache);
    if (!estimation.maxima.empty()) return estimation;
  }
  estimation.maxima = estimation.search->findMaxima(options.extraStarts);
  return estimation;
}

}  // namespace cladence
