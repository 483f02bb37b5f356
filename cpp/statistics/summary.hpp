#pragma once

#include <optional>

#include "tree/tree.hpp"

namespace cladence {

struct Summary {
  int tips = 0;
  int internalNodes = 0;
  int polytomies = 0;
  std::optional<double> totalLength;
  std::optional<double> height;
  bool binary = false;
  bool rooted = false;
  std::optional<bool> ultrametric;
  std::optional<double> gamma;
  std::optional<double> colless;
  std::optional<double> sackin;
};

/// Takes any tree: what the tree does not define is left empty.
Summary summarize(const Tree& tree);

}  // namespace cladence
