#include "models/parameters.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

void requireInDomain(std::string_view label, double value, const Domain& domain) {
  if (value >= domain.lower && value <= domain.upper && !(domain.excludesLower && value == domain.lower)) return;
  const std::string expected =
      domain.excludesLower ? formatText("above {}", domain.lower) : formatText("at least {}", domain.lower);
  failOption(label, value,
             formatText("must be {}{}, not {}.", expected,
                        domain.upper < infinity ? formatText(" and at most {}", domain.upper) : "", value));
}

}  // namespace

Parameters::Parameters(std::string model, std::vector<ParameterGroup> groups)
    : model_(std::move(model)), groups_(std::move(groups)) {
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    for (std::size_t position = 0; position < groups_[group].example.size(); ++position) {
      entries_.push_back({group, position});
    }
  }
}

std::string Parameters::getLabel(std::size_t index) const {
  const ParameterGroup& group = getGroup(index);
  return group.isList ? formatText("{}[{}]", group.name, entries_[index].position) : group.name;
}

void Parameters::failAsUnknown(std::string_view name) const {
  std::string known;
  for (const ParameterGroup& group : groups_) known += formatText("{}{}", known.empty() ? "" : ", ", group.name);
  fail(code::invalidOption, formatText("{} has no parameter '{}'. It has {}.", model_, name, known));
}

std::vector<std::size_t> Parameters::findIndices(std::string_view label) const {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < size(); ++index) {
    if (getGroup(index).name == label || getLabel(index) == label) indices.push_back(index);
  }
  if (indices.empty()) failAsUnknown(label);
  return indices;
}

OptionalValues Parameters::flattenFixed(const std::map<std::string, OptionalValue>& given) const {
  OptionalValues values(size());
  for (const auto& [name, value] : given) {
    const auto group = std::ranges::find(groups_, name, &ParameterGroup::name);
    if (group == groups_.end()) failAsUnknown(name);
    const auto* list = std::get_if<OptionalValues>(&value);
    if (group->isList != (list != nullptr) || (list && list->size() != group->example.size())) {
      fail(code::invalidOption,
           formatText("{} of {} must be {}.", name, model_,
                      group->isList ? formatText("a list of length {}", group->example.size()) : "one number"));
    }
    for (std::size_t index = 0; index < size(); ++index) {
      if (&getGroup(index) != &*group) continue;
      values[index] = list ? (*list)[entries_[index].position] : std::get<0>(value);
      if (values[index]) requireInDomain(getLabel(index), *values[index], group->domain);
    }
  }
  return values;
}

Values Parameters::flattenValues(const std::map<std::string, ParameterValue>& given) const {
  std::map<std::string, OptionalValue> numbers;
  for (const auto& [name, value] : given) {
    OptionalValue& number = numbers[name];
    if (const auto* single = std::get_if<double>(&value)) {
      number = std::optional(*single);
    } else if (const auto* list = std::get_if<Values>(&value)) {
      number = OptionalValues(list->begin(), list->end());
    } else if (!getGroup(findIndices(name).front()).takesCurve) {
      fail(code::invalidOption, formatText("{} of {} cannot be a curve. Give a number.", name, model_));
    }
  }
  Values values;
  for (const auto& value : flattenFixed(numbers)) {
    const std::string& name = getGroup(values.size()).name;
    if (!given.contains(name)) fail(code::invalidOption, formatText("{} needs the parameter {}.", model_, name));
    values.push_back(value.value_or(notANumber));
  }
  return values;
}

Named<OptionalValue> Parameters::groupByName(const OptionalValues& values) const {
  Named<OptionalValue> named;
  auto next = values.begin();
  for (const ParameterGroup& group : groups_) {
    const auto end = next + std::ssize(group.example);
    named.emplace_back(group.name, group.isList ? OptionalValue(OptionalValues(next, end)) : OptionalValue(*next));
    next = end;
  }
  return named;
}

}  // namespace cladence
