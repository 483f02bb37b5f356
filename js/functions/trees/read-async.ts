// readTrees of the async entry. It is not a plan, because all chunks of a file must go to one worker, in order.
import { transfer } from 'comlink';
import { type Control, parseOptions } from '../../options/parse.js';
import { toBytes } from '../../options/text.js';
import { type Outcome, unwrap } from '../../runtime/core.js';
import type { CoreInput, CoreOutput } from '../../runtime/plan.js';
import type { Executor, Workers } from '../../runtime/pool.js';
import { Tree } from '../../tree.js';
import { chunkSize, readStoredChunks, readTextChunks, type TreeSource } from './chunks.js';
import { type CoreReadOptions, type ReadOptions, readOptionsSchema, type TreeFile } from './files.js';

// Enough that the worker need not wait for the next chunk.
const maxPendingChunks = 4;
const reportIntervalMs = 20;

/** Infinite for a stream, which can also be read only once. */
function getSourceSize(source: TreeSource): number {
  if (typeof source === 'string') return source.length;
  return source instanceof Blob ? source.size : (toBytes(source)?.length ?? Number.POSITIVE_INFINITY);
}

/** One pass through the file. Yields the trees and warnings that each chunk completes. */
async function* readParts(worker: Executor, chunks: AsyncIterable<Uint8Array>, readerOptions: CoreReadOptions) {
  const pending: Promise<Outcome>[] = [];
  let isFirst = true;
  for await (const text of chunks) {
    const isLast = text.length < chunkSize;
    const input: CoreInput<'readChunk'> = { text, options: readerOptions, isFirst, isLast };
    pending.push(worker.execute(transfer({ name: 'readChunk', input }, [text.buffer])));
    isFirst = false;
    while (pending.length > (isLast ? 0 : maxPendingChunks)) {
      yield unwrap((await pending.shift()) as Outcome) as CoreOutput<'readChunk'>;
    }
  }
}

async function readOnWorker(
  worker: Executor,
  originalSource: TreeSource,
  readerOptions: CoreReadOptions,
  options: Control,
) {
  const needsCount = readerOptions.burnin > 0 && readerOptions.burnin < 1;
  let source = originalSource;
  if (needsCount && getSourceSize(source) === Number.POSITIVE_INFINITY) {
    const stored: Blob[] = [];
    for await (const chunk of readStoredChunks(source)) {
      options.signal?.throwIfAborted();
      stored.push(new Blob([chunk]));
    }
    source = new Blob(stored);
  }
  const size = getSourceSize(source);
  let total = needsCount ? 2 * size : size;
  let done = 0;
  let reportedAt = Number.NEGATIVE_INFINITY;

  /** Stops early, with no format yet, if `watchesLimit` and the file is projected to exceed a limit. */
  const runPass = async (settings: CoreReadOptions, watchesLimit = false) => {
    const file = { trees: [], format: '', warnings: [], treesInFile: 0 } as unknown as TreeFile;
    let bytesRead = 0;
    const chunks = readTextChunks(source, (storedSize) => {
      bytesRead = Math.min(bytesRead + storedSize, size);
    });
    // A terminated worker never responds, and the loop below would hold the source open.
    options.signal?.addEventListener('abort', () => chunks.return().catch(() => {}));
    for await (const { trees, warnings, format, treesInFile, limitFraction, simulated } of readParts(
      worker,
      chunks,
      settings,
    )) {
      options.signal?.throwIfAborted();
      for (const record of trees) file.trees.push(new Tree(record));
      if (simulated) for (const tree of file.trees) tree.markSimulated();
      file.warnings.push(...warnings);
      Object.assign(file, { format, treesInFile });
      if (watchesLimit && !format && limitFraction > Math.max(0.01, bytesRead / size / 2)) break;
      if (performance.now() - reportedAt < reportIntervalMs || done + bytesRead >= total) continue;
      reportedAt = performance.now();
      options.onProgress?.({ done: done + bytesRead, total });
    }
    done += bytesRead;
    return file;
  };

  const countTrees = (settings: CoreReadOptions) => runPass({ ...settings, countOnly: true });
  const settings = needsCount
    ? { ...readerOptions, treesInFile: (await countTrees(readerOptions)).treesInFile }
    : readerOptions;
  let file = await runPass(settings, Number.isFinite(size));
  if (!file.format) {
    // Counting first rejects such a file before it has filled the memory.
    total = done + 2 * size;
    await countTrees(settings);
    file = await runPass(settings);
  }
  options.onProgress?.({ done, total: done });
  return file;
}

export async function readInChunks(pool: Workers, source: TreeSource, options?: ReadOptions): Promise<TreeFile> {
  const readerOptions = parseOptions(readOptionsSchema, options);
  const completion = new AbortController();
  const control = { signal: completion.signal, onProgress: options?.onProgress };
  // Caught inside, since a bad file is no reason to terminate the worker.
  const [outcome] = await pool
    .use(options?.signal, (worker) => Promise.allSettled([readOnWorker(worker, source, readerOptions, control)]))
    .finally(() => completion.abort());
  if (outcome.status === 'rejected') throw outcome.reason;
  return outcome.value;
}
