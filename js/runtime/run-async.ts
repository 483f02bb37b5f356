import { unwrap } from './core.js';
import type { Batch, Plan } from './plan.js';
import type { Workers } from './pool.js';
import type { RunControl } from './progress.js';
import { iterateBatches, splitIntoChunks } from './schedule.js';

/** Uses a message, because a hidden tab throttles timers. */
function waitForNextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(undefined);
  }).finally(() => port1.close());
}

export async function runBatch(pool: Workers, batch: Batch, control: RunControl): Promise<void> {
  if (batch.total === 0) await waitForNextTask();
  // One controller per worker, since Node logs a warning when a signal has many listeners.
  const controllers = Array.from({ length: Math.min(pool.size, batch.total) }, () => new AbortController());
  const chunks = splitIntoChunks(batch, controllers.length, control);
  const abortAll = (reason: unknown) => {
    for (const controller of controllers) controller.abort(reason);
  };
  const forwardAbort = () => abortAll(control.signal?.reason);
  const processChunks = async ({ signal }: AbortController) => {
    for (const chunk of chunks) {
      // A worker is acquired per chunk, so that a small call is not queued behind a whole batch.
      const outcome = await pool.use(signal, async (worker) => {
        chunk.restartTimer();
        const outcome = await worker.execute(chunk.job, control.onHeartbeat);
        // Throwing here terminates the worker, which is the only way to free WebAssembly memory.
        if ('error' in outcome && outcome.error.code === 'limit') unwrap(outcome);
        return outcome;
      });
      signal.throwIfAborted();
      chunk.finish(unwrap(outcome));
    }
  };
  control.signal?.throwIfAborted();
  control.signal?.addEventListener('abort', forwardAbort);
  try {
    await Promise.all(controllers.map(processChunks));
    control.signal?.throwIfAborted();
  } catch (error) {
    abortAll(error);
    throw error;
  } finally {
    control.signal?.removeEventListener('abort', forwardAbort);
  }
}

export async function runAsync<Result>(pool: Workers, plan: Plan<Result>, control: RunControl): Promise<Result> {
  const batches = iterateBatches(plan, control);
  let step = batches.next();
  for (; !step.done; step = batches.next()) await runBatch(pool, step.value, control);
  return step.value;
}
