#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "models/waiting_time/bundle_solver.hpp"
#include "models/waiting_time/chain_search.hpp"
#include "models/waiting_time/survival_solver.hpp"

namespace cladence {

/// The steps of the survival equation give the scale on which a branch's likelihood varies with its bottom age.
inline constexpr std::size_t stepsPerExactPanel = 5;

/// Caps the step limit of a search, and so the memory of the adjoint pass, which stores every step.
inline constexpr double maxSplitsForStepLimit = 5000;

/// `size` is at least the number of phases. The phases beyond those are unreachable.
template <int size>
class ExtinctionLikelihood final : public Likelihood {
 public:
  ExtinctionLikelihood(const ChainModel& model, const Observations& observations)
      : model_(model),
        observations_(observations),
        branches_(observations.getBranches(model.spec().model)),
        internalBranches_(observations, model.spec().model),
        oldestOrigin_(observations.getOldestOrigin(model.spec().model)) {}

  double evaluateExact(const Values& values) override { return sumLogLikelihood(values, finestLevel, nullptr); }

  void setLevel(int level) override {
    level_ = level;
    if (level == finestLevel) return;
    // Errors grow with the number of branches, and fall with about the 6th power of the step and panel widths.
    const double sizeFactor = std::pow(std::max(branches_.splits / 500, 1.0), 1.0 / 6);
    coarseness_ = level == 0 ? 1 : 1.3 * std::pow(0.65, level) / sizeFactor;
    const double refinement = std::ldexp(sizeFactor, level);
    // Interpolation in the bottom age errs most, so lengths are compressed one level lower.
    const int lengthLevel = std::clamp(std::ilogb(1.5 * refinement) - 1, 0, finestLevel);
    const double offset = (internalBranches_.getMedianBottomAge() + 1e-4 * oldestOrigin_) / (2 * refinement);
    const double logRange = std::log1p(internalBranches_.getMaxBottomAge() / offset);
    // Each level must reduce the error, or the search moves to the finest.
    const int panelCount = std::max(static_cast<int>(std::ceil(refinement * logRange / 7)), 1 << level);
    std::vector<double> edges;
    for (int panel = 1; panel <= panelCount; ++panel)
      edges.push_back(offset * std::expm1(logRange * panel / panelCount));
    pendantBundle_ = bundlePendantBranches(compress(branches_.pendant, branches_.longest, lengthLevel));
    bundles_.clear();
    internalBranches_.forEachBundle(edges, offset, lengthLevel,
                                    [&](Bundle bundle) { bundles_.push_back(std::move(bundle)); });
  }

  double evaluateApproximate(const Values& values) override { return sumLogLikelihood(values, level_, nullptr); }
  bool hasGradient() const override { return true; }

  double evaluateWithGradient(const Values& values, Values& gradient) override {
    return sumLogLikelihood(values, level_, &gradient);
  }

 private:
  void setRates(const Chain& chain, double mu) {
    rates_.leaving.fill(std::ranges::max(chain.rates) + mu);
    for (int phase = 0; phase < chain.size(); ++phase) {
      rates_.leaving[phase] = chain.rates[phase] + mu;
      rates_.onward[phase] = chain.getOnwardRate(phase);
      rates_.exits[phase] = chain.getExitRate(phase);
    }
  }

  void forEachExactBundle(const std::function<void(Bundle)>& visit) {
    const auto& pieces = survivalSolver_.getTrajectory().pieces;
    std::vector<double> edges;
    for (std::size_t index = stepsPerExactPanel; index < pieces.size(); index += stepsPerExactPanel)
      edges.push_back(pieces[index].step.start);
    edges.push_back(infinity);
    internalBranches_.forEachBundle(edges, oldestOrigin_, finestLevel, visit);
  }

  /// `gradient` may be null.
  double sumPendantBundle(const Bundle& bundle, const std::array<double, size>& sampled, radau::Stepping stepping,
                          PhaseRatesGradient* gradient) {
    const double end = std::max(bundle.getMaxLength(), stepping.firstStep);
    stepping.stops = {&end, 1};
    const double total = bundleSolver_.solve(bundle, sampled, stepping, gradient != nullptr);
    if (gradient) bundleSolver_.addGradient(*gradient);
    return total;
  }

