// A public function is written once, as a plan: a generator that yields the work it needs and never does it.
// The sync entry runs that work in place, and the async entry shares it among workers.

/** A call of the core. Its input and result are plain data that can be posted to a worker. */
export interface Job {
  name: string;
  input: unknown;
}

/** Items of work that may run in any order, in chunks of any size up to `largestChunk`. */
export interface Batch {
  total: number;
  largestChunk: number;
  reportsProgress: boolean;
  job(first: number, count: number): Job;
  receive(result: unknown, first: number): void;
}

export type Plan<Result> = Generator<Batch, Result, void>;

export interface CoreCall<Input, Output> {
  input: Input;
  output: Output;
}

/** The table of core calls by name. Each module of js/functions adds its own entries by declaration merging. */
// biome-ignore lint/suspicious/noEmptyInterface: declaration merging fills it
export interface CoreCalls {}

export type CoreInput<Name extends keyof CoreCalls> = CoreCalls[Name]['input'];
export type CoreOutput<Name extends keyof CoreCalls> = CoreCalls[Name]['output'];

export function* callCore<Name extends keyof CoreCalls>(name: Name, input: CoreInput<Name>): Plan<CoreOutput<Name>> {
  const [result] = yield* callCoreInChunks(name, 1, () => input, { reportsProgress: false });
  return result as CoreOutput<Name>;
}

/** An empty batch, at which the async entry ends its task. A long loop of a plan uses it to keep a page responsive. */
export function* yieldToEventLoop(): Plan<void> {
  yield { total: 0, largestChunk: 0, reportsProgress: false, job: () => ({ name: '', input: null }), receive() {} };
}

export interface Chunking<Chunk> {
  largestChunk?: number;
  reportsProgress?: boolean;
  /** Sees each chunk as it arrives. Throwing ends the batch. */
  onChunk?: (chunk: Chunk, first: number) => void;
}

/** Returns the chunks' results in order. What they hold in all must not depend on how the items were cut up. */
export function* callCoreInChunks<Name extends keyof CoreCalls>(
  name: Name,
  total: number,
  input: (first: number, count: number) => CoreInput<Name>,
  { largestChunk = total, reportsProgress = true, onChunk }: Chunking<CoreOutput<Name>> = {},
): Plan<CoreOutput<Name>[]> {
  const chunks: { first: number; chunk: CoreOutput<Name> }[] = [];
  yield {
    total,
    largestChunk,
    reportsProgress,
    job: (first, count) => ({ name, input: input(first, count) }),
    receive(result, first) {
      onChunk?.(result as CoreOutput<Name>, first);
      chunks.push({ first, chunk: result as CoreOutput<Name> });
    },
  };
  return chunks.sort((a, b) => a.first - b.first).map(({ chunk }) => chunk);
}
