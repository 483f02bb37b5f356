import { type Core, unwrap } from './core.js';
import type { Batch, Plan } from './plan.js';
import type { RunControl } from './progress.js';
import { iterateBatches, splitIntoChunks } from './schedule.js';

function runBatch(core: Core, batch: Batch, control: RunControl): void {
  for (const chunk of splitIntoChunks(batch, 1, control)) {
    control.signal?.throwIfAborted();
    chunk.finish(unwrap(core(chunk.job, control.onHeartbeat)));
  }
}

export function runSync<Result>(core: Core, plan: Plan<Result>, control: RunControl): Result {
  const batches = iterateBatches(plan, control);
  let step = batches.next();
  for (; !step.done; step = batches.next()) runBatch(core, step.value, control);
  return step.value;
}
