// The coalescent point process: a tree is a sequence of tips with an independent node age in each gap between them.
#include <algorithm>
#include <boost/random/binomial_distribution.hpp>
#include <cmath>

#include "models/dated/dated_model.hpp"
#include "models/dated/origin_posterior.hpp"
#include "numeric/random.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

constexpr double maxSimulatedSpecies = maxNodesInTree / 2.0;
constexpr int maxStratifiedAttempts = 20'000;

/// The oldest gap within a run of tips is their common ancestor. In pre-order, each tip directly follows the nodes
/// whose leftmost tip it is, so one pass from the right fills the arrays from the back.
Tree buildTreeFromGaps(const std::vector<double>& gaps, double stemAge) {
  struct PendingNode {
    double age;
    int rightChild;
  };
  std::vector<PendingNode> pending;
  pending.reserve(32);
  Tree tree;
  int node = 2 * static_cast<int>(gaps.size()) + 1;
  tree.parents.resize(node);
  tree.lengths.resize(node);
  // `lengths` holds a node's age until its parent is known.
  for (auto gap = std::ssize(gaps) - 1; gap >= -1; --gap) {
    const double age = gap >= 0 ? gaps[gap] : infinity;
    --node;
    for (; !pending.empty() && pending.back().age <= age; pending.pop_back()) {
      const auto [parentAge, rightChild] = pending.back();
      tree.lengths[--node] = parentAge;
      for (const int child : {node + 1, rightChild}) {
        tree.parents[child] = node;
        tree.lengths[child] = parentAge - tree.lengths[child];
      }
    }
    pending.push_back({age, node});
  }
  tree.parents[0] = -1;
  tree.lengths[0] = stemAge - tree.lengths[0];
  return tree;
}

void shuffle(std::vector<double>& values, Random& random) {
  for (int last = std::ssize(values) - 1; last > 0; --last) std::swap(values[last], values[random.below(last + 1)]);
}

/// Returns the gaps between the species for which `isSampled(index)` holds. It is called in order of index.
std::vector<double> selectSpecies(const std::vector<double>& gaps, auto isSampled) {
  std::vector<double> selected;
  bool hasTip = false;
  double oldest = 0;
  for (int species = 0; species <= std::ssize(gaps); ++species) {
    if (species > 0) oldest = std::max(oldest, gaps[species - 1]);
    if (!isSampled(species)) continue;
    if (std::exchange(hasTip, true)) selected.push_back(oldest);
    oldest = 0;
  }
  return selected;
}

/// Draws a uniform subset of `sampleCount` of `candidateCount` candidates, by deciding on one at each call.
struct SequentialSampler {
  int candidateCount;
  int sampleCount;

  bool drawNext(Random& random) {
    const bool isSampled = sampleCount > 0 && random.below(candidateCount--) < sampleCount;
    sampleCount -= isSampled;
    return isSampled;
  }
};

class DatedSimulator final : public Simulator {
 public:
  DatedSimulator(const DatedModel& model, Values values, const SimulationDesign& design)
      : model_(model),
        values_(std::move(values)),
        design_(design),
        fraction_(design.sampling.fraction),
        // Without an age the origin is a stem, unless that would move the start of a burst off the crown.
        founderCount_(design.fromStem || (!design.age && !model.dependsOnOrigin()) ? 1 : 2),
        speciesCount_(design.sampling.totalSpecies ? design.sampling.totalSpecies : design.tips) {
    if (design.complete || design.approach) {
      failOption(design.complete ? "complete" : "approach", {},
                 formatText("is for waiting-time models and clocks. {} draws the tree of living species directly.",
                            model.spec().model));
    }
    if (design.tips && design.tips > speciesCount_) {
      failOption("tips", design.tips, "must not be more than `sampling.totalSpecies`.");
    }
    if (design.tips && design.tips < founderCount_) failOption("tips", design.tips, "must be at least 2 at a crown.");
    if (speciesCount_ > maxSimulatedSpecies) fail(code::limit, "A simulated clade may have up to 10 million species.");
    if (!design.age) {
      posterior_.emplace(model, values_, *speciesCount_, founderCount_, fraction_);
    } else if (design.condition == Condition::taxa || design.condition == Condition::threeTips) {
      values_ = model.replaceZeroSpeciation(values_, negligibleSpeciation / *design.age);
    }
    setOrigin(design.age ? *design.age : posterior_->getOldestAge());
  }

  Tree drawTree(Random& random) override {
    const SamplingScheme scheme = design_.sampling.scheme;
    if (design_.sampling.totalSpecies && !design_.tips) {
      failOption("tips", {}, "is required with `sampling.totalSpecies`: it is the number of species to keep.");
    }
    if (posterior_) setOrigin(posterior_->draw(random));
    const double speciesCount = speciesCount_ ? *speciesCount_ : drawSpecies(random, infinity);
    if (!(speciesCount <= maxSimulatedSpecies)) {
      fail(code::limit,
           "The process explodes: a tree would have over 10 million tips. Lower the age or the rates, or give `tips`.");
    }
    if (speciesCount > founderCount_ && !(originOdds_.younger() > 0)) {
      fail(code::limit, "With these parameters no lineage ever splits.");
    }
    // Odds increase with age, so a gap holds them in place of its age until sampling has chosen the gaps to keep.
    gaps_.resize(static_cast<std::size_t>(speciesCount) - founderCount_);
    const bool isIncomplete = design_.sampling.totalSpecies > design_.tips;
    if (isIncomplete && scheme == SamplingScheme::stratified) {
      drawStratifiedSample(random);
    } else {
      drawGaps(gaps_, 0, 1, random);
      insertCrown(random);
      if (isIncomplete && scheme == SamplingScheme::diversified) keepOldestGaps(random);
      if (isIncomplete && scheme == SamplingScheme::count) keepRandomSpecies(random);
    }
    for (double& gap : gaps_) gap = gap == infinity ? origin_ : distribution_->invertOdds(gap, origin_);
    return buildTreeFromGaps(gaps_, founderCount_ == 1 ? origin_ : notANumber);
  }

