#include "models/diversity/diversity_simulator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "models/forward_process.hpp"
#include "numeric/random.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

constexpr double maxEventsPerTree = 4e7;

/// A birth or a death among the descendants of one founder.
struct Event {
  double time;
  bool isBirth;
  int founder;
};

/// The numbers of species, or of tips, that descend from each founder.
using FounderCounts = std::array<int, 2>;

/// Gives each event of a history to a random lineage.
class GenealogyBuilder final : public ForwardProcess {
 public:
  GenealogyBuilder(const std::vector<Event>& events, const FounderCounts& tipCounts, bool fromStem)
      : events_(events), tipCounts_(tipCounts), fromStem_(fromStem) {}

  /// Also starts the founders.
  void restart(Random& /*random*/, double /*endTime*/) override {
    lineages_.assign(1, {});
    nextEvent_ = 0;
    living_ = {};
    const int first = fromStem_ ? 0 : split(0, 0);
    living_[0] = {first};
    if (!fromStem_) living_[1] = {first + 1};
  }

  /// After the last event, it samples the tips.
  bool step(Random& random) override {
    if (nextEvent_ == events_.size()) {
      for (const int founder : {0, 1}) {
        while (std::ssize(living_[founder]) > tipCounts_[founder])
          lineages_[takeLineage(founder, random)].isSampled = false;
      }
      return false;
    }
    const auto [time, isBirth, founder] = events_[nextEvent_++];
    const int lineage = takeLineage(founder, random);
    lineages_[lineage].end = time;
    if (isBirth) {
      const int first = split(lineage, time);
      living_[founder].append_range(std::array{first, first + 1});
    }
    return true;
  }

  bool canDecline() const override { return true; }

  Tree extractTree(double present, bool complete) override {
    Tree tree = buildPrunedTree(present, complete);
    if (!fromStem_) tree.lengths[0] = notANumber;
    return tree;
  }

 private:
  int takeLineage(int founder, Random& random) {
    std::vector<int>& living = living_[founder];
    const int lineage = std::exchange(living[random.below(static_cast<int>(living.size()))], living.back());
    living.pop_back();
    return lineage;
  }

  const std::vector<Event>& events_;
  FounderCounts tipCounts_;
  bool fromStem_;
  std::array<std::vector<int>, 2> living_;
  std::size_t nextEvent_ = 0;
};

class DiversitySimulator final : public Simulator {
 public:
  DiversitySimulator(const DiversityRates& rates, const SimulationDesign& design) : rates_(rates), design_(design) {
    if (!design.age) {
      failOption("age", {},
                 "is required for diversity-dependent, or else `stemAge`: a clade at its capacity has about the same "
                 "number of tips at every age. `tips` may be given as well.");
    }
    if (design.approach) failOption("approach", {}, "does not apply to diversity-dependent, which stops at an age.");
    if (design.tips && design.sampling.totalSpecies && *design.tips > *design.sampling.totalSpecies) {
      failOption("tips", design.tips, "must not be more than `totalSpecies`.");
    }
  }

  Tree drawTree(Random& random) override {
    const auto& totalSpecies = design_.sampling.totalSpecies;
    if (totalSpecies && !design_.tips)
      failOption("tips", {}, "is required under count sampling: how many species to keep.");
    const double minSpecies = totalSpecies.value_or(design_.tips.value_or(0));
    if (minSpecies > 2 && rates_.getSpeciationRate(minSpecies - 1) == 0) {
      failOption("capacity", rates_.capacity,
                 formatText("is too low for the clade ever to have {} species.", minSpecies));
    }
    for (eventCount_ = 0;;) {
      const FounderCounts species = simulateHistory(random, infinity);
      if (totalSpecies && species[0] + species[1] != *totalSpecies) continue;
      const FounderCounts tips = sampleTips(species, random);
      if (!hasSurvived(tips) || (design_.tips && tips[0] + tips[1] != *design_.tips)) continue;
      GenealogyBuilder builder(events_, tips, design_.fromStem);
      builder.restart(random, *design_.age);
      while (builder.step(random)) {
      }
      return builder.extractTree(*design_.age, design_.complete);
    }
  }

  double drawSpecies(Random& random, double maxSpecies) override {
    for (eventCount_ = 0;;) {
      FounderCounts counts = simulateHistory(random, maxSpecies / design_.sampling.fraction + 2);
      if (!design_.sampling.totalSpecies) counts = sampleTips(counts, random);
      if (hasSurvived(counts)) return std::min<double>(counts[0] + counts[1], maxSpecies);
    }
  }

 private:
  bool hasSurvived(const FounderCounts& counts) const { return counts[0] > 0 && (design_.fromStem || counts[1] > 0); }

  /// Fills `events_`, and stops early at `maxSpecies` or where a founder's line ends.
  FounderCounts simulateHistory(Random& random, double maxSpecies) {
    FounderCounts species{1, design_.fromStem ? 0 : 1};
    events_.clear();
    for (double time = 0; hasSurvived(species);) {
      if (++eventCount_ > maxEventsPerTree) {
        fail(code::limit,
             formatText("No history in {} events had the required survival and size at lambda = {}, mu = {} "
                        "and capacity = {}. Lower `mu` or the age, or leave out `tips`.",
                        maxEventsPerTree, rates_.lambda, rates_.mu, rates_.capacity));
      }
      const int count = species[0] + species[1];
      const double speciation = rates_.getSpeciationRate(count);
      time += random.exponential() / (count * (speciation + rates_.mu));
      if (time >= *design_.age || count >= maxSpecies) break;
      if (std::ssize(events_) == maxNodesInTree / 2) {
        fail(code::limit, "The history has over 10 million births and deaths. Lower the age, the rates or `capacity`.");
      }
      const bool isBirth = random.uniform() * (speciation + rates_.mu) < speciation;
      const int founder = random.below(count) < species[0] ? 0 : 1;
      species[founder] += isBirth ? 1 : -1;
      events_.push_back({time, isBirth, founder});
    }
    return species;
  }

  FounderCounts sampleTips(const FounderCounts& species, Random& random) const {
    if (design_.sampling.isComplete() || !hasSurvived(species)) return species;
    FounderCounts tips{};
    const int count = species[0] + species[1];
    for (int index = 0; index < count; ++index) {
      const double probability = design_.sampling.totalSpecies ? (*design_.tips - tips[0] - tips[1]) / (count - index)
                                                               : design_.sampling.fraction;
      if (random.uniform() < probability) ++tips[index < species[0] ? 0 : 1];
    }
    return tips;
  }

  DiversityRates rates_;
  SimulationDesign design_;
  std::vector<Event> events_;
  double eventCount_ = 0;
};

}  // namespace

std::unique_ptr<Simulator> createDiversitySimulator(const DiversityRates& rates, const SimulationDesign& design) {
  return std::make_unique<DiversitySimulator>(rates, design);
}

}  // namespace cladence
