#include "inference/adequacy.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "models/registry.hpp"
#include "numeric/samples.hpp"
#include "numeric/sorting.hpp"
#include "statistics/balance.hpp"
#include "statistics/beta.hpp"
#include "statistics/gamma.hpp"
#include "statistics/monte_carlo.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

struct Statistic {
  const char* name;
  double TreeSummaries::* value;
  bool needsDates = false;
  /// Null for the conditioning of the plan.
  const char* conditionOn = nullptr;
  bool isOneSided = false;
};

constexpr std::array statistics{
    Statistic{"gamma", &TreeSummaries::gamma, true},
    Statistic{"tipCount", &TreeSummaries::tipCount, true, "age"},
    Statistic{"treeAge", &TreeSummaries::treeAge, true, "tips"},
    Statistic{"beta", &TreeSummaries::beta},
    Statistic{"colless", &TreeSummaries::colless},
    Statistic{.name = "branchLengths", .value = &TreeSummaries::branchLengths, .isOneSided = true},
};

constexpr int lengthCount = 32;
constexpr int ageCount = 51;
/// A P-value needs only the order, so a simulated clade is not followed beyond this many times the observed species.
constexpr double maxSpeciesRatio = 10;

double computeMeanOrNaN(const std::vector<double>& values) { return values.empty() ? notANumber : computeMean(values); }

double computeMeanOrigin(const Observations& observations) {
  std::vector<double> origins;
  for (const DatedTree& tree : observations.getDatedTrees("`testAdequacy`")) origins.push_back(tree.origin);
  return computeMean(origins);
}

std::vector<double> listBranchLengths(std::span<const Tree> trees) {
  std::vector<double> lengths;
  for (const Tree& tree : trees)
    forEachBranchLength(tree, [&](double length, bool /*isPendant*/) { lengths.push_back(length); });
  return lengths;
}

/// Returns, for each of the increasing `edges`, how many of `values` are at most that edge.
Series countCumulative(std::span<const double> values, std::span<const double> edges) {
  Series counts(edges.size() + 1);
  for (const double value : values) ++counts[countBelow(edges, value)];
  counts.pop_back();
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  return counts;
}

/// Leaves out `tipCount` and `treeAge`, which need other conditionings.
TreeSummaries summarizeTrees(const Observations& observations, const AdequacyPlan& plan) {
  std::vector<double> valuesByTree;
  for (const Tree& tree : observations.trees()) valuesByTree.push_back(computeCollessIndex(tree).value_or(notANumber));
  TreeSummaries summaries{.beta = estimatePooledBeta(observations.trees()).value_or(notANumber),
                          .colless = computeMeanOrNaN(valuesByTree)};
  if (!plan.lengths.empty()) {
    const auto lengths = listBranchLengths(observations.trees());
    summaries.lengthShares = countCumulative(lengths, plan.lengths);
    for (double& share : summaries.lengthShares) share /= static_cast<double>(lengths.size());
    summaries.branchLengths = 0;
  }
  if (plan.ages.empty()) return summaries;

  valuesByTree.clear();
  std::vector<double> splitTimes;
  for (const DatedTree& tree : observations.getDatedTrees("`testAdequacy`")) {
    std::vector<double> ages = tree.ages;
    if (tree.founders == 2) ages.push_back(tree.origin);
    // Negated, so that the splits up to an edge are those before it. The crown counts even where it rounds younger.
    for (const double age : ages) splitTimes.push_back(-age * (1 + 1e-9));
    if (const auto gamma = computeGamma(std::move(ages))) valuesByTree.push_back(*gamma);
  }
  summaries.gamma = computeMeanOrNaN(valuesByTree);
  std::vector<double> edges;
  for (const double age : plan.ages) edges.push_back(-age);
  summaries.lineages = countCumulative(splitTimes, edges);
  for (double& lineages : summaries.lineages) lineages += static_cast<double>(observations.size());
  return summaries;
}

