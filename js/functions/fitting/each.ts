import type { ModelChoice } from '../../models.js';
import { type Control, createOptionValueError, noOptions, parseOptions } from '../../options/parse.js';
import { callCore, type Plan, yieldToEventLoop } from '../../runtime/plan.js';
import type { Trees } from '../../tree.js';
import { createRowNamer, type LeftOutTally, type ModelTally, tallyComparisons } from './comparison-tally.js';
import { type PerTreeCall, perTreeCalls, runOnEachTree, type TreeRow } from './per-tree.js';
import type { Comparison } from './ranking.js';

/** How a number varies over the trees, each counted by its weight. */
export interface Spread {
  median: number;
  /**
   * The 2.5% and 97.5% quantiles over the trees. It leaves out each tree's own error, and is no confidence interval:
   * `combineEstimates` gives that.
   */
  range: [number, number];
  /** The number of trees that gave this value. */
  count: number;
}

export interface PerTreeResults<Result = unknown> {
  /** One for each tree, in order. */
  rows: TreeRow<Result>[];
  /** For every number in the results, by its path, such as `beta` or `parameters.rates[0]`. */
  summary: Record<string, Spread>;
  /** For `compareModels`: each model, with how often it ranks first. */
  models?: ModelTally[];
  /** For `compareModels`: each reason for which a model was left out, with its count of trees. */
  leftOut?: LeftOutTally[];
}

type Columns = Record<string, { values: number[]; weights: number[] }>;

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    computeSpreads: CoreCall<Columns, Record<string, Spread>>;
  }
}

const rowsPerTask = 50;

// Arrays that hold data by node or replicate mean nothing entry by entry.
const maxSummarizedLength = 101;
const unsummarizedKeys = ['seed', 'simulated', 'clades', 'curve', 'covariance', 'row', 'leftOut'];

/** Calls `visit` with each finite number in `value` and its path. `getKey` names an entry of an array. */
function visitNumbers(
  value: unknown,
  path: string,
  getKey: (item: unknown, index: number) => string | number,
  visit: (path: string, value: number) => void,
): void {
  if (typeof value === 'number' && Number.isFinite(value)) {
    visit(path || 'value', value);
  } else if (Array.isArray(value) && value.length <= maxSummarizedLength) {
    for (const [index, item] of value.entries()) visitNumbers(item, `${path}[${getKey(item, index)}]`, getKey, visit);
  } else if (typeof value === 'object' && value?.constructor === Object) {
    for (const [key, item] of Object.entries(value)) {
      if (!unsummarizedKeys.includes(key)) visitNumbers(item, path ? `${path}.${key}` : key, getKey, visit);
    }
  }
}

/** Returns the name of `call`, a function or its name, which must be one of `allowed`. @internal */
export function parseCallName<Name extends string>(call: Name | { name: string }, allowed: readonly string[]): Name {
  const name = typeof call === 'function' ? (call as { name: string }).name : call;
  if (typeof name === 'string' && allowed.includes(name)) return name as Name;
  throw createOptionValueError('call', name, `must be one of ${allowed.join(', ')}.`);
}

/**
 * Runs one function on each tree, as a posterior sample needs. A failure affects only its row. `call` is the function
 * or its name, and `options` are its options; a list with one entry for each tree gives each tree its own.
 */
export function* forEachTree(
  trees: Trees,
  call: PerTreeCall | { name: string },
  options?: Control & Record<string, unknown>,
): Plan<PerTreeResults> {
  const { signal, onProgress, ...callOptions } = options ?? {};
  parseOptions(noOptions, { signal, onProgress });
  const name = parseCallName(call, perTreeCalls);
  const rows = yield* runOnEachTree(trees, name, callOptions);
  const weights = [trees].flat().map(({ weight }) => weight);
  const comparisons = name === 'compareModels' ? (rows as TreeRow<Comparison>[]) : [];
  const getRowName = createRowNamer(comparisons, callOptions);

  const columns: Columns = {};
  for (const { result, index: treeIndex } of rows) {
    if (treeIndex % rowsPerTask === rowsPerTask - 1) yield* yieldToEventLoop();
    // A comparison's rows and hypotheses come in a different order for each tree.
    const getKey = (item: unknown, index: number) => {
      const entry = Object(item) as Partial<ModelChoice> & { hypothesis?: string };
      return entry.model ? getRowName(entry as ModelChoice, treeIndex) : (entry.hypothesis ?? index);
    };
    visitNumbers(result, '', getKey, (path, value) => {
      columns[path] ??= { values: [], weights: [] };
      columns[path].values.push(value);
      columns[path].weights.push(weights[treeIndex] ?? 1);
    });
  }
  const summary = yield* callCore('computeSpreads', columns);
  return { rows, summary, ...(comparisons.length > 0 && tallyComparisons(comparisons, weights, getRowName)) };
}
