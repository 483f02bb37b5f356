#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "models/declaration.hpp"
#include "models/likelihood.hpp"
#include "models/model_spec.hpp"
#include "models/observations.hpp"
#include "models/parameters.hpp"
#include "models/search_hints.hpp"
#include "models/simulator.hpp"
#include "support/error.hpp"

namespace cladence {

/// Quantities that follow from the parameters, by name.
using Derived = std::map<std::string, double>;

/// A model with its settings applied. Estimators, profiles and resampling need nothing else.
class Model : public SearchHints {
 public:
  Model(ModelSpec spec, std::vector<ParameterGroup> groups);

  const ModelDeclaration& declaration() const { return declaration_; }
  const ModelSpec& spec() const { return spec_; }
  const Parameters& parameters() const { return parameters_; }
  Values getGivenValues() const { return parameters_.flattenValues(spec_.parameters); }
  OptionalValues getFixedValues() const { return parameters_.flattenFixed(spec_.fixed); }

  /// Fails where the declaration does not list the sampling scheme or the condition.
  void requireSupported(const Sampling& sampling, Condition condition) const;
  void requireSupported(const Observations& observations) const;

  /// Fails where the model cannot take the trees. The model and `observations` must outlive the result.
  virtual std::unique_ptr<Likelihood> createLikelihood(const Observations& observations) const = 0;
  /// The model must outlive the result.
  virtual std::unique_ptr<Simulator> createSimulator(const Values& values, const SimulationDesign& design) const = 0;

  /// The declaration's hypothesis, unless the settings reduce the model to another.
  virtual std::string_view getHypothesis() const { return declaration_.hypothesis; }

  /// Whether a simulation can be given both its tips and its age.
  virtual bool canFixTipsAndAge() const { return false; }

  /// Whether rates depend on the age of the clade, so that a replicate must keep that age.
  virtual bool ratesChangeWithTime() const { return false; }

  /// `tipCounts` are those of each tree that was fitted.
  virtual Derived computeDerived(const Values& values, const std::vector<double>& tipCounts) const = 0;

  /// The values that the derived quantity `name` can take. Net diversification is the only signed one by default.
  virtual Domain getDerivedDomain(const std::string& name) const {
    return name.starts_with("netDiversification") ? realNumbers : Domain();
  }

  virtual std::vector<Warning> getWarnings(const Values& /*values*/, const Observations& /*observations*/) const {
    return {};
  }

 private:
  ModelSpec spec_;
  const ModelDeclaration& declaration_;
  Parameters parameters_;
};

}  // namespace cladence