  double sumInternalBundle(const Bundle& bundle, radau::Stepping stepping, PhaseRatesGradient* gradient) {
    const double end = bundle.getMaxLength();
    stepping.stops = {&end, 1};
    // Where the first exit rate is near 0, D[0] starts as a power of the length, so short branches need short steps.
    const double minLength = bundle.resolution > 0 ? bundle.resolution : bundle.terms.front().length;
    const double relativeExit = rates_.exits[0] / (std::ranges::max(rates_.exits) + 1e-300);
    stepping.firstStep = std::min(stepping.firstStep, std::max(minLength, branches_.shortest) / 2 +
                                                          std::sqrt(std::sqrt(relativeExit)) * stepping.firstStep);
    const double total = bundleSolver_.solve(bundle, rates_.exits, stepping, gradient != nullptr);
    if (!gradient) return total;
    const auto byInitial = bundleSolver_.addGradient(*gradient);
    for (int phase = 0; phase < size; ++phase) gradient->byExit[phase] += byInitial[phase];
    return total;
  }

  double sumLogLikelihood(const Values& values, int level, Values* gradient) {
    const bool isExact = level == finestLevel;
    const SolverOptions options =
        isExact ? SolverOptions()
                : SolverOptions::forSearch(coarseness_, std::min(branches_.splits, maxSplitsForStepLimit));
    const Chain chain = model_.toChain(values);
    setRates(chain, values.back());
    PhaseRatesGradient byRates;
    PhaseRatesGradient* const ratesGradient = gradient ? &byRates : nullptr;

    // A bundle combines the bottom age of one branch with the length of another, so it may extend beyond the origin.
    const double maxAge = std::max(oldestOrigin_, internalBranches_.getMaxBottomAge() + branches_.longest);
    const double relativeStep = 0.64 * options.coarseness;
    const radau::Stepping stepping{
        relativeStep / (std::ranges::max(rates_.leaving) + 1 / maxAge), relativeStep, {&maxAge, 1}, options};
    std::array<double, size> sampled{};
    std::fill_n(sampled.begin(), chain.size(), observations_.samplings().front().fraction);
    survivalSolver_.solve(sampled, stepping, gradient != nullptr);

    double total = 0;
    const auto addBundle = [&](const Bundle& bundle) { total += sumInternalBundle(bundle, stepping, ratesGradient); };
    if (isExact) {
      total += sumPendantBundle(bundlePendantBranches(branches_.pendant), sampled, stepping, ratesGradient);
      forEachExactBundle(addBundle);
    } else {
      total += sumPendantBundle(pendantBundle_, sampled, stepping, ratesGradient);
      std::ranges::for_each(bundles_, addBundle);
    }
    if (observations_.condition() != Condition::none) {
      for (const DatedTree& tree : observations_.getDatedTrees(model_.spec().model))
        total += survivalSolver_.getTrajectory().addLogTerm(tree.origin, -tree.founders);
    }
    if (!gradient) return total;

    survivalSolver_.addGradient(byRates);
    Chain byChain{Values(chain.size()), Values(chain.size() - 1)};
    addGradient(chain, byRates.byGenerator, byRates.byExit, byChain);
    const auto& byDiagonal = byRates.byGenerator.diagonal;
    *gradient = flattenChain(byChain, {-std::accumulate(byDiagonal.begin(), byDiagonal.begin() + chain.size(), 0.0)});
    return total;
  }

  const ChainModel& model_;
  const Observations& observations_;
  const Branches& branches_;
  DatedBranches internalBranches_;
  double oldestOrigin_;
  int level_ = 0;
  double coarseness_ = 1;
  Bundle pendantBundle_;
  std::vector<Bundle> bundles_;
  PhaseRates<size> rates_;
  SurvivalSolver<size> survivalSolver_{rates_};
  BundleSolver<size> bundleSolver_{rates_, survivalSolver_.getTrajectory()};
};

/// For more than 4 phases. It has its own file, which is compiled for size.
std::unique_ptr<Likelihood> createLongChainLikelihood(const ChainModel& model, const Observations& observations);

}  // namespace cladence
