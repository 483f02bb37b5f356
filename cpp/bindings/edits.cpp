#include "tree/edits.hpp"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bindings/expose.hpp"
#include "tree/clades.hpp"
#include "tree/find_tips.hpp"
#include "tree/reroot.hpp"

using namespace cladence;

// Of the optional fields of a request, at most one is given.
namespace cladence::requests {

struct ExtractClade {
  Tree tree;
  std::optional<std::vector<std::string>> tips;
  std::optional<std::string> label;
  std::optional<int> node;
};

struct DropTips {
  Tree tree;
  std::vector<std::string> tips;
};

struct DropOutgroup {
  Tree tree;
  std::vector<std::string> outgroup;
};

/// Without an outgroup, the root goes to the midpoint.
struct Reroot {
  Tree tree;
  std::optional<std::vector<std::string>> outgroup;
};

struct Rescale {
  Tree tree;
  std::optional<double> factor;
  std::optional<double> height;
};

struct MakeUltrametric {
  Tree tree;
  double tolerance = 0;
};

}  // namespace cladence::requests

namespace {

Tree runExtractClade(const requests::ExtractClade& request) {
  const auto& [tree, tips, label, node] = request;
  return extractClade(tree, tips    ? findCommonAncestor(tree, *tips)
                            : label ? findLabel(tree, *label)
                                    : node.value_or(0));
}

Tree runDropTips(const requests::DropTips& request) { return dropTips(request.tree, request.tips).tree; }

Tree runDropExtinctTips(const Tree& tree) { return dropExtinctTips(tree).tree; }

Tree runDropOutgroup(const requests::DropOutgroup& request) { return extractIngroup(request.tree, request.outgroup); }

Tree runReroot(const requests::Reroot& request) {
  return (request.outgroup ? rootOnOutgroup(request.tree, *request.outgroup) : rootAtMidpoint(request.tree)).tree;
}

Tree runRescale(requests::Rescale request) {
  return request.height ? rescaleToHeight(std::move(request.tree), *request.height)
                        : rescale(std::move(request.tree), request.factor.value_or(1));
}

Tree runMakeUltrametric(requests::MakeUltrametric request) {
  return makeUltrametric(std::move(request.tree), request.tolerance);
}

}  // namespace

EMSCRIPTEN_BINDINGS(edits) {
  expose<runExtractClade>("extractClade");
  expose<runDropTips>("dropTips");
  expose<runDropExtinctTips>("dropExtinctTips");
  expose<runDropOutgroup>("dropOutgroup");
  expose<runReroot>("reroot");
  expose<runRescale>("rescale");
  expose<runMakeUltrametric>("makeUltrametric");
  expose<selectClade>("selectClade");
  expose<splitClades>("splitClades");
}
