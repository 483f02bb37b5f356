import createCore from '#core';
import { CladenceError, getErrorMessage } from '../errors.js';
import type { Core, Outcome } from './core.js';
import { heartbeatIntervalMs } from './progress.js';

export async function instantiateCore(module: WebAssembly.Module): Promise<Core> {
  const functions = await new Promise<Awaited<ReturnType<typeof createCore>>>((resolve, reject) => {
    createCore({
      instantiateWasm(imports, onInstantiated) {
        WebAssembly.instantiate(module, imports).then(onInstantiated).catch(reject);
      },
    }).then(resolve, reject);
  }).catch((error) => {
    throw new CladenceError('load-failed', `Could not start the WebAssembly core (${getErrorMessage(error)}).`);
  });
  let listener: (() => void) | undefined;
  let lastHeartbeatTime = 0;
  functions.onHeartbeat = () => {
    if (!listener || performance.now() - lastHeartbeatTime < heartbeatIntervalMs) return;
    lastHeartbeatTime = performance.now();
    listener();
  };
  return ({ name, input }, onHeartbeat) => {
    // The jobs of one tree's plan share a listener, and so an interval.
    if (onHeartbeat !== listener) lastHeartbeatTime = performance.now();
    listener = onHeartbeat;
    try {
      return (functions[name] as (input: unknown) => Outcome)(input);
    } catch (error) {
      // The core returns its own errors. A RangeError is the engine failing to allocate the result.
      if (!(error instanceof RangeError)) throw error;
      return {
        error: { code: 'limit', message: `Out of memory (${error.message}). Use fewer or smaller trees in one call.` },
      };
    }
  };
}
