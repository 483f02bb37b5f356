#pragma once

namespace cladence {

/// Set by the bindings.
inline void (*heartbeatListener)() = nullptr;

/// Tells the caller that a long computation is advancing. Call it in each iteration of a loop that may last seconds.
inline void sendHeartbeat() {
  if (heartbeatListener != nullptr) heartbeatListener();
}

}  // namespace cladence
