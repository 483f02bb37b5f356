#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "models/model.hpp"

namespace cladence {

/// Every model. Of equivalent models, a comparison names the first.
std::span<const ModelDeclaration* const> listDeclarations();

/// Fails on an unknown name.
const ModelDeclaration& findDeclaration(std::string_view name);

/// Fails on an unknown model, or a setting that the model does not take.
std::unique_ptr<Model> createModel(const ModelSpec& spec);

}  // namespace cladence
