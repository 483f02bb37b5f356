import type { PerTreeResults } from 'cladence';
import { formatCount, formatInteger } from '../../format.js';

/** Such as "each of 18 trees", or "16 of 18 trees" if two gave no result. */
export function formatTreeCoverage({ rows }: PerTreeResults): string {
  const resultCount = rows.filter(({ result }) => result !== null).length;
  return `${resultCount === rows.length ? 'each' : formatInteger(resultCount)} of ${formatCount(rows.length, 'tree')}`;
}

interface ReplicatedRun {
  options: { replicates?: number | undefined };
  result: { seed: number; failures: readonly unknown[] };
}

/** Such as "1,000 replicates, of which 2 failed; seed 7". */
export function formatReplicates({
  options: { replicates = 1000 },
  result: { seed, failures },
}: ReplicatedRun): string {
  const failed = failures.length > 0 ? `, of which ${formatInteger(failures.length)} failed` : '';
  return `${formatCount(replicates, 'replicate')}${failed}; seed ${seed}`;
}

export const combinationPhrase =
  'by mixing the trees’ profile-likelihood confidence distributions, so that the 95% interval includes both estimation error and variation among trees';
