#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "inference/search_space.hpp"
#include "models/model.hpp"
#include "numeric/derivatives.hpp"

namespace cladence {

struct Estimate {
  Values values;
  double logLikelihood = -infinity;
  bool converged = false;
};

/// One set of observations with the fits already made to it, from which larger models start.
class FitCache {
 public:
  explicit FitCache(Observations observations) : observations_(std::move(observations)) {}

  const Observations& observations() const { return observations_; }

  /// Returns the local maxima of `spec`, best first, searching on first use.
  const std::vector<Values>& getMaxima(const ModelSpec& spec);

  /// The number of starts that all searches have tried.
  int startCount = 0;

 private:
  Observations observations_;
  std::map<std::string, std::vector<Values>> maximaByKey_;
};

/// Finds the best maximum of one model. It maximizes a compressed likelihood, and refines the compression until that
/// agrees with the exact likelihood at the maximum.
class Search {
 public:
  /// `model` and `cache` must outlive the search.
  Search(const Model& model, FitCache& cache);

  const Model& model() const { return model_; }
  const Observations& observations() const { return cache_.observations(); }
  Likelihood& likelihood() { return *likelihood_; }
  SearchSpace createSpace(const OptionalValues& fixed) const { return {ranges_, fixed}; }

  /// The model's fixed values, and the given value of each discontinuous parameter.
  const OptionalValues& getHeldValues() const { return heldValues_; }

  /// The model's own starts, which include the best fit of each model nested in it.
  const std::vector<Values>& getDefaultStarts();

  /// Returns the distinct maxima reached from `starts`, best first. The first has the exact log-likelihood.
  std::vector<Estimate> findMaximaFrom(const std::vector<Values>& starts, const OptionalValues& fixed);

  /// The same with the held values, from the default starts and `extraStarts` random ones.
  std::vector<Estimate> findMaxima(int extraStarts = 0);

  /// The exact log-likelihood; minus infinity where it is not finite, or a solver exceeds its limit.
  double evaluateExact(const Values& values);

  /// Refines the compression until it agrees with the exact log-likelihood at `values`.
  void matchExact(const Values& values);

  int level() const { return level_; }
  void setLevel(int level) { likelihood_->setLevel(level_ = level); }

  /// The precision for maximizations that are repeated many times, as in a profile: rough for a costly model.
  Precision getRepeatPrecision() const {
    return model_.declaration().refitsFromParent ? Precision::rough : Precision::full;
  }

  /// The exact log-likelihood or, for a costly model, the compressed one less its error in `matchExact`.
  double evaluateRepeatedly(const Values& values);

  /// Returns the maximum nearest to `start` of the likelihood at its current compression.
  Estimate refineMaximum(const Values& start, const OptionalValues& fixed, Precision precision = Precision::full);

  /// Maximizes roughly from each start, and returns the distinct results, best first. A single start is returned as is.
  std::vector<Estimate> runMultistart(const std::vector<Values>& starts, const OptionalValues& fixed);

 private:
  /// Starts scattered over the whole space and around the default ones.
  std::vector<Values> drawRandomStarts(int count);

  const Model& model_;
  FitCache& cache_;
  std::unique_ptr<Likelihood> likelihood_;
  OptionalValues heldValues_;
  std::vector<SearchRange> ranges_;
  std::vector<Values> defaultStarts_;
  int level_ = 0;
  double compressionError_ = 0;
};

}  // namespace cladence
