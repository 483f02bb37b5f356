#include "bindings/expose.hpp"
#include "inference/comparison/rows.hpp"
#include "inference/fit.hpp"
#include "inference/profile/mixture.hpp"
#include "inference/profile/profile.hpp"
#include "models/description.hpp"

using namespace cladence;

EMSCRIPTEN_BINDINGS(models) {
  expose<describeModels>("describeModels");
  expose<computeLogLikelihood>("computeLogLikelihood");
  expose<fit>("fit");
  expose<listDefaultRows>("listDefaultRows");
  expose<findResolution>("findResolution");
  expose<mixProfiles>("mixProfiles");
  expose<fitRow>("fitRow");
  expose<planProfile>("planProfile");
  expose<profileQuantity>("profileQuantity");
  expose<profileSurface>("profileSurface");
}
