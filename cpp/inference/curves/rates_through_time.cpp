#include "inference/curves/rates_through_time.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "inference/curves/profile_band.hpp"
#include "models/dated/dated_model.hpp"
#include "models/registry.hpp"
#include "numeric/distributions.hpp"
#include "numeric/samples.hpp"
#include "numeric/sorting.hpp"

namespace cladence {
namespace {

/// Limits on a band from `data` or from a posterior, which evaluate the curves many times.
constexpr std::size_t maxBandAges = 2000;
constexpr std::size_t maxProfiledParameters = 20;
constexpr std::size_t maxDrawCount = 1000;
/// Rates above this multiple of the tree's typical rate are at the edge of the search, and stand for no limit.
constexpr double unboundedRateRatio = 1000;

using BandSet = std::array<std::optional<Band>, curve::rateCount>;
using CurveFunction = std::function<CurveSet(const Values&)>;

/// The delta method: on a log scale for the two speciation rates, and otherwise on the rate's own.
BandSet computeDeltaBands(const Model& model, const CurveFunction& evaluate, const CurveSet& curves,
                          const Covariance& covariance, double level) {
  const std::size_t count = covariance.labels.size();
  if (covariance.matrix.size() != count ||
      std::ranges::any_of(covariance.matrix, [&](const auto& row) { return row.size() != count; })) {
    failOption("fit.covariance", {}, "must have a row and a column for each label.");
  }
  std::vector<CurveSet> slopes;
  for (std::size_t column = 0; column < count; ++column) {
    const std::size_t index = model.parameters().findIndices(covariance.labels[column]).front();
    const Domain& domain = model.parameters().getGroup(index).domain;
    Values below = model.getGivenValues();
    Values above = below;
    const double step = 1e-4 * std::sqrt(covariance.matrix[column][column]);
    below[index] = std::max(below[index] - step, (below[index] + domain.lower) / 2);
    above[index] = std::min(above[index] + step, (above[index] + domain.upper) / 2);
    const CurveSet lower = evaluate(below);
    CurveSet& slope = slopes.emplace_back(evaluate(above));
    for (std::size_t rate = 0; rate < curve::rateCount; ++rate) {
      std::ranges::transform(slope[rate], lower[rate], slope[rate].begin(),
                             [&](double high, double low) { return (high - low) / (above[index] - below[index]); });
    }
  }

  const double quantile = std::sqrt(2 * computeLikelihoodDrop(level));
  BandSet bands;
  for (std::size_t rate = 0; rate < curve::rateCount; ++rate) {
    if (curves[rate].empty()) continue;
    Band& band = bands[rate].emplace();
    for (std::size_t point = 0; point < curves[rate].size(); ++point) {
      double variance = 0;
      for (std::size_t row = 0; row < count; ++row) {
        for (std::size_t column = 0; column < count; ++column) {
          variance += slopes[row][rate][point] * covariance.matrix[row][column] * slopes[column][rate][point];
        }
      }
      const double margin = quantile * std::sqrt(std::fmax(variance, 0));
      const double value = curves[rate][point];
      if (rate == curve::extinction || rate == curve::netDiversification || value == 0) {
        band.lower.push_back(rate == curve::netDiversification ? value - margin : std::max(value - margin, 0.0));
        band.upper.push_back(value + margin);
      } else {
        band.lower.push_back(value * std::exp(-margin / value));
        band.upper.push_back(value * std::exp(margin / value));
      }
    }
  }
  return bands;
}

/// Warns of the free parameters that the covariance leaves out, and drops each band that then has no width at some age.
void reportOmitted(const Model& model, const Covariance& covariance, BandSet& bands, std::vector<Warning>& warnings) {
  std::string labels;
  const OptionalValues fixed = model.getFixedValues();
  for (std::size_t index = 0; index < fixed.size(); ++index) {
    const std::string label = model.parameters().getLabel(index);
    if (!fixed[index] && !std::ranges::contains(covariance.labels, label))
      labels += (labels.empty() ? "" : ", ") + label;
  }
  if (labels.empty()) return;
  warnings.push_back(
      {"narrow-band", formatText("The bands leave out the uncertainty of {}, for which the fit has no standard "
                                 "error. Pass `data` for bands that include it.",
                                 labels)});
  for (auto& band : bands) {
    if (band && !std::ranges::equal(band->lower, band->upper, std::not_equal_to())) band.reset();
  }
}

BandSet computeEnvelope(const std::vector<Values>& extremes, const CurveFunction& evaluate, const CurveSet& curves,
                        double maxRate) {
  BandSet bands;
  for (std::size_t rate = 0; rate < curve::rateCount; ++rate) {
    if (!curves[rate].empty()) bands[rate] = Band{curves[rate], curves[rate]};
  }
  for (const Values& values : extremes) {
    const CurveSet extreme = evaluate(values);
    for (std::size_t rate = 0; rate < curve::rateCount; ++rate) {
      for (std::size_t point = 0; point < extreme[rate].size(); ++point) {
        const double value = extreme[rate][point];
        auto& [lower, upper] = *bands[rate];
        lower[point] = value < -maxRate ? -infinity : std::fmin(lower[point], value);
        upper[point] = value > maxRate ? infinity : std::fmax(upper[point], value);
      }
    }
  }
  return bands;
}

/// Returns up to `maxDrawCount` draws, evenly spaced.
std::vector<Values> selectDraws(const Parameters& parameters,
                                const std::map<std::string, std::vector<double>>& columns) {
  const std::size_t total = columns.empty() ? 0 : columns.begin()->second.size();
  std::vector<Values> draws(std::min(total, maxDrawCount));
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const auto column = columns.find(parameters.getLabel(index));
    if (column == columns.end() || column->second.size() != total || total == 0) {
      failOption("fit.draws", {},
                 formatText("must have as many draws of {} as of the others.", parameters.getLabel(index)));
    }
    for (std::size_t draw = 0; draw < draws.size(); ++draw)
      draws[draw].push_back(column->second[draw * total / draws.size()]);
  }
  return draws;
}

/// Sets `medians`, and returns the central intervals.
BandSet summarizeDraws(const std::vector<Values>& draws, const CurveFunction& evaluate, double level,
                       CurveSet& medians) {
  std::vector<CurveSet> drawn;
  drawn.reserve(draws.size());
  for (const Values& values : draws) drawn.push_back(evaluate(values));
  BandSet bands;
  for (std::size_t index = 0; index < medians.size(); ++index) {
    Band band;
    for (std::size_t point = 0; point < drawn.front()[index].size(); ++point) {
      std::vector<double> sample;
      sample.reserve(drawn.size());
      for (const CurveSet& curves : drawn)
        sample.push_back(std::fmin(curves[index][point], std::numeric_limits<double>::max()));
      sortAscending(sample);
      medians[index].push_back(computeQuantile(sample, 0.5));
      band.lower.push_back(computeQuantile(sample, (1 - level) / 2));
      band.upper.push_back(computeQuantile(sample, (1 + level) / 2));
    }
    if (index < curve::rateCount && !band.lower.empty()) bands[index] = std::move(band);
  }
  return bands;
}

}  // namespace

