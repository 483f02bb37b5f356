#include <string>
#include <utility>
#include <vector>

#include "bindings/expose.hpp"
#include "inference/fitted_model.hpp"
#include "models/lineages/branch_rates.hpp"
#include "models/lineages/tip_rates.hpp"

namespace cladence::lineages {
namespace {

struct BranchRateRequest {
  Tree tree;
  FittedModel fit;
};

BranchRates estimateRatesOfFit(BranchRateRequest request) {
  Data data;
  data.trees.push_back(std::move(request.tree));
  const Observations observations(std::move(data), request.fit.scheme);
  return estimateBranchRates(*restoreModel(request.fit, observations), observations);
}

struct AnnotationRequest {
  Tree tree;
  std::vector<std::string> annotations;
};

Tree replaceAnnotations(AnnotationRequest request) {
  request.tree.annotations = {};
  for (const std::string& annotation : request.annotations) request.tree.annotations.push(annotation);
  return std::move(request.tree);
}

}  // namespace
}  // namespace cladence::lineages

EMSCRIPTEN_BINDINGS(lineages) {
  using namespace cladence;
  expose<lineages::estimateRatesOfFit>("estimateBranchRates");
  expose<lineages::computeTipRates>("computeTipRates");
  expose<lineages::replaceAnnotations>("replaceAnnotations");
}
