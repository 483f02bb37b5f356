#include "inference/estimator.hpp"

#include <map>
#include <string_view>

#include "inference/maximum_likelihood.hpp"
#include "inference/shift_estimator.hpp"
#include "models/registry.hpp"

namespace cladence {

const Estimator& getEstimator(const ModelSpec& spec) {
  static const MaximumLikelihood maximumLikelihood;
  static const ShiftEstimator shiftSearch;
  static const std::map<std::string_view, const Estimator*> estimators{{"maximum-likelihood", &maximumLikelihood},
                                                                       {"shift-search", &shiftSearch}};
  return *estimators.at(findDeclaration(spec.model).estimator);
}

}  // namespace cladence
