#pragma once

#include <string_view>

#include "io/tokenizer.hpp"

namespace cladence {

enum class Format { newick, nexus, revbayes };

std::string_view getFormatName(Format format);

/// Detects the format from the file's first word. Raises unsupported-format, naming it, for a known other format.
Format detectFormat(Tokenizer tokens);

}  // namespace cladence
