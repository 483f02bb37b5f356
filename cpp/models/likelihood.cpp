#include "models/likelihood.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "support/error.hpp"
#include "support/heartbeat.hpp"

namespace cladence {
namespace {

class LikelihoodSum final : public Likelihood {
 public:
  LikelihoodSum(std::vector<Observations> parts, const LikelihoodFactory& createPart) : parts_(std::move(parts)) {
    for (const Observations& part : parts_) terms_.push_back(createPart(part));
  }

  double evaluateExact(const Values& values) override { return sumTerms(&Likelihood::evaluateExact, values); }

  void setLevel(int level) override {
    for (const auto& term : terms_) term->setLevel(level);
  }

  double evaluateApproximate(const Values& values) override {
    return sumTerms(&Likelihood::evaluateApproximate, values);
  }

  bool hasGradient() const override { return terms_.front()->hasGradient(); }

  double evaluateWithGradient(const Values& values, Values& gradient) override {
    gradient.assign(values.size(), 0);
    Values termGradient(values.size());
    double total = 0;
    for (const auto& term : terms_) {
      total += term->evaluateWithGradient(values, termGradient);
      std::ranges::transform(gradient, termGradient, gradient.begin(), std::plus());
    }
    return total;
  }

 private:
  double sumTerms(double (Likelihood::*evaluate)(const Values&), const Values& values) {
    double total = 0;
    for (const auto& term : terms_) total += std::invoke(evaluate, *term, values);
    return total;
  }

  std::vector<Observations> parts_;
  std::vector<std::unique_ptr<Likelihood>> terms_;
};

}  // namespace

double tryEvaluate(Likelihood& likelihood, const Values& values, Values* gradient) {
  sendHeartbeat();
  try {
    return gradient ? likelihood.evaluateWithGradient(values, *gradient) : likelihood.evaluateApproximate(values);
  } catch (const Error& error) {
    if (error.code != code::limit) throw;
    return -infinity;
  }
}

std::unique_ptr<Likelihood> sumOverFractions(const Observations& observations, const LikelihoodFactory& createPart) {
  auto parts = observations.partitionByFraction();
  if (parts.empty()) return createPart(observations);
  return std::make_unique<LikelihoodSum>(std::move(parts), createPart);
}

}  // namespace cladence
