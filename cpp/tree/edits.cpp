#include "tree/edits.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tree/ages.hpp"
#include "tree/checks.hpp"
#include "tree/find_tips.hpp"
#include "tree/reroot.hpp"

namespace cladence {
namespace {

/// `requireLengths`, but accepts negative lengths.
void requireSignedLengths(Tree tree, std::string_view edit) {
  for (double& length : tree.lengths) length = std::abs(length);
  requireLengths(tree, edit);
}

NodeText sliceText(const NodeText& text, std::size_t begin, std::size_t end) {
  end = std::min(end, text.ends.size());
  if (begin >= end) return {};
  const std::uint32_t offset = begin == 0 ? 0 : text.ends[begin - 1];
  NodeText slice{text.bytes.substr(offset, text.ends[end - 1] - offset), {&text.ends[begin], &text.ends[end - 1] + 1}};
  for (auto& sliceEnd : slice.ends) sliceEnd -= offset;
  return slice;
}

enum class SingleChildNodes { keep, remove };

EditedTree pruneTree(const Tree& tree, const std::vector<bool>& isKept, SingleChildNodes singleChildNodes) {
  const auto tipCounts = countTipsByNode(tree);
  std::vector<int> keptCounts(tree.size());
  for (int node = tree.size() - 1; node >= 0; --node) {
    keptCounts[node] += tree.isTip(node) && isKept[node];
    if (node > 0) keptCounts[tree.parents[node]] += keptCounts[node];
  }
  std::vector<bool> isRemoved(tree.size());
  for (int node = 1; node < tree.size(); ++node) {
    const int parent = tree.parents[node];
    const bool isRemovable = tipCounts[node] < tipCounts[parent] || singleChildNodes == SingleChildNodes::remove;
    if (keptCounts[node] == keptCounts[parent] && isRemovable) isRemoved[parent] = true;
  }
  TreeBuilder builder(tree);
  std::vector<int> copies(tree.size());
  // The only remaining child of a removed node is the next node to be copied.
  double removedLength = -0.0;
  for (int node = 0, copyCount = 0; node < tree.size(); ++node) {
    if (keptCounts[node] == 0) continue;
    const int parent = node == 0 ? -1 : copies[tree.parents[node]];
    const double length = removedLength + tree.lengths[node];
    builder.mapBranch(node, copyCount);
    copies[node] = isRemoved[node] ? parent : builder.copyNode(parent, node, length);
    copyCount += !isRemoved[node];
    removedLength = isRemoved[node] ? length : -0.0;
  }
  EditedTree pruned = builder.finish(tree.rooting);
  if (!isRooted(tree)) return composeEdits(pruned, unroot(pruned.tree));
  if (!isRooted(pruned.tree)) pruned.tree.rooting = Rooting::rooted;
  return pruned;
}

}  // namespace

int findCommonAncestor(const Tree& tree, std::span<const std::string> tips) {
  const auto [first, last] = std::ranges::minmax(findTips(tree, tips));
  return findCommonAncestor(tree, first, last);
}

Tree extractClade(const Tree& tree, int node) {
  if (node < 0 || node >= tree.size()) {
    failOption("node", node, formatText("must be a node index from 0 to {}, not {}.", tree.size() - 1, node));
  }
  const int end = findCladeEnd(tree, node);
  const auto slice = [&]<class Column>(const Column& column) {
    return column.empty() ? Column() : Column(column.begin() + node, column.begin() + end);
  };
  Tree clade{.parents = slice(tree.parents),
             .lengths = slice(tree.lengths),
             .labels = sliceText(tree.labels, node, end),
             .annotations = sliceText(tree.annotations, node, end),
             .name = tree.name,
             .rooting = node == 0 ? tree.rooting : Rooting::rooted,
             .simulated = tree.simulated,
             .weight = tree.weight,
             .roundingErrors = slice(tree.roundingErrors)};
  for (int& parent : clade.parents) parent = std::max(parent - node, -1);
  return clade;
}

EditedTree keepTips(const Tree& tree, const std::vector<bool>& isKept) {
  return pruneTree(tree, isKept, SingleChildNodes::keep);
}

EditedTree dropTips(const Tree& tree, std::span<const std::string> tips) {
  std::vector<bool> isKept(tree.size(), true);
  for (const int tip : findTips(tree, tips)) isKept[tip] = false;
  if (std::ranges::count(isKept, false) == tree.tipCount()) {
    fail(code::tooFewTips, "`dropTips` would leave no tip. Keep at least one.");
  }
  return keepTips(tree, isKept);
}

EditedTree dropExtinctTips(const Tree& tree) {
  requireLengths(tree, "`dropExtinctTips`");
  requireRooted(tree, "`dropExtinctTips`");
  const auto isExtant = isUltrametric(tree) ? std::vector<bool>(tree.size(), true) : findExtantTips(tree);
  const auto tips = listTips(tree);
  const auto extantCount = std::ranges::count_if(tips, [&](int tip) { return isExtant[tip]; });
  if (extantCount < std::min<std::ptrdiff_t>(2, std::ssize(tips))) {
    fail(code::tooFewTips,
         formatText("Only 1 of the {} tips is at the greatest depth, so `dropExtinctTips` would leave no tree. If the "
                    "lengths are substitutions, use `dateTree`.",
                    tips.size()));
  }
  return pruneTree(tree, isExtant, SingleChildNodes::remove);
}

Tree rescale(Tree tree, double factor) {
  if (std::ranges::all_of(tree.lengths, [](double length) { return std::isnan(length); })) {
    requireLengths(tree, "`rescale`");
  }
  for (double& length : tree.lengths) {
    const double scaled = length * factor;
    if (std::isinf(scaled) || (scaled == 0 && length != 0)) {
      fail(code::invalidOption,
           formatText("A factor of {} makes the branch length {} overflow or underflow.", factor, length));
    }
    length = scaled;
  }
  for (double& error : tree.roundingErrors) error *= factor;
  return tree;
}

Tree rescaleToHeight(Tree tree, double height) {
  requireSignedLengths(tree, "`rescale`");
  const double currentHeight = computeTipDepthRange(tree).maximum;
  if (currentHeight <= 0) fail(code::unsuitableTree, "The tree's height is 0, so no factor can change it.");
  return rescale(std::move(tree), height / currentHeight);
}

Tree makeUltrametric(Tree tree, double tolerance) {
  requireSignedLengths(tree, "`makeUltrametric`");
  requireRooted(tree, "`makeUltrametric`");
  const auto [minimum, height] = computeTipDepthRange(tree);
  if (const double spread = height - std::max(minimum, 0.0); spread > tolerance * std::max(height, 0.0)) {
    fail(code::notUltrametric,
         formatText("Tip depths range from {} to {}, which is {}% of the height, and `tolerance` is {}. "
                    "`makeUltrametric` only corrects rounding: use `dropExtinctTips` for fossils or serial samples, "
                    "and `dateTree` for lengths in substitutions.",
                    minimum, height, std::round(1000 * spread / height) / 10, tolerance));
  }
  const auto ages = computeNodeAges(tree);
  for (int node = 0, crown = findCrown(tree); node < tree.size(); ++node) {
    double& length = tree.lengths[node];
    length = node > crown ? ages[tree.parents[node]] - ages[node] : std::max(length, 0.0);
  }
  tree.roundingErrors.clear();
  return tree;
}

}  // namespace cladence
