#include "bindings/expose.hpp"
#include "inference/curves/pulled_speciation.hpp"
#include "inference/curves/rates_through_time.hpp"
#include "models/dated/duration.hpp"
#include "models/waiting_time/coxian_examples.hpp"
#include "models/waiting_time/distribution.hpp"

using namespace cladence;

EMSCRIPTEN_BINDINGS(curves) {
  expose<waitingTime>("waitingTime");
  expose<matchMoments>("matchMoments");
  expose<speciationDuration>("speciationDuration");
  expose<computeRatesThroughTime>("ratesThroughTime");
  expose<estimatePulledSpeciation>("estimatePulledSpeciation");
  expose<computePulledSpeciation>("computePulledSpeciation");
}
