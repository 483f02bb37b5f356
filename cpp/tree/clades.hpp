#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/error.hpp"
#include "tree/tree.hpp"

namespace cladence {

/// Exactly one of `tips` and `label` is given.
struct SelectCladeRequest {
  std::vector<Tree> trees;
  std::optional<std::vector<std::string>> tips;
  std::optional<std::string> label;
};

struct CladeSelection {
  std::vector<Tree> trees;
  std::vector<std::string> tips;
  /// The weighted fraction of the trees in which `tips` are a clade.
  double cladeShare = 0;
};

/// Prunes every tree to one set of tips. `label` selects the tips of that clade in the first tree. Three or more `tips`
/// that are a clade in any tree select themselves; other `tips` select the most frequent clade of their common
/// ancestor.
CladeSelection selectClade(const SelectCladeRequest& request);

/// Without `age`, the tree is cut by `tipGroups`.
struct SplitCladesRequest {
  Tree tree;
  std::optional<double> age;
  std::vector<std::string> groupNames;
  /// For each tip in pre-order, its index in `groupNames`, or -1.
  std::vector<double> tipGroups;
  int minTips = 2;
};

struct Clade {
  std::string name;
  Tree tree;
  std::optional<double> crownAge;
  std::optional<double> stemAge;
};

struct SkippedClade {
  std::string name;
  int tipCount = 0;
  std::string code;
  std::string reason;
};

struct CladeSplit {
  std::vector<Clade> clades;
  std::vector<SkippedClade> skipped;
};

/// Cuts a tree into the clades whose stems cross `age`, or into its monophyletic groups.
CladeSplit splitClades(const SplitCladesRequest& request);

}  // namespace cladence
