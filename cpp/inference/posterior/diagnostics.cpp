#include "inference/posterior/diagnostics.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "numeric/constants.hpp"
#include "numeric/roots.hpp"
#include "numeric/samples.hpp"

namespace cladence {
namespace {

std::span<const double> getChain(std::span<const double> values, int chainCount, int chain) {
  const std::size_t length = values.size() / chainCount;
  return values.subspan(chain * length, length);
}

double computeDriftScore(std::span<const double> values, int chainCount) {
  const std::size_t third = std::max<std::size_t>(values.size() / chainCount / 3, 1);
  std::vector<double> changes(chainCount);
  for (int chain = 0; chain < chainCount; ++chain) {
    const auto records = getChain(values, chainCount, chain);
    changes[chain] = computeMean(records.last(third)) - computeMean(records.first(third));
  }
  return std::abs(computeMean(changes)) * std::sqrt(chainCount) / computeStandardDeviation(changes);
}

/// Returns the effective sample size of one quantity, and adds it to the minimum and the drift of `assessment`.
double assessQuantity(std::span<const double> values, int chainCount, ChainAssessment& assessment) {
  const bool isFinite = std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
  if (!isFinite || std::ranges::min(values) == std::ranges::max(values)) return notANumber;
  const auto ranks = computeRanks(values);
  const double size = std::min(estimateEffectiveSize(values, chainCount), estimateEffectiveSize(ranks, chainCount));
  assessment.minEffectiveSize = std::min(assessment.minEffectiveSize, size);
  assessment.driftScore = std::fmax(assessment.driftScore, computeDriftScore(ranks, chainCount));
  return size;
}

/// Bridge sampling (Meng and Wong 1996) between the chains' records and the independent proposals.
class BridgeSampler {
 public:
  BridgeSampler(const ChainAssessmentRequest& request, double effectiveRecordCount)
      : request_(request),
        proposalCount_(static_cast<double>(
            std::ranges::count_if(request.proposalLogWeights, [](double value) { return !std::isnan(value); }))),
        logSizeRatio_(std::log(effectiveRecordCount / proposalCount_)) {}

  double estimateLogMarginalLikelihood() const {
    const auto computeImbalance = [&](double logEstimate) {
      const Sums sums = sumTerms(request_.logWeights, request_.proposalLogWeights, logEstimate);
      return std::log(sums.proposals / sums.proposalCount) - logSizeRatio_ -
             std::log(sums.records / static_cast<double>(request_.logWeights.size()));
    };
    // The imbalance falls with a slope between -2 and 0, and of about -1 near its root.
    double start = computeMean(sortFinite(request_.logWeights));
    const double direction = computeImbalance(start) > 0 ? 1 : -1;
    for (int step = 1; step < 1000; step *= 2) {
      const double end = start + direction * step;
      if (direction * computeImbalance(end) <= 0) {
        return findRoot(computeImbalance, std::min(start, end), std::max(start, end), 1e-4);
      }
      start = end;
    }
    return notANumber;
  }

  /// The delta method over chains, which accounts for autocorrelation and for proposals that became records.
  double estimateError(double logEstimate) const {
    const int chainCount = request_.chainCount;
    const Sums total = sumTerms(request_.logWeights, request_.proposalLogWeights, logEstimate);
    double variance = 0;
    for (int chain = 0; chain < chainCount; ++chain) {
      const Sums sums = sumTerms(getChain(request_.logWeights, chainCount, chain),
                                 getChain(request_.proposalLogWeights, chainCount, chain), logEstimate);
      const double influence = sums.proposals / total.proposals - sums.proposalCount / proposalCount_ -
                               sums.records / total.records + 1.0 / chainCount;
      variance += influence * influence;
    }
    return std::sqrt(variance);
  }

 private:
  /// Of the probability that each point came from the other sample.
  struct Sums {
    double records = 0;
    double proposals = 0;
    double proposalCount = 0;
  };

  Sums sumTerms(std::span<const double> records, std::span<const double> proposals, double logEstimate) const {
    const double shift = logSizeRatio_ - logEstimate;
    Sums sums;
    for (const double logWeight : records) sums.records += 1 / (1 + std::exp(logWeight + shift));
    for (const double logWeight : proposals) {
      if (std::isnan(logWeight)) continue;
      sums.proposals += 1 / (1 + std::exp(-logWeight - shift));
      ++sums.proposalCount;
    }
    return sums;
  }

  const ChainAssessmentRequest& request_;
  double proposalCount_;
  double logSizeRatio_;
};

}  // namespace

double estimateEffectiveSize(std::span<const double> values, int chainCount) {
  std::vector<double> means(chainCount);
  for (int chain = 0; chain < chainCount; ++chain) means[chain] = computeMean(getChain(values, chainCount, chain));
  const double perChain = std::pow(computeStandardDeviation(values) / computeStandardDeviation(means), 2);
  // Chains share ancestors, so their starts are not credited as independent: one that never moves has `perChain` 1.
  return std::fmin(std::fmax(chainCount * (perChain - 1 / perChain), 1), static_cast<double>(values.size()));
}

std::vector<double> computeRanks(std::span<const double> values) {
  const auto sorted = sortFinite({values.begin(), values.end()});
  std::vector<double> ranks(values.size());
  std::ranges::transform(values, ranks.begin(), [&](double value) {
    return static_cast<double>(std::ranges::lower_bound(sorted, value) - sorted.begin());
  });
  return ranks;
}

ChainAssessment assessChains(const ChainAssessmentRequest& request) {
  const std::size_t size = request.logLikelihoods.size();
  const std::size_t quantityCount = request.quantities.size() / size;
  ChainAssessment assessment{.minEffectiveSize = static_cast<double>(size)};
  std::vector<double> column(size);
  for (std::size_t quantity = 0; quantity < quantityCount; ++quantity) {
    for (std::size_t index = 0; index < size; ++index) {
      column[index] = request.quantities[index * quantityCount + quantity];
    }
    assessment.effectiveSizes.push_back(assessQuantity(column, request.chainCount, assessment));
  }
  assessQuantity(request.logLikelihoods, request.chainCount, assessment);

  const BridgeSampler bridge(request, std::max<double>(assessment.minEffectiveSize, request.chainCount));
  assessment.logMarginalLikelihood = bridge.estimateLogMarginalLikelihood();
  assessment.logMarginalLikelihoodError = bridge.estimateError(assessment.logMarginalLikelihood);
  return assessment;
}

}  // namespace cladence
