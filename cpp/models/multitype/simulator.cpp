#include "models/multitype/simulator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "models/multitype/origin.hpp"
#include "models/multitype/reconstructed_process.hpp"
#include "models/multitype/tip_conditioner.hpp"
#include "numeric/constants.hpp"
#include "numeric/sorting.hpp"
#include "support/error.hpp"

namespace cladence {
namespace {

constexpr double maxTips = maxNodesInTree / 2.0;

/// Returns an index in proportion to the increments of `cumulative`.
std::size_t drawIndex(const std::vector<double>& cumulative, Random& random) {
  return countBelow(cumulative, random.uniform() * cumulative.back());
}

class MultiTypeSimulator final : public Simulator {
 public:
  MultiTypeSimulator(const MultiTypeProcess& process, const SimulationDesign& design)
      : design_(design), reconstructed_(process, tabulateForDesign(process, design)) {
    if (design.tips) conditioner_.emplace(reconstructed_, *design.tips);
    if (!design.age) weighStemAges(*design.tips);
  }

  Tree drawTree(Random& random) override {
    reconstructed_.resetLimits(design_.tips.value_or(maxTips));
    if (!design_.tips && (expectTips() > 100 * maxTips || !growFromOrigin(0, maxTips, random))) {
      fail(code::limit,
           "The process explodes: a tree would have over 10 million tips. Lower `age` or the rates, or give `tips`.");
    }
    if (conditioner_) conditioner_->drawTree(std::bind_front(&MultiTypeSimulator::growFromOrigin, this), tree_, random);
    return tree_.build(isCrown() ? notANumber : origin_, tipTypes_);
  }

  std::vector<int> getTipStates() const override { return process().daughterType ? std::vector<int>() : tipTypes_; }

  double drawSpecies(Random& random, double maxSpecies) override {
    maxSpecies = std::min(maxSpecies, maxTips);
    reconstructed_.resetLimits(maxSpecies);
    return growFromOrigin(0, maxSpecies, random) ? static_cast<double>(tree_.lineages.size()) : maxSpecies;
  }

 private:
  const MultiTypeProcess& process() const { return reconstructed_.process(); }
  const DescendantTable& table() const { return reconstructed_.table(); }
  bool isCrown() const { return startsAtCrown(design_); }
  double expectTips() const { return computeOriginMoments(process(), table().back(), false).mean; }

  /// Weighs each cell of the table by its width times the survival of a stem there, omitting ages too young for `tips`.
  void weighStemAges(double tips) {
    for (double total = 0; stemWeights_.size() + 1 < table().size(); stemWeights_.push_back(total)) {
      const std::size_t cell = stemWeights_.size();
      const OriginMoments older = computeOriginMoments(process(), table()[cell + 1], false);
      const bool isLastCell = cell + 2 == table().size();
      if (cell < conditioner_->getFirstRow() || (!isLastCell && 15 * std::sqrt(older.meanSquare) < tips)) continue;
      const double survival = (older.weight + computeOriginMoments(process(), table()[cell], false).weight) / 2;
      total += survival * (table().ages[cell + 1] - table().ages[cell]);
    }
  }

  /// Draws the origin and grows to the row `endRow`. False where the lineages there expect over `maxMean` tips.
  bool growFromOrigin(std::size_t endRow, double maxMean, Random& random) {
    const std::size_t row = design_.age ? table().size() - 1 : drawIndex(stemWeights_, random) + 1;
    origin_ = design_.age ? *design_.age : std::lerp(table().ages[row - 1], table().ages[row], random.uniform());
    typeWeights_.clear();
    for (int type = 0; type < process().typeCount(); ++type) {
      typeWeights_.push_back(getOriginWeight(process(), table()[row], type, isCrown()));
    }
    std::partial_sum(typeWeights_.begin(), typeWeights_.end(), typeWeights_.begin());
    const int type = static_cast<int>(drawIndex(typeWeights_, random));
    tree_.splits.clear();
    tree_.lineages.clear();
    const auto grow = [&](int parent) {
      return reconstructed_.grow({parent, type}, origin_, row, endRow, maxMean, tree_, random);
    };
    if (!isCrown()) return grow(-1);
    tree_.splits.push_back({-1, origin_});
    return std::ranges::all_of(std::array{0, 0}, grow);
  }

  SimulationDesign design_;
  ReconstructedProcess reconstructed_;
  std::optional<TipConditioner> conditioner_;
  /// Cumulative, by cell and by type.
  std::vector<double> stemWeights_;
  std::vector<double> typeWeights_;
  double origin_ = 0;
  PartialTree tree_;
  std::vector<int> tipTypes_;
};

}  // namespace

std::unique_ptr<Simulator> createMultiTypeSimulator(const MultiTypeProcess& process, const SimulationDesign& design) {
  if (design.complete || design.approach) {
    fail(code::invalidOption,
         "`complete` and `approach` are for waiting-time models and clocks. This model draws the tree of living "
         "species directly.");
  }
  if (design.tips > maxTips) failOption("tips", design.tips, "must be at most 10 million.");
  return std::make_unique<MultiTypeSimulator>(process, design);
}

}  // namespace cladence
