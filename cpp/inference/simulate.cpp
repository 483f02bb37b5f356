#include "inference/simulate.hpp"

#include <memory>
#include <utility>

#include "models/dated/protracted_process.hpp"
#include "models/registry.hpp"
#include "models/waiting_time/clock_process.hpp"

namespace cladence {
namespace {

SimulatedTrees drawTrees(Simulator& simulator, const Replicates& replicates) {
  SimulatedTrees simulated;
  for (int index = 0; index < replicates.count; ++index) {
    Random random(replicates.seed, replicates.first + index);
    labelAsSimulated(simulated.trees.emplace_back(simulator.drawTree(random)));
    if (auto states = simulator.getTipStates(); !states.empty()) simulated.tipStates.push_back(std::move(states));
  }
  return simulated;
}

SimulatedTrees drawFromOneLineage(std::unique_ptr<ForwardProcess> process, SimulationDesign design,
                                  const Replicates& replicates) {
  design.fromStem = true;
  return drawTrees(*createForwardSimulator(std::move(process), design, 2), replicates);
}

}  // namespace

SimulationDesign createSimulationDesign(const ObservationScheme& scheme, const SimulationSize& size) {
  SimulationDesign design{.tips = size.tips,
                          .age = size.age,
                          .sampling = scheme.resolveSampling({size.tips.value_or(0)}).front(),
                          .stateFractions = scheme.stateFractions,
                          .condition = scheme.getCondition(),
                          .approach = size.approach,
                          .complete = size.complete};
  if (scheme.stemAge) {
    if (size.age) {
      fail(code::invalidOption, "Give `age` to start from a crown, or `stemAge` to start from a stem, not both.");
    }
    design.age = expandPerTree(*scheme.stemAge, 1, "stemAge").front();
    design.fromStem = true;
  }
  if (!design.tips && !design.age) fail(code::invalidOption, "`tips` or `age` is required.");
  return design;
}

SimulatedTrees simulateModel(const ModelSimulationRequest& request) {
  const auto model = createModel(request.model);
  const Values values = model->getGivenValues();
  const SimulationDesign design = createSimulationDesign(request.scheme, request.size);
  model->requireSupported(design.sampling, design.condition);
  return drawTrees(*model->createSimulator(values, design), request.replicates);
}

SimulatedTrees simulateFullProtracted(const ModelSimulationRequest& request) {
  const SimulationDesign design = createSimulationDesign(request.scheme, request.size);
  return drawFromOneLineage(createProtractedProcess(request.model, design.sampling.fraction), design,
                            request.replicates);
}

SimulatedTrees simulateClocks(const ClockSimulationRequest& request) {
  const SimulationDesign design = createSimulationDesign(request.scheme, request.size);
  Clocks clocks{createClock(request.speciation), request.extinction ? createClock(*request.extinction) : nullptr,
                request.mode == "asymmetric", design.sampling.fraction};
  return drawFromOneLineage(createClockProcess(std::move(clocks)), design, request.replicates);
}

}  // namespace cladence
