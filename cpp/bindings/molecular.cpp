#include "bindings/expose.hpp"
#include "molecular/branch_rates.hpp"
#include "molecular/corrtest.hpp"
#include "molecular/corrtest_null.hpp"
#include "molecular/date_tree.hpp"

using namespace cladence;

EMSCRIPTEN_BINDINGS(molecular) {
  expose<corrTest>("corrTest");
  expose<dateTree>("dateTree");
  expose<drawNodeAges>("drawNodeAges");
  expose<drawDatedTrees>("drawDatedTrees");
  expose<annotateAges>("annotateAges");
  expose<simulateLogits>("simulateLogits");
  expose<simulateRates>("simulateRates");
}
