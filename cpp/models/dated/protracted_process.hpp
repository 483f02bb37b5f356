#pragma once

#include <memory>

#include "models/forward_process.hpp"
#include "models/model_spec.hpp"

namespace cladence {

/// Every good and incipient lineage of protracted speciation. A species is a good lineage with the incipient ones that
/// descend from it, and it is a tip while any of them lives.
std::unique_ptr<ForwardProcess> createProtractedProcess(const ModelSpec& spec, double fraction);

}  // namespace cladence
