import { CladenceError, type Failure, type Warning } from '../../errors.js';
import type { FitOptions } from '../../models.js';
import { type Control, confidenceLevel, createOptionsSchema, parseOptions } from '../../options/parse.js';
import { callCore, type Plan } from '../../runtime/plan.js';
import type { Trees } from '../../tree.js';
import { parseCallName } from './each.js';
import { runOnEachTree } from './per-tree.js';
import type { TreeProfile, TreeProfiles } from './tree-profile.js';

/** With `'fit'`, also the options of `fit`. */
export interface CombineOptions extends Partial<FitOptions>, Control {
  /** The intervals' confidence level. @default 0.95 */
  level?: number | undefined;
}

export interface CombinedEstimate {
  /** The median of the mixture of the trees' confidence distributions. */
  estimate: number;
  /** Carries both each tree's own error and the differences among trees. An open end is infinite. */
  interval: [number, number];
  /** The share of the variance that lies between trees, from 0 to 1. */
  betweenTreeShare: number;
}

export interface FailedTree extends Failure {
  /** The tree's index in the set, from 0. */
  index: number;
}

export interface CombinedEstimates {
  level: number;
  /** By parameter or derived quantity; an entry of a list is named as in `rates[0]`. */
  estimates: Record<string, CombinedEstimate>;
  /** The number of trees that were combined. */
  treeCount: number;
  failures: FailedTree[];
  warnings: Warning[];
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    mixProfiles: CoreCall<{ profiles: (TreeProfile & { weight: number })[]; level: number }, CombinedEstimate>;
  }
}

const ownOptions = createOptionsSchema({ level: confidenceLevel });

/**
 * Gives one estimate and interval over a posterior sample of trees, for each parameter and derived quantity of `'fit'`,
 * or for `'estimateBeta'`. With identical trees, the interval is the profile interval.
 */
export function* combineEstimates(
  trees: Trees,
  call: 'fit' | 'estimateBeta' | { name: string },
  options?: CombineOptions,
): Plan<CombinedEstimates> {
  const { signal, onProgress, level: givenLevel, ...callOptions } = options ?? {};
  const { level } = parseOptions(ownOptions, { signal, onProgress, level: givenLevel });
  const task = parseCallName(call, ['fit', 'estimateBeta']) === 'fit' ? 'profileFit' : 'profileBeta';
  const rows = yield* runOnEachTree<TreeProfiles>(trees, task, { ...callOptions, level });
  const failures = rows.flatMap(({ index, error }) => (error ? [{ index, ...error }] : []));
  const treeCount = rows.length - failures.length;
  const warnings: Warning[] = [];
  const [failure] = failures;
  if (failure && treeCount === 0) throw new CladenceError(failure.code, failure.message);
  if (failure) {
    const message = `${failures.length} of ${rows.length} trees failed, and are left out. Tree ${failure.index + 1}: ${failure.message}`;
    warnings.push({ code: 'failed-trees', message });
  }

  const weights = [trees].flat().map(({ weight }) => weight);
  const entries = rows.flatMap(({ result, index }) =>
    Object.entries(result ?? {}).map(([name, profile]) => ({
      name,
      profile: { ...profile, weight: weights[index] ?? 1 },
    })),
  );
  const estimates: Record<string, CombinedEstimate> = {};
  for (const [name, group] of Map.groupBy(entries, (entry) => entry.name)) {
    estimates[name] = yield* callCore('mixProfiles', { profiles: group.map(({ profile }) => profile), level });
    if (group.length === treeCount) continue;
    const message = `${name} is infinite or undefined on ${treeCount - group.length} trees, which its interval leaves out.`;
    warnings.push({ code: 'failed-trees', message });
  }
  return { level, estimates, treeCount, failures, warnings };
}
