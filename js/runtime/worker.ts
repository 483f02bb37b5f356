import { type Endpoint, expose, transfer } from 'comlink';
import type { Core, Outcome } from './core.js';
import { instantiateCore } from './instantiate.js';
import type { Job } from './plan.js';
import { heartbeatMessage } from './progress.js';

// Smaller buffers are faster to copy than to transfer.
const minTransferBytes = 1 << 11;

function* findTransferables(value: unknown, maxDepth = 4): Generator<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) {
    if (value.byteLength > minTransferBytes) yield value.buffer as ArrayBuffer;
  } else if (maxDepth > 0 && typeof value === 'object' && value !== null) {
    for (const member of Object.values(value)) {
      if (typeof member === 'object') yield* findTransferables(member, maxDepth - 1);
    }
  }
}

export interface WorkerApi {
  initialize(module: WebAssembly.Module): Promise<void>;
  execute(job: Job): Outcome;
}

/** Executes the jobs that arrive on `endpoint`. `extendCore` adds the jobs that are implemented in TypeScript. */
export function serveJobs(endpoint: Endpoint, extendCore: (core: Core) => Core): void {
  let core: Core;
  const api: WorkerApi = {
    async initialize(module) {
      core = extendCore(await instantiateCore(module));
    },
    execute(job) {
      const outcome = core(job, () => endpoint.postMessage(heartbeatMessage));
      return transfer(outcome, [...new Set(findTransferables(outcome))]);
    },
  };
  expose(api, endpoint);
}
