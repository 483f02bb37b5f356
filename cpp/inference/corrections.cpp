#include "inference/corrections.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "models/registry.hpp"
#include "support/text.hpp"

namespace cladence {
namespace {

constexpr std::size_t maxFormulaCount = 20;

struct Piece {
  const char* text;
  double (*value)(double n, double e);
};

constexpr std::array bases{
    Piece{"1", [](double, double) { return 1.0; }},
    Piece{"n/(n-1)", [](double n, double) { return n / (n - 1); }},
    Piece{"(n-1)/(n-2)", [](double n, double) { return (n - 1) / (n - 2); }},
    Piece{"n/(n-2)", [](double n, double) { return n / (n - 2); }},
    Piece{"(n+1)/n", [](double n, double) { return (n + 1) / n; }},
    Piece{"(n-1)/n", [](double n, double) { return (n - 1) / n; }},
    Piece{"(n-2)/(n-1)", [](double n, double) { return (n - 2) / (n - 1); }},
    Piece{"(n-2)/n", [](double n, double) { return (n - 2) / n; }},
};

constexpr std::array terms{
    Piece{"e", [](double, double e) { return e; }},
    Piece{"e/2", [](double, double e) { return e / 2; }},
    Piece{"e^2", [](double, double e) { return e * e; }},
    Piece{"e*(1-e)", [](double, double e) { return e * (1 - e); }},
    Piece{"e/n", [](double n, double e) { return e / n; }},
    Piece{"2*e/n", [](double n, double e) { return 2 * e / n; }},
    Piece{"(1-e)/n", [](double n, double e) { return (1 - e) / n; }},
    Piece{"e/sqrt(n)", [](double n, double e) { return e / std::sqrt(n); }},
    Piece{"(1-e)/sqrt(n)", [](double n, double e) { return (1 - e) / std::sqrt(n); }},
    Piece{"1/sqrt(n)", [](double n, double) { return 1 / std::sqrt(n); }},
};

struct Join {
  const char* before;
  const char* after;
  double (*value)(double base, double term);
};

constexpr std::array joins{
    Join{" + ", "", [](double base, double term) { return base + term; }},
    Join{" - ", "", [](double base, double term) { return base - term; }},
    Join{" * (1 + ", ")", [](double base, double term) { return base * (1 + term); }},
    Join{" * (1 - ", ")", [](double base, double term) { return base * (1 - term); }},
    Join{" / (1 + ", ")", [](double base, double term) { return base / (1 + term); }},
};

template <class Multiplier>
CorrectionFormula regress(std::span<const Trial> trials, double meanTruth, std::string formula, Multiplier multiplier) {
  double spread = 0;
  double shared = 0;
  double sum = 0;
  for (const auto& [truth, estimate, n, e] : trials) {
    const double corrected = estimate * multiplier(n, e);
    spread += (truth - meanTruth) * (truth - meanTruth);
    shared += (truth - meanTruth) * corrected;
    sum += corrected;
  }
  const double slope = shared / spread;
  const double intercept = sum / static_cast<double>(trials.size()) - slope * meanTruth;
  return {std::move(formula), slope, intercept, std::hypot(slope - 1, intercept / meanTruth)};
}

}  // namespace

bool hasPublishedCorrection(const Model& model) {
  const std::string& name = model.spec().model;
  // They were derived for free estimates with extinction below speciation.
  return (name == "yule" || name == "birth-death") && model.spec().fixed.empty();
}

double getExtinctionFraction(const Model& model, const Values& estimates) {
  const Derived derived = model.computeDerived(estimates, {0});
  return derived.contains("extinctionFraction") ? derived.at("extinctionFraction") : 0;
}

PublishedCorrection computePublishedCorrection(const Model& model, const Values& estimates, double tips) {
  const double fraction = getExtinctionFraction(model, estimates);
  const double lambda = estimates[0] * (tips - 1) / (tips - 2);
  const double mu = estimates[0] * fraction * (tips / (tips - 1) + fraction);
  return {lambda, mu, lambda + mu, lambda - mu};
}

PublishedCorrection publishedBiasCorrection(const CorrectionRequest& request) {
  const auto model = createModel(request.model);
  if (!hasPublishedCorrection(*model)) {
    fail(code::invalidOption, formatText("The published corrections are for yule and birth-death with no fixed "
                                         "parameter. Use `bootstrap` for this fit of {}.",
                                         request.model.model));
  }
  if (request.tips < 3) fail(code::tooFewTips, "The published corrections need at least 3 tips.");
  if (const double fraction = getExtinctionFraction(*model, model->getGivenValues()); !(fraction < 1)) {
    fail(code::invalidOption,
         formatText("The published corrections need mu below lambda, and mu / lambda is {}. Use `bootstrap`.",
                    fraction));
  }
  PublishedCorrection correction = computePublishedCorrection(*model, model->getGivenValues(), request.tips);
  if (correction.mu > 0) {
    correction.warnings.push_back({"overcorrects",
                                   "The published correction of mu does not vanish as trees grow, and overshoots on "
                                   "large ones. Prefer the bootstrap's."});
  }
  return correction;
}

std::vector<CorrectionFormula> rankFormulas(std::span<const Trial> trials) {
  double meanTruth = 0;
  for (const Trial& trial : trials) meanTruth += trial.truth / static_cast<double>(trials.size());
  std::vector<CorrectionFormula> best;
  const auto offer = [&](CorrectionFormula candidate) {
    // Formulas that differ only in terms that are always 0 are one, and the plainest comes first.
    const auto isTwin = [&](const CorrectionFormula& other) {
      return std::abs(other.distance - candidate.distance) < 1e-12;
    };
    if (!std::isfinite(candidate.distance) || std::ranges::any_of(best, isTwin)) return;
    const auto place = std::ranges::upper_bound(best, candidate.distance, {}, &CorrectionFormula::distance);
    best.insert(place, std::move(candidate));
    if (best.size() > maxFormulaCount) best.pop_back();
  };
  for (const Piece& base : bases) offer(regress(trials, meanTruth, base.text, base.value));
  for (const Join& join : joins) {
    for (const Piece& base : bases) {
      for (const Piece& term : terms) {
        offer(regress(trials, meanTruth, formatText("{}{}{}{}", base.text, join.before, term.text, join.after),
                      [&](double n, double e) { return join.value(base.value(n, e), term.value(n, e)); }));
      }
    }
  }
  return best;
}

}  // namespace cladence