RatesThroughTime computeRatesThroughTime(RatesRequest request) {
  const auto model = createModel(request.fit.model);
  if (!hasRateCurves(*model)) {
    fail(code::invalidOption,
         formatText(
             "The rates of {} differ among lineages, and are not functions of the clade's age. Use {}, or "
             "`computePulledSpeciation`.",
             model->spec().model,
             model->declaration().family == "lineage" ? "`estimateBranchRates`" : "`waitingTime` for its hazard"));
  }
  if (!(request.frame.origin > 0)) failOption("fit.origin", {}, "must be the age of the crown or the stem.");
  RatesThroughTime result{.ages = request.grid.listAges(request.frame.origin), .level = request.level};
  if ((request.draws || request.data) && result.ages.size() > maxBandAges) {
    failOption(request.grid.ages ? "ages" : "points", result.ages.size(),
               formatText("must give at most {} ages for a band from `data` or from a posterior.", maxBandAges));
  }
  const CurveFunction evaluate = [&](const Values& values) {
    return computeCurves(*model, values, request.frame, result.ages);
  };

  const Values values = model->getGivenValues();
  CurveSet curves = request.draws ? CurveSet() : evaluate(values);
  BandSet bands;
  if (request.draws) {
    result.bandMethod = "posterior";
    bands = summarizeDraws(selectDraws(model->parameters(), *request.draws), evaluate, request.level, curves);
  } else if (request.data) {
    if (model->parameters().size() > maxProfiledParameters) {
      failOption("data", {},
                 formatText("gives a band for up to {} parameters, and the fit has {}.", maxProfiledParameters,
                            model->parameters().size()));
    }
    result.bandMethod = "profile";
    FitCache cache({std::move(*request.data), request.fit.scheme});
    restoreModel(request.fit, cache.observations());
    const DatedScales scales = computeDatedScales(cache.observations(), model->spec().model);
    bands = computeEnvelope(findExtremeValues(*model, cache, request.frame, request.level), evaluate, curves,
                            unboundedRateRatio * scales.typicalRate / scales.sampledShare);
  } else if (request.covariance) {
    result.bandMethod = "covariance";
    bands = computeDeltaBands(*model, evaluate, curves, *request.covariance, request.level);
    reportOmitted(*model, *request.covariance, bands, result.warnings);
  }
  completeBySimulation(curves, *model, values, request.frame, result.ages);

  result.speciation = std::move(curves[curve::speciation]);
  result.extinction = std::move(curves[curve::extinction]);
  result.netDiversification = std::move(curves[curve::netDiversification]);
  result.pulledSpeciation = std::move(curves[curve::pulledSpeciation]);
  result.expectedDiversity = std::move(curves[curve::expectedDiversity]);
  result.expectedLineages = std::move(curves[curve::expectedLineages]);
  result.bands = {bands[curve::speciation], bands[curve::extinction], bands[curve::netDiversification],
                  bands[curve::pulledSpeciation]};
  const auto* dated = dynamic_cast<const DatedModel*>(model.get());
  if (dated && dated->getCovariate()) result.covariate = *dated->getCovariate();
  return result;
}

}  // namespace cladence
