import { CladenceError, type Warning } from '../errors.js';
import type { FailedReplicate } from '../options/replicates.js';
import { type CoreCalls, type CoreInput, type CoreOutput, callCoreInChunks, type Plan } from './plan.js';

/** The replicates `first` to `first + count - 1` of a seeded batch. */
export interface Replicates {
  seed: number;
  first: number;
  count: number;
}

export interface ReplicateBatch<Result> {
  results: Result[];
  failures: FailedReplicate[];
}

type ReplicateCall = {
  [Name in keyof CoreCalls]: CoreOutput<Name> extends ReplicateBatch<unknown> ? Name : never;
}[keyof CoreCalls];
type ReplicateResult<Name extends ReplicateCall> = CoreOutput<Name>['results'][number];

interface ReplicateReport<Result> extends ReplicateBatch<Result> {
  seed: number;
  warnings: Warning[];
}

/** Runs seeded replicates and reports those that fail. If all fail, so does the call. */
export function* runReplicates<Name extends ReplicateCall>(
  name: Name,
  request: Omit<CoreInput<Name>, 'replicates'>,
  { replicates, seed, first }: { replicates: number; seed: number; first: number },
): Plan<ReplicateReport<ReplicateResult<Name>>> {
  const batches: ReplicateBatch<ReplicateResult<Name>>[] = yield* callCoreInChunks(
    name,
    replicates,
    (offset, count) => ({ ...request, replicates: { seed, first: first + offset, count } }) as CoreInput<Name>,
  );
  const results = batches.flatMap((batch) => batch.results);
  const failures = batches.flatMap((batch) => batch.failures);
  const [example] = failures;
  if (!example) return { results, failures, seed, warnings: [] };
  if (results.length === 0) throw new CladenceError(example.code, `Every replicate failed: ${example.message}`);
  const message = `${failures.length} of ${replicates} replicates failed. The first: ${example.message}`;
  return { results, failures, seed, warnings: [{ code: 'failed-replicates', message }] };
}
