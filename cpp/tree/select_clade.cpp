#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "tree/checks.hpp"
#include "tree/clades.hpp"
#include "tree/edits.hpp"
#include "tree/find_tips.hpp"

namespace cladence {
namespace {

std::vector<std::string> listTipLabels(const Tree& tree, int node) {
  std::vector<std::string> labels;
  for (int tip = node, end = findCladeEnd(tree, node); tip < end; ++tip) {
    if (tree.isTip(tip)) labels.emplace_back(tree.labels[tip]);
  }
  return labels;
}

struct CladeTally {
  double weight = 0;
  const Tree* firstTree = nullptr;
  int node = 0;
};

std::vector<std::string> resolveTips(std::span<const Tree> trees, const std::vector<std::string>& tips) {
  // The key is a clade's sorted labels, each followed by a line break, which no label contains.
  std::map<std::string, CladeTally> tallies;
  std::vector<std::string> exactClade;
  forEachInSet(trees, [&](const Tree& tree) {
    if (!exactClade.empty()) return;
    const auto nodes = findTips(tree, tips);
    const std::set<int> distinctNodes(nodes.begin(), nodes.end());
    const int ancestor = findCommonAncestor(tree, *distinctNodes.begin(), *distinctNodes.rbegin());
    auto labels = listTipLabels(tree, ancestor);
    if (labels.size() == distinctNodes.size() && labels.size() >= 3) exactClade = labels;
    std::string key;
    for (const auto& label : std::multiset(labels.begin(), labels.end())) (key += label) += '\n';
    tallies.try_emplace(std::move(key), CladeTally{0, &tree, ancestor}).first->second.weight += tree.weight;
  });
  if (!exactClade.empty()) return exactClade;
  const auto& best =
      std::ranges::max_element(tallies, {}, [](const auto& entry) { return entry.second.weight; })->second;
  return listTipLabels(*best.firstTree, best.node);
}

}  // namespace

CladeSelection selectClade(const SelectCladeRequest& request) {
  const Tree& first = request.trees.front();
  const auto tips = request.tips.value_or(std::vector<std::string>());
  const int firstNode = request.label ? findLabel(first, *request.label) : findCommonAncestor(first, tips);
  // One tree needs no lookup by name, so its clade may contain unnamed tips and duplicate names.
  if (request.trees.size() == 1) return {{extractClade(first, firstNode)}, listTipLabels(first, firstNode), 1};

  CladeSelection selection{.tips = request.label ? listTipLabels(first, firstNode) : resolveTips(request.trees, tips)};
  double totalWeight = 0;
  forEachInSet(request.trees, [&](const Tree& tree) {
    const auto nodes = findTips(tree, selection.tips);
    const auto [firstTip, lastTip] = std::ranges::minmax(nodes);
    const int ancestor = findCommonAncestor(tree, firstTip, lastTip);
    Tree clade = extractClade(tree, ancestor);
    totalWeight += tree.weight;
    if (clade.tipCount() == std::ssize(nodes)) {
      selection.cladeShare += tree.weight;
    } else {
      std::vector<bool> isKept(clade.size());
      for (const int node : nodes) isKept[node - ancestor] = true;
      clade = keepTips(clade, isKept).tree;
    }
    selection.trees.push_back(std::move(clade));
  });
  if (totalWeight > 0) selection.cladeShare /= totalWeight;
  return selection;
}

}  // namespace cladence
