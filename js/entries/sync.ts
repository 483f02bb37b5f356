import { platform } from '#platform';
import { CladenceError, getErrorMessage } from '../errors.js';
import { withPerTreeJob } from '../functions/fitting/per-tree.js';
import { createStrictSchema, parse } from '../options/parse.js';
import { urlSchema } from '../options/url.js';
import type { Core } from '../runtime/core.js';
import { instantiateCore } from '../runtime/instantiate.js';
import { compileModule } from '../runtime/platform.js';
import { runSync } from '../runtime/run-sync.js';
import { bindTable, type SyncApi } from './bind.js';

export * from './shared.js';
export type { SyncApi };

/** Returns the library's functions, blocking, on the calling thread. */
export async function load(options?: { wasmUrl?: string | URL | undefined }): Promise<SyncApi> {
  const { wasmUrl } = parse(createStrictSchema({ wasmUrl: urlSchema }), options);
  const core = withPerTreeJob(await instantiateCore(await compileModule(platform, wasmUrl)));
  const guardedCore: Core = (job, onHeartbeat) => {
    try {
      return core(job, onHeartbeat);
    } catch (error) {
      throw new CladenceError('internal', `The core stopped (${getErrorMessage(error)}). Call load for a new one.`);
    }
  };
  return bindTable<SyncApi>((plan, control) => runSync(guardedCore, plan, control));
}
