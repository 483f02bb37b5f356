#include "bindings/expose.hpp"
#include "inference/posterior/adaptation.hpp"
#include "inference/posterior/chains.hpp"
#include "inference/posterior/diagnostics.hpp"
#include "inference/posterior/modes.hpp"
#include "inference/posterior/setup.hpp"
#include "inference/posterior/summary.hpp"

using namespace cladence;

EMSCRIPTEN_BINDINGS(posterior) {
  expose<setUpPosterior>("setUpPosterior");
  expose<listModeStarts>("listModeStarts");
  expose<approximateModes>("approximateModes");
  expose<selectModes>("selectModes");
  expose<advanceChains>("advanceChains");
  expose<adaptSampler>("adaptSampler");
  expose<assessChains>("assessChains");
  expose<evaluateExactLikelihoods>("evaluateExactLikelihoods");
  expose<drawPriorQuantities>("drawPriorQuantities");
  expose<summarizeDraws>("summarizeDraws");
}
