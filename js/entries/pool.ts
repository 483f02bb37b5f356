// The worker pool of the `cladence` entry, and the public functions bound to it.
import { platform } from '#platform';
import { createStrictSchema, parse } from '../options/parse.js';
import { urlSchema } from '../options/url.js';
import { compileModule, getDefaultWorkerCount, workerCountSchema } from '../runtime/platform.js';
import { Pool } from '../runtime/pool.js';
import { runAsync } from '../runtime/run-async.js';
import { type AsyncApi, bindTable } from './bind.js';

export interface Configuration {
  /** Default: one per core, up to 8. */
  workers?: number | undefined;
  /** Where `cladence.wasm` is served, if not beside the library. */
  wasmUrl?: string | URL | undefined;
  /** Where `worker.js` is served, if not beside the library. */
  workerUrl?: string | URL | undefined;
}

const configurationSchema = createStrictSchema({
  workers: workerCountSchema,
  wasmUrl: urlSchema,
  workerUrl: urlSchema,
});

let configuration: Configuration = {};
let pool: Pool | undefined;

/** @internal */
export function getPool(): Pool {
  const { workers, wasmUrl, workerUrl } = configuration;
  pool ??= new Pool({
    size: workers ?? getDefaultWorkerCount(platform),
    compile: () => compileModule(platform, wasmUrl),
    spawn: (onFailure) => platform.spawn(workerUrl, onFailure),
  });
  return pool;
}

/** Changes the given settings for later calls; `undefined` restores a default. Pending calls keep the old settings. */
export function configure(settings: Configuration): void {
  configuration = { ...configuration, ...parse(configurationSchema, settings) };
  pool?.drain();
  pool = undefined;
}

/** Terminates the workers and frees their memory. Pending calls reject; a later call starts new workers. */
export async function shutdown(): Promise<void> {
  pool?.shutdown();
  pool = undefined;
}

export const api: AsyncApi = bindTable<AsyncApi>((plan, control) => runAsync(getPool(), plan, control));
