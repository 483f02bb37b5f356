import type { Control } from '../options/parse.js';
import type { Batch, Job, Plan } from './plan.js';

const minChunkMs = 40;
const maxChunkMs = 3000;
/** A chunk lasts this many times as long as the quickest one, which bounds the share of its set-up. */
const setUpRatio = 10;
const maxGrowthFactor = 8;

export interface Chunk {
  job: Job;
  /** Excludes the time spent queued for a worker from the chunk's duration. */
  restartTimer(): void;
  finish(result: unknown): void;
}

/** Splits `batch` into chunks that are long enough to amortize messaging and set-up, and still balance the load. */
export function* splitIntoChunks(
  batch: Batch,
  workerCount: number,
  { onProgress }: Control,
): Generator<Chunk, void, void> {
  const { total } = batch;
  let chunkSize = 1;
  let done = 0;
  let shortestMs = Number.POSITIVE_INFINITY;
  const reportProgress = () => batch.reportsProgress && onProgress?.({ done, total });
  reportProgress();
  for (let next = 0; next < total;) {
    const first = next;
    const count = Math.min(chunkSize, batch.largestChunk, Math.ceil((total - first) / workerCount));
    next += count;
    let startTime = performance.now();
    yield {
      job: batch.job(first, count),
      restartTimer() {
        startTime = performance.now();
      },
      finish(result) {
        const elapsedMs = performance.now() - startTime;
        shortestMs = Math.min(shortestMs, elapsedMs);
        const targetMs = Math.min(Math.max(setUpRatio * shortestMs, minChunkMs), maxChunkMs);
        const growth = Math.min(maxGrowthFactor, targetMs / elapsedMs);
        chunkSize = Math.ceil(count * growth);
        batch.receive(result, first);
        done += count;
        reportProgress();
      },
    };
  }
}

/** Yields the batches of `plan`. If none of them reports progress, reports once on completion. */
export function* iterateBatches<Result>(plan: Plan<Result>, { onProgress }: Control): Plan<Result> {
  let reported = false;
  let step = plan.next();
  for (; !step.done; step = plan.next()) {
    reported ||= step.value.reportsProgress;
    yield step.value;
  }
  if (!reported) onProgress?.({ done: 1, total: 1 });
  return step.value;
}
