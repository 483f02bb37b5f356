// The library's functions for a short-lived process: they run on the main thread until a batch is worth starting workers.
import { platform } from '#platform';
import { type AsyncApi, bindTable } from '../entries/bind.js';
import { withPerTreeJob } from '../functions/fitting/per-tree.js';
import { createStrictSchema, parse } from '../options/parse.js';
import type { Core } from '../runtime/core.js';
import { instantiateCore } from '../runtime/instantiate.js';
import type { Plan } from '../runtime/plan.js';
import { compileModule, getDefaultWorkerCount, workerCountSchema } from '../runtime/platform.js';
import { Pool, type Workers } from '../runtime/pool.js';
import type { RunControl } from '../runtime/progress.js';
import { runBatch } from '../runtime/run-async.js';
import { iterateBatches } from '../runtime/schedule.js';

const workerStartupMs = 50;

let core: Core;
let pool: Pool;

export async function startLibrary(workers?: unknown): Promise<void> {
  const settings = parse(createStrictSchema({ workers: workerCountSchema }), { workers });
  const module = await compileModule(platform);
  core = withPerTreeJob(await instantiateCore(module));
  pool = new Pool({
    size: settings.workers ?? getDefaultWorkerCount(platform),
    compile: async () => module,
    spawn: (onFailure) => platform.spawn(undefined, onFailure),
  });
}

export const mainThread: Workers = {
  size: 1,
  use: (_signal, work) => work({ execute: async (job, onHeartbeat) => core(job, onHeartbeat) }),
};

function createBatchWorkers(): Workers {
  const mainThreadDeadline = pool.size > 1 ? performance.now() + workerStartupMs : Number.POSITIVE_INFINITY;
  return {
    size: pool.size,
    use: (signal, work) => (performance.now() < mainThreadDeadline ? mainThread : pool).use(signal, work),
  };
}

export async function runPlan<Result>(plan: Plan<Result>, control: RunControl): Promise<Result> {
  const batches = iterateBatches(plan, control);
  let step = batches.next();
  for (; !step.done; step = batches.next()) await runBatch(createBatchWorkers(), step.value, control);
  return step.value;
}

export const api = bindTable<AsyncApi>(runPlan);
