#include "models/registry.hpp"

#include <array>
#include <string>

#include "support/text.hpp"

namespace cladence {

namespace declarations {
#define MODEL(name) extern const ModelDeclaration name;
#include "models/models.def"
#undef MODEL
}  // namespace declarations

std::span<const ModelDeclaration* const> listDeclarations() {
  static constexpr std::array registry{
#define MODEL(name) &declarations::name,
#include "models/models.def"
#undef MODEL
  };
  return registry;
}

const ModelDeclaration& findDeclaration(std::string_view name) {
  for (const ModelDeclaration* declaration : listDeclarations()) {
    if (declaration->name == name) return *declaration;
  }
  std::string names;
  for (const ModelDeclaration* declaration : listDeclarations()) {
    names += formatText("{}{}", names.empty() ? "" : ", ", declaration->name);
  }
  failOption("model", {}, formatText("is '{}', and there is no model of that name. Use one of {}.", name, names));
}

std::unique_ptr<Model> createModel(const ModelSpec& spec) {
  const ModelDeclaration& declaration = findDeclaration(spec.model);
  for (const auto& [name, value] : spec.settings) {
    if (value.flag == false || declaration.takesSetting(name)) continue;
    failOption(name, value.number, formatText("is given, but {} does not take that option.", spec.model));
  }
  return declaration.create(spec);
}

}  // namespace cladence
