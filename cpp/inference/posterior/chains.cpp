#include "inference/posterior/chains.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "models/registry.hpp"

namespace cladence {
namespace {

/// Runs one chain, and appends its records to a trace.
class ChainRunner {
 public:
  ChainRunner(PosteriorTarget& target, const ChainRequest& request, ChainTrace& trace)
      : target_(target),
        request_(request),
        kernel_(request.kernel),
        mixture_(kernel_.components, target.space()),
        trace_(trace) {}

  void runChain(std::size_t index, Random& random) {
    const std::size_t dimension = target_.space().size();
    current_.point.assign_range(std::span(request_.starts.points).subspan(index * dimension, dimension));
    if (request_.starts.logLikelihoods.empty()) {
      current_.density = target_.evaluate(current_.point);
    } else {
      current_.density = {target_.space().computeLogPrior(current_.point), request_.starts.logLikelihoods[index]};
    }
    updateLogWeight(current_);
    for (int record = 0; record < request_.recordCount; ++record) {
      for (int step = 0; step < request_.stepsPerRecord; ++step) takeStep(random);
      recordState();
    }
  }

 private:
  struct State {
    Point point;
    PosteriorTarget::Density density;
    StudentMixture::Evaluation mixtureTerms;
    double logWeight = 0;
  };

  void updateLogWeight(State& state) {
    if (state.density.logPrior > -infinity) mixture_.evaluate(state.point, state.mixtureTerms);
    const double logTarget = state.density.logPrior + kernel_.inverseTemperature * state.density.logLikelihood;
    state.logWeight = std::isfinite(logTarget) ? logTarget - state.mixtureTerms.logDensity : -infinity;
  }

  /// Both moves are reversible with respect to the mixture, so both are accepted by the ratio of weights.
  void takeStep(Random& random) {
    const bool isGlobal = random.uniform() < kernel_.globalShare;
    proposal_.point.resize(current_.point.size());
    if (isGlobal) {
      mixture_.drawPoint(random, proposal_.point);
    } else {
      // A long tail of small steps frees a chain from a ridge that is narrower than its component.
      const double stepSize = std::min(2 * kernel_.stepSize * std::exp(-random.exponential()), 1.0);
      mixture_.movePoint(random, current_.mixtureTerms, stepSize, proposal_.point);
    }
    proposal_.density = target_.evaluate(proposal_.point);
    updateLogWeight(proposal_);
    if (std::isnan(proposal_.density.logLikelihood)) recordFailure();
    trace_.proposalLogWeights.push_back(isGlobal ? proposal_.logWeight : notANumber);

    MoveCounts& counts = trace_.counts;
    ++(isGlobal ? counts.globalProposed : counts.localProposed);
    if (proposal_.logWeight + random.exponential() > current_.logWeight) {
      ++(isGlobal ? counts.globalAccepted : counts.localAccepted);
      std::swap(current_, proposal_);
      quantities_.clear();
    }
  }

  void recordFailure() {
    ++trace_.counts.solverFailures;
    if (std::exchange(hasFailed_, true)) return;
    trace_.failedPoints.append_range(proposal_.point);
    trace_.failedLogWeights.push_back(proposal_.density.logPrior - proposal_.mixtureTerms.logDensity);
  }

  void recordState() {
    trace_.states.points.append_range(current_.point);
    trace_.states.logLikelihoods.push_back(current_.density.logLikelihood);
    trace_.logWeights.push_back(current_.logWeight);
    if (!request_.recordsQuantities) return;
    if (quantities_.empty()) {
      target_.space().expandPoint(current_.point, values_);
      quantities_ = target_.space().computeQuantities(values_);
    }
    trace_.quantities.append_range(quantities_);
  }

  PosteriorTarget& target_;
  const ChainRequest& request_;
  const SamplerKernel& kernel_;
  StudentMixture mixture_;
  ChainTrace& trace_;
  State current_;
  State proposal_;
  Values values_;
  /// Of `current_`; empty until they are needed.
  Values quantities_;
  bool hasFailed_ = false;
};

void appendPriorStates(PosteriorTarget& target, int count, Random& random, ChainTrace& trace) {
  for (int record = 0; record < count; ++record) {
    const Point point = target.space().extractPoint(target.space().drawFromPrior(random));
    const double logLikelihood = target.evaluate(point).logLikelihood;
    if (std::isnan(logLikelihood)) ++trace.counts.solverFailures;
    trace.states.points.append_range(point);
    trace.states.logLikelihoods.push_back(logLikelihood);
  }
}

}  // namespace

ChainTrace advanceChains(ChainRequest request) {
  PosteriorTarget target(std::move(request.problem));
  ChainTrace trace;
  for (int index = 0; index < request.chainCount; ++index) {
    Random random = createChainRandom(request.seed, request.stream, request.firstChain + index);
    if (request.kernel.components.empty()) {
      appendPriorStates(target, request.recordCount, random, trace);
    } else {
      ChainRunner(target, request, trace).runChain(index, random);
    }
  }
  return trace;
}

Series drawPriorQuantities(const PriorDrawRequest& request) {
  const auto model = createModel(request.model);
  const ParameterSpace space(*model, request.layout);
  Series quantities;
  for (int index = 0; index < request.replicates.count; ++index) {
    Random random(request.replicates.seed, request.replicates.first + index);
    quantities.append_range(space.computeQuantities(space.drawFromPrior(random)));
  }
  return quantities;
}

Random createChainRandom(double seed, double stream, int chain) {
  constexpr int chainBits = 16;
  return {seed, ((static_cast<std::uint64_t>(stream) + 1) << chainBits) + static_cast<std::uint64_t>(chain + 1)};
}

}  // namespace cladence