ResamplingDesign withConditioning(ResamplingDesign design, const char* conditionOn) {
  design.conditionOn = conditionOn;
  return design;
}

/// Simulates the summaries at one parameter vector, each under its own conditioning.
class SummarySampler {
 public:
  SummarySampler(const Model& model, const Values& values, const ObservationScheme& scheme, const AdequacyPlan& plan)
      : plan_(plan), shapeSampler_(model, values, scheme, plan.design) {
    if (!std::isnan(plan.observed.tipCount)) {
      ageSampler_.emplace(model, values, scheme, withConditioning(plan.design, "age"));
    }
    if (!std::isnan(plan.observed.treeAge) && plan.design.conditionOn != "tips") {
      try {
        tipSampler_.emplace(model, values, scheme, withConditioning(plan.design, "tips"));
      } catch (const Error&) {
        hasTreeAge_ = false;  // at this posterior draw the number of tips does not determine the age
      }
    }
  }

  TreeSummaries draw(Random& random) {
    Observations observations = shapeSampler_.draw(random);
    TreeSummaries summaries = summarizeTrees(observations, plan_);
    if (tipSampler_) observations = tipSampler_->draw(random);
    if (hasTreeAge_) summaries.treeAge = computeMeanOrigin(observations);
    if (ageSampler_) summaries.tipCount = ageSampler_->drawSpecies(random, maxSpeciesRatio);
    return summaries;
  }

 private:
  const AdequacyPlan& plan_;
  bool hasTreeAge_ = !std::isnan(plan_.observed.treeAge);
  Resampler shapeSampler_;
  std::optional<Resampler> ageSampler_;
  std::optional<Resampler> tipSampler_;
};

/// Sets each `branchLengths` to the largest distance of its `lengthShares` from their mean over all sets.
void measureLengthDistances(std::vector<TreeSummaries>& results, TreeSummaries& observed) {
  for (std::size_t point = 0; point < observed.lengthShares.size(); ++point) {
    double mean = observed.lengthShares[point];
    for (const TreeSummaries& result : results) mean += result.lengthShares[point];
    mean /= static_cast<double>(results.size()) + 1;
    const auto updateDistance = [&](TreeSummaries& summaries) {
      summaries.branchLengths = std::max(summaries.branchLengths, std::abs(summaries.lengthShares[point] - mean));
    };
    std::ranges::for_each(results, updateDistance);
    updateDistance(observed);
  }
}

LineageEnvelope computeEnvelope(const AdequacySummaryRequest& request) {
  LineageEnvelope envelope{request.plan.ages, request.plan.observed.lineages};
  for (std::size_t point = 0; point < envelope.ages.size(); ++point) {
    std::vector<double> lineages;
    lineages.reserve(request.results.size());
    for (const TreeSummaries& result : request.results) lineages.push_back(result.lineages[point]);
    lineages = sortFinite(std::move(lineages));
    envelope.lower.push_back(computeQuantile(lineages, (1 - request.level) / 2));
    envelope.median.push_back(computeQuantile(lineages, 0.5));
    envelope.upper.push_back(computeQuantile(lineages, (1 + request.level) / 2));
  }
  return envelope;
}

}  // namespace

