#include "bindings/expose.hpp"
#include "inference/adequacy.hpp"
#include "inference/bias.hpp"
#include "inference/bootstrap.hpp"
#include "inference/likelihood_ratio.hpp"
#include "inference/simulate.hpp"
#include "statistics/monte_carlo.hpp"
#include "statistics/spread.hpp"

using namespace cladence;

EMSCRIPTEN_BINDINGS(resampling) {
  expose<simulateModel>("simulateModel");
  expose<simulateClocks>("simulateClocks");
  expose<simulateFullProtracted>("simulateFullProtracted");
  expose<planBootstrap>("planBootstrap");
  expose<runBootstrap>("runBootstrap");
  expose<summarizeBootstrap>("summarizeBootstrap");
  expose<planRatioTest>("planRatioTest");
  expose<runRatioTest>("runRatioTest");
  expose<planAdequacy>("planAdequacy");
  expose<runAdequacy>("runAdequacy");
  expose<summarizeAdequacy>("summarizeAdequacy");
  expose<publishedBiasCorrection>("publishedBiasCorrection");
  expose<countStudyCells>("countStudyCells");
  expose<runBiasStudy>("runBiasStudy");
  expose<summarizeBias>("summarizeBias");
  expose<computePValue>("computePValue");
  expose<computeSpreads>("computeSpreads");
}
