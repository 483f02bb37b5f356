#include "support/heartbeat.hpp"

#include <emscripten/bind.h>
#include <emscripten/em_js.h>

EM_JS(void, callHeartbeatListener, (), { Module.onHeartbeat(); });

EMSCRIPTEN_BINDINGS(heartbeat) { cladence::heartbeatListener = callHeartbeatListener; }