  double drawSpecies(Random& random, double maxSpecies) override {
    if (design_.condition == Condition::threeTips && !(originOdds_.younger() > 0)) {
      fail(code::limit, "With these parameters no lineage ever splits, so a tree never has three tips.");
    }
    double speciesCount = founderCount_;
    int geometricCount = founderCount_;
    if (design_.condition == Condition::threeTips) {
      // The geometric distribution is memoryless. From a crown, the second founder splits first only if the first
      // has no split at all.
      speciesCount = 3;
      if (founderCount_ == 2 && random.uniform() * (2 - originOdds_.younger()) > 1) geometricCount = 1;
    }
    for (; geometricCount > 0; --geometricCount) {
      speciesCount += std::floor(random.exponential() / -originOdds_.logYounger());
    }
    return std::min(speciesCount, maxSpecies);
  }

 private:
  void setOrigin(double origin) {
    origin_ = origin;
    if (!distribution_ || model_.dependsOnOrigin()) {
      // Coarser options would average a covariate.
      const SolverOptions solverOptions = model_.getCovariate() ? SolverOptions() : SolverOptions{.coarseness = 0.25};
      distribution_ = model_.createAgeDistribution(values_, origin, solverOptions);
    }
    originOdds_ = distribution_->at(origin).sampled(fraction_);
  }

  /// Draws the odds of node ages, between two quantiles of their distribution below the origin.
  void drawGaps(std::span<double> gaps, double lowQuantile, double highQuantile, Random& random) const {
    const double younger = originOdds_.younger() / fraction_;
    const double tail = std::exp(originOdds_.logTail());
    for (double& gap : gaps) {
      const double quantile = lowQuantile + random.uniform() * (highQuantile - lowQuantile);
      gap = quantile * younger / (1 - quantile + quantile * tail);
    }
  }

  void insertCrown(Random& random) {
    if (founderCount_ == 1) return;
    gaps_.push_back(infinity);
    std::swap(gaps_.back(), gaps_[random.below(std::ssize(gaps_))]);
  }

  int getTipCount() const { return static_cast<int>(*design_.tips); }

  void keepOldestGaps(Random& random) {
    const int gapCount = getTipCount() - 1;
    std::ranges::nth_element(gaps_, gaps_.end() - std::max(gapCount, 1));
    gaps_.erase(gaps_.begin(), gaps_.end() - gapCount);
    shuffle(gaps_, random);
  }

  /// The likelihood of a crown is that of a sample with tips on both sides of it, which has probability 1/3 or more.
  void keepRandomSpecies(Random& random) {
    for (;;) {
      SequentialSampler sampler{static_cast<int>(gaps_.size()) + 1, getTipCount()};
      auto selected = selectSpecies(gaps_, [&](int /*species*/) { return sampler.drawNext(random); });
      if (founderCount_ == 1 || std::ranges::contains(selected, infinity)) return gaps_.swap(selected);
      std::iter_swap(std::ranges::max_element(gaps_), gaps_.begin() + random.below(std::ssize(gaps_)));
    }
  }

  /// The two sides of every node are exchangeable, so the first species of a lineage is the end of a random descent.
  void drawStratifiedSample(Random& random) {
    const double cutoffAge = design_.sampling.cutoffAge;
    const int gapCount = std::ssize(gaps_);
    for (int attempt = 1;; ++attempt) {
      const AgeOdds cutoff = distribution_->at(std::min(cutoffAge, origin_));
      const double youngShare = std::min(cutoff.younger() / originOdds_.younger(), 1.0);
      const int oldGapCount = boost::random::binomial_distribution<int>(gapCount, 1 - youngShare)(random.engine());
      const int lineageCount = oldGapCount + founderCount_;
      if (lineageCount <= getTipCount() || design_.isReplicate) {
        drawGaps(std::span(gaps_).first(oldGapCount), youngShare, 1, random);
        drawGaps(std::span(gaps_).subspan(oldGapCount), 0, youngShare, random);
        const double lowestOldOdds = oldGapCount > 0 ? std::ranges::min(std::span(gaps_).first(oldGapCount)) : infinity;
        shuffle(gaps_, random);
        insertCrown(random);
        SequentialSampler sampler{gapCount - oldGapCount, std::max(getTipCount() - lineageCount, 0)};
        gaps_ = selectSpecies(gaps_, [&](int species) {
          return species == 0 || gaps_[species - 1] >= lowestOldOdds || sampler.drawNext(random);
        });
        return;
      }
      if (attempt == maxStratifiedAttempts) {
        fail(code::limit, formatText("About {} lineages are alive at `sampling.cutoffAge` {}, and `tips` is only {}. "
                                     "Raise either of them.",
                                     lineageCount, cutoffAge, getTipCount()));
      }
      if (posterior_) setOrigin(posterior_->draw(random));
    }
  }

  const DatedModel& model_;
  Values values_;
  SimulationDesign design_;
  double fraction_;
  int founderCount_;
  std::optional<double> speciesCount_;
  std::optional<OriginPosterior> posterior_;
  std::unique_ptr<NodeAgeDistribution> distribution_;
  double origin_ = 0;
  AgeOdds originOdds_;
  std::vector<double> gaps_;
};

}  // namespace

std::unique_ptr<Simulator> DatedModel::createSimulator(const Values& values, const SimulationDesign& design) const {
  return std::make_unique<DatedSimulator>(*this, values, design);
}

}  // namespace cladence
