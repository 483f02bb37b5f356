#pragma once

#include "io/newick.hpp"

namespace cladence {

/// Reads a line of a RevBayes trace. True if it was a sample, whose tree is named by its iteration.
bool readTraceRow(Tokenizer& tokens, ParsedTree& parsed);

}  // namespace cladence
