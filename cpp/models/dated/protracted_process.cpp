#include "models/dated/protracted_process.hpp"

#include <array>

#include "models/parameters.hpp"
#include "numeric/random.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

struct StageRates {
  double initiation;
  double extinction;
  double completion;

  double total() const { return initiation + extinction + completion; }
};

enum Stage { good, incipient };

class ProtractedProcess final : public ForwardProcess {
 public:
  ProtractedProcess(const std::array<StageRates, 2>& rates, double fraction) : rates_(rates), fraction_(fraction) {}

  void restart(Random& random, double endTime) override {
    endTime_ = endTime;
    now_ = 0;
    sampledSpecies_ = 0;
    lineages_.assign(1, {});
    identities_.assign(1, {.stage = good});
    species_.clear();
    living_ = {{{0}, {}}};
    addLineageCount(addSpecies(random), 1);
  }

  bool step(Random& random) override {
    const double goodRate = rates_[good].total() * std::ssize(living_[good]);
    const double totalRate = goodRate + rates_[incipient].total() * std::ssize(living_[incipient]);
    now_ += random.exponential() / totalRate;
    if (!(now_ < endTime_)) {
      tips_ = sampledSpecies_;
      return false;
    }
    const Stage stage = random.uniform() * totalRate < goodRate ? good : incipient;
    auto& stageLineages = living_[stage];
    std::swap(stageLineages[random.below(std::ssize(stageLineages))], stageLineages.back());
    const int lineage = stageLineages.back();
    const int species = identities_[lineage].getSpecies(infinity);
    const double event = random.uniform() * rates_[stage].total();
    if (event < rates_[stage].initiation) {
      stageLineages.back() = split(lineage, now_);
      living_[incipient].push_back(lineages_[lineage].firstDaughter + 1);
      identities_.push_back({stage, species});
      identities_.push_back({incipient, species});
      addLineageCount(species, 1);
      return true;
    }
    stageLineages.pop_back();
    addLineageCount(species, -1);
    if (event < rates_[stage].initiation + rates_[stage].extinction) {
      lineages_[lineage].end = now_;
      return true;
    }
    living_[good].push_back(lineage);
    identities_[lineage].completedAt = now_;
    addLineageCount(identities_[lineage].laterSpecies = addSpecies(random), 1);
    return true;
  }

  bool canDecline() const override { return rates_[good].extinction + rates_[incipient].extinction > 0; }

  /// Where incipient lineages multiply faster than they complete speciation, most never become species.
  double getMaxSpeciesPerSplit() const override {
    const StageRates& rates = rates_[incipient];
    return rates.completion < rates.initiation ? rates.completion / rates.initiation : 1;
  }

  Tree extractTree(double present, bool complete) override {
    for (Lineage& lineage : lineages_) lineage.isSampled = true;
    std::vector<int> sources;
    Tree all = buildPrunedTree(present, complete, &sources);
    if (complete) {
      for (const int lineage : sources) {
        const Identity& identity = identities_[lineage];
        const bool isGood = identity.stage == good || identity.completedAt < present;
        all.annotations.push(
            formatText("[&species={},stage={}]", identity.getSpecies(present) + 1, isGood ? "good" : "incipient"));
      }
      return all;
    }
    // In pre-order, the first tip of a species is its good lineage or the closest relative of that lineage.
    std::vector<char> isRepresented(species_.size());
    for (int node = 0; node < all.size(); ++node) {
      if (!all.isTip(node)) continue;
      const int species = identities_[sources[node]].getSpecies(present);
      lineages_[sources[node]].isSampled = !std::exchange(isRepresented[species], true) && species_[species].isSampled;
    }
    return buildPrunedTree(present, false);
  }

 private:
  struct Identity {
    Stage stage;
    int species = 0;
    int laterSpecies = 0;
    double completedAt = infinity;

    int getSpecies(double time) const { return completedAt < time ? laterSpecies : species; }
  };

  struct Species {
    int living;
    bool isSampled;
  };

  int addSpecies(Random& random) {
    species_.push_back({0, fraction_ == 1 || random.uniform() < fraction_});
    return std::ssize(species_) - 1;
  }

  void addLineageCount(int index, int change) {
    Species& species = species_[index];
    const bool wasExtant = species.living > 0;
    species.living += change;
    if (species.isSampled) sampledSpecies_ += (species.living > 0) - wasExtant;
    tips_ = endTime_ == infinity ? sampledSpecies_ : 0;
  }

  std::array<StageRates, 2> rates_;
  double fraction_;
  double endTime_ = infinity;
  int sampledSpecies_ = 0;
  std::vector<Identity> identities_;
  std::vector<Species> species_;
  std::array<std::vector<int>, 2> living_;
};

}  // namespace

std::unique_ptr<ForwardProcess> createProtractedProcess(const ModelSpec& spec, double fraction) {
  if (spec.model != "protracted") failOption("process", {}, "is 'full', which is for the protracted model only.");
  auto given = spec.parameters;
  if (given.contains("initiation")) given.try_emplace("incipientInitiation", given.at("initiation"));
  if (given.contains("extinction")) given.try_emplace("incipientExtinction", given.at("extinction"));
  std::vector<ParameterGroup> groups;
  for (const char* name : {"initiation", "extinction", "incipientInitiation", "incipientExtinction", "completion"}) {
    groups.push_back({name, "", {1}});
  }
  const Values rates = Parameters("The full protracted process", groups).flattenValues(given);
  return std::make_unique<ProtractedProcess>(
      std::array<StageRates, 2>{{{rates[0], rates[1], 0}, {rates[2], rates[3], rates[4]}}}, fraction);
}

}  // namespace cladence
