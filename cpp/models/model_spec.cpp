#include "models/model_spec.hpp"

#include <utility>

#include "models/registry.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

void appendNumbers(std::string& key, const std::vector<double>& numbers) {
  for (const double number : numbers) appendExact(key += ' ', number);
}

void appendSetting(std::string& key, const SettingValue& value) {
  if (value.number) appendNumbers(key, {*value.number});
  if (value.ages) appendNumbers(key, *value.ages);
  if (value.covariate) {
    appendNumbers(key, value.covariate->ages);
    appendNumbers(key, value.covariate->values);
  }
  if (value.states) key += formatText(" {}", value.states->size());
  if (!value.clades) return;
  for (const auto& [tips, fraction] : *value.clades) {
    for (const std::string& tip : tips) key += formatText(" {}:{}", tip.size(), tip);
    appendNumbers(key, {fraction});
  }
}

}  // namespace

const SettingValue& ModelSpec::getSetting(const SettingDeclaration& setting) const {
  static const SettingValue absent;
  const auto entry = settings.find(std::string(setting.name));
  return entry == settings.end() ? absent : entry->second;
}

ModelSpec ModelSpec::withSetting(const SettingDeclaration& setting, SettingValue value) const {
  ModelSpec copy = *this;
  copy.settings[std::string(setting.name)] = std::move(value);
  return copy;
}

ModelSpec ModelSpec::createSibling(std::string_view name) const {
  ModelSpec sibling{.model = std::string(name), .settings = settings};
  const ModelDeclaration& declaration = findDeclaration(name);
  std::erase_if(sibling.settings, [&](const auto& entry) { return !declaration.takesSetting(entry.first); });
  return sibling;
}

std::string ModelSpec::getCacheKey() const {
  std::string key = model;
  for (const auto& [name, value] : settings) {
    if (value.flag == false || (value.ages && value.ages->empty())) continue;
    appendSetting(key += ';' + name, value);
  }
  for (const auto& [name, value] : fixed) {
    key += '|' + name;
    const auto* list = std::get_if<1>(&value);
    for (const auto& entry : list ? *list : std::vector{std::get<0>(value)}) {
      key += ',';
      if (entry) appendExact(key, *entry);
    }
  }
  return key;
}

}  // namespace cladence