AdequacyPlan planAdequacy(AdequacyPlanRequest request) {
  const Observations observations(std::move(request.data), request.fit.scheme);
  const auto model = restoreModel(request.fit, observations);
  const char* conditionOn = model->canFixTipsAndAge() ? "both" : model->ratesChangeWithTime() ? "age" : "tips";
  AdequacyPlan plan{createDesign(observations, conditionOn)};
  const auto lengths = sortFinite(listBranchLengths(observations.trees()));
  for (int point = 0; point < lengthCount && !lengths.empty(); ++point) {
    plan.lengths.push_back(computeQuantile(lengths, (point + 0.5) / lengthCount));
  }
  for (int point = ageCount - 1; point >= 0 && observations.isDated(); --point) {
    plan.ages.push_back(std::ranges::max(plan.design.origins) * (point / (ageCount - 1.0)));
  }
  plan.observed = summarizeTrees(observations, plan);
  if (observations.isDated()) {
    plan.observed.tipCount = computeMean(listSpeciesCounts(observations.scheme(), observations.tipCounts()));
    try {
      (void)Resampler(*model, model->getGivenValues(), request.fit.scheme, withConditioning(plan.design, "tips"));
      plan.observed.treeAge = computeMeanOrigin(observations);
    } catch (const Error&) {
      plan.observed.treeAge = notANumber;
    }
  }
  for (const Statistic& statistic : statistics) {
    if (!std::isnan(plan.observed.*statistic.value)) continue;
    const char* reason = statistic.needsDates && !observations.isDated() ? "The tree is not dated."
                         : statistic.value == &TreeSummaries::treeAge
                             ? "Under this fit the number of tips does not determine the age."
                         : observations.trees().empty() ? "Branching times do not give it."
                                                        : "The tree is too small for it, or has a polytomy.";
    plan.leftOut.push_back({statistic.name, reason});
  }
  return plan;
}

ReplicateBatch<TreeSummaries> runAdequacy(const AdequacyRequest& request) {
  const auto model = createModel(request.fit.model);
  Values values = model->getGivenValues();
  std::optional<SummarySampler> sampler;
  if (request.draws.empty()) sampler.emplace(*model, values, request.fit.scheme, request.plan);
  return runReplicates(request.replicates, [&](int /*replicate*/, Random& random) {
    if (!request.draws.empty()) {
      const int draw = random.below(std::ssize(request.draws.begin()->second));
      for (std::size_t index = 0; index < values.size(); ++index) {
        const auto column = request.draws.find(model->parameters().getLabel(index));
        if (column != request.draws.end()) values[index] = column->second.at(draw);
      }
      sampler.emplace(*model, values, request.fit.scheme, request.plan);
    }
    return sampler->draw(random);
  });
}

Adequacy summarizeAdequacy(AdequacySummaryRequest request) {
  AdequacyPlan& plan = request.plan;
  measureLengthDistances(request.results, plan.observed);
  const double significance = (1 - request.level) * (1 + 1e-9);
  Adequacy adequacy{.leftOut = plan.leftOut};
  std::string undecided;
  for (const Statistic& statistic : statistics) {
    const double observed = plan.observed.*statistic.value;
    if (std::isnan(observed)) continue;
    std::vector<double> simulated;
    for (const TreeSummaries& result : request.results) {
      if (std::isfinite(result.*statistic.value)) simulated.push_back(result.*statistic.value);
    }
    if (simulated.empty()) {
      adequacy.leftOut.push_back({statistic.name, "No replicate gave it."});
      continue;
    }
    const auto [pValue, isUpperBound] =
        (statistic.isOneSided ? computeUpperTail : computeTwoSidedPValue)(simulated, observed);
    const double minPValue = (statistic.isOneSided ? 1.0 : 2.0) / (static_cast<double>(simulated.size()) + 1);
    std::optional<bool> rejected;
    if (minPValue <= significance) {
      rejected = pValue <= significance;
    } else {
      undecided += formatText("{}{}", undecided.empty() ? "" : ", ", statistic.name);
    }
    adequacy.statistics.push_back({statistic.name,
                                   {observed, std::move(simulated), pValue, isUpperBound, rejected,
                                    statistic.conditionOn ? statistic.conditionOn : plan.design.conditionOn}});
  }
  if (!undecided.empty()) {
    adequacy.warnings.push_back(
        {"too-few-replicates", formatText("With {} replicates no P-value can reach {}, so there is no verdict for {}.",
                                          request.results.size(), 1 - request.level, undecided)});
  }
  if (!plan.ages.empty()) adequacy.envelope = computeEnvelope(request);
  return adequacy;
}

}  // namespace cladence
