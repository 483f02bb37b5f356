#include "models/dated/dated_model.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "numeric/sorting.hpp"

namespace cladence {

ModelDeclaration declareDatedModel(ModelDeclaration declaration) {
  using enum SamplingScheme;
  declaration.family = "dated";
  declaration.samplingSchemes = {complete, uniform, diversified, count, stratified};
  declaration.conditions = {Condition::survival, Condition::none, Condition::taxa, Condition::threeTips};
  return declaration;
}

Values DatedModel::replaceZeroSpeciation(Values values, double rate) const {
  const auto speciation = std::span(values).first(parameters().groups().front().example.size());
  if (std::ranges::count(speciation, 0.0) == std::ssize(speciation)) std::ranges::fill(speciation, rate);
  return values;
}

Curve DatedModel::getCurve(const Values& values, std::size_t index) const {
  if (!std::isnan(values[index])) return {{0}, {values[index]}};
  return std::get<Curve>(spec().parameters.at(parameters().getGroup(index).name));
}

std::vector<double> DatedModel::getCurveBreakpoints() const {
  std::vector<double> breakpoints;
  for (const auto& [name, value] : spec().parameters) {
    if (const auto* curve = std::get_if<Curve>(&value)) breakpoints.append_range(curve->ages);
  }
  sortAscending(breakpoints);
  return breakpoints;
}

}  // namespace cladence
