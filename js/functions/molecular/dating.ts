import * as v from 'valibot';
import { CladenceError, type Warning } from '../../errors.js';
import { type Outgroup, outgroup, tipNames } from '../../options/outgroup.js';
import {
  type Control,
  confidenceLevel,
  createIntegerSchema,
  createNumberSchema,
  createOptionsSchema,
  createOptionValueError,
  createStrictSchema,
  getTreeRecord,
  parseOptions,
  seed,
} from '../../options/parse.js';
import { requireNodeCapacity } from '../../options/replicates.js';
import { type CoreInput, callCore, callCoreInChunks, type Plan } from '../../runtime/plan.js';
import type { Replicates } from '../../runtime/replicates.js';
import { Tree } from '../../tree.js';
import { OrderStatistics } from './order-statistics.js';

/** Hard bounds on the age of the most recent common ancestor of `tips`. Give `min`, `max` or both. */
export interface Calibration {
  /** Two or more tips of the ingroup. */
  tips: readonly string[];
  min?: number | null | undefined;
  max?: number | null | undefined;
  /** Names the calibration in messages. */
  name?: string | undefined;
}

export interface DatingOptions extends Control {
  /** The tree is rooted on these tips, which are then dropped. A rooted tree needs none. */
  outgroup?: Outgroup | undefined;
  /** Up to 10,000. With none, the root's age is 1. */
  calibrations?: readonly Calibration[] | undefined;
  /** The length of the alignment, up to 10¹², which sets the least sampling noise. Without it the noise is estimated. */
  sites?: number | undefined;
  /** The confidence level of `intervals`. @default 0.95 */
  level?: number | undefined;
  /** The simulated datings from which `intervals` are taken, up to 100,000. @default 399 */
  replicates?: number | undefined;
  /** Return this many simulated datings, up to 100,000, as `sampleTrees`. @default 0 */
  samples?: number | undefined;
  /** Determines `intervals` and `sampleTrees`, but not `ages`. @default drawn, and returned */
  seed?: number | undefined;
}

/** `ages`, `intervals` and `rates` are in the order of `tree.parents`. */
export interface Dating {
  /** The ultrametric ingroup. Its annotations hold `height`, `rate` and the interval, as `height_95%_CI`. */
  tree: Tree;
  /** 0 at tips. */
  ages: Float64Array;
  /** The upper end is `Infinity` if no calibration has a `max`; the lower end is 0 if none has a `min`. */
  intervals: [number, number][];
  /** Substitutions per site and unit of time on the branch above each node; NaN at the root. */
  rates: Float64Array;
  /** The node of each calibration. */
  calibratedNodes: number[];
  level: number;
  /** With `samples`: trees whose ages vary by the dating error, for `combineEstimates`. */
  sampleTrees?: Tree[];
  seed: number;
  warnings: Warning[];
}

interface DatingRequest extends Pick<DatingOptions, 'calibrations' | 'sites'> {
  tree: Uint8Array;
  outgroup?: readonly string[] | undefined;
  seed: number;
}

interface DatingModel {
  tree: Uint8Array;
  nodeMap: Float64Array;
  bounds: { node: number; min: number | null; max: number | null }[];
  variances: Float64Array;
  rootDepth: number;
}

interface DatingResult extends Pick<Dating, 'ages' | 'rates' | 'calibratedNodes' | 'warnings'> {
  tree: Uint8Array;
  model: DatingModel;
}

interface AgeReplicateRequest {
  model: DatingModel;
  tree: Uint8Array;
  replicates: Replicates;
}

interface AgeAnnotationRequest extends Pick<Dating, 'ages' | 'rates' | 'level'> {
  tree: Uint8Array;
  lower: Float64Array;
  upper: Float64Array;
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    dateTree: CoreCall<DatingRequest, DatingResult>;
    drawNodeAges: CoreCall<AgeReplicateRequest, Float64Array>;
    drawDatedTrees: CoreCall<AgeReplicateRequest, Uint8Array[]>;
    annotateAges: CoreCall<AgeAnnotationRequest, Uint8Array>;
  }
}

const isAge = (value: number) => value >= 1e-30 && value <= 1e30;

const calibration = v.pipe(
  createStrictSchema({
    tips: v.pipe(
      tipNames,
      v.check((names) => names.length >= 2, 'must name two or more tips, whose common ancestor is the calibrated node'),
    ),
    min: v.nullish(createNumberSchema('0 or an age from 1e-30 to 1e30', (value) => value === 0 || isAge(value))),
    max: v.nullish(createNumberSchema('an age from 1e-30 to 1e30', isAge)),
    name: v.optional(v.string()),
  }),
  v.check(({ min, max }) => Boolean(min || max), 'must have a `max`, or a `min` above 0'),
  v.check(
    ({ min, max }) => (min ?? 0) <= (max ?? Infinity),
    ({ input }) => `has a \`min\` of ${input.min}, above its \`max\` of ${input.max}`,
  ),
);

const datingOptions = createOptionsSchema({
  outgroup: v.optional(outgroup),
  calibrations: v.optional(v.pipe(v.array(calibration), v.maxLength(10_000, 'must have at most 10000 entries')), []),
  sites: v.optional(createIntegerSchema(1, 1e12)),
  level: confidenceLevel,
  replicates: v.optional(createIntegerSchema(1, 100_000), 399),
  samples: v.optional(createIntegerSchema(0, 100_000), 0),
  seed,
});

const maxAgesPerChunk = 4e6;
const maxRetainedAges = 5e7;

/** Returns the rank, from either end, of the replicates that bound an interval. */
function computeTailRank(replicates: number, level: number): number {
  const tailShare = (1 - level) / 2 + 1e-12;
  const rank = Math.floor((replicates + 1) * tailShare);
  if (rank > 0) return rank;
  const reason = `must be at least ${Math.ceil(1 / tailShare) - 1} for a \`level\` of ${level}, not ${replicates}.`;
  throw createOptionValueError('replicates', replicates, reason);
}

type CreateRequest = (first: number, count: number) => CoreInput<'drawNodeAges'>;

/** Returns the `rank`-th smallest and largest replicate age of each node, extended to include `ages`. */
function* simulateIntervals(tree: Tree, ages: Float64Array, createRequest: CreateRequest, total: number, rank: number) {
  const internalNodes = [...ages.keys()].filter((node) => !tree.isTip(node));
  const columnCount = internalNodes.length;
  if (columnCount * rank > maxRetainedAges) {
    throw new CladenceError('limit', 'The intervals would keep over 100 million ages in memory. Lower `replicates`.');
  }
  const smallest = new OrderStatistics(columnCount, rank);
  const negatedLargest = new OrderStatistics(columnCount, rank);
  // Unlike `callCoreInChunks`, this batch does not retain its chunks.
  yield {
    total,
    largestChunk: Math.ceil(maxAgesPerChunk / columnCount),
    reportsProgress: true,
    job: (first: number, count: number) => ({ name: 'drawNodeAges', input: createRequest(first, count) }),
    receive(result: unknown) {
      const draws = result as Float64Array;
      for (let index = 0; index < draws.length;) {
        for (let column = 0; column < columnCount; column++) {
          const age = draws[index++] as number;
          smallest.add(column, age);
          negatedLargest.add(column, -age);
        }
      }
    },
  };
  const lower = ages.slice();
  const upper = ages.slice();
  for (const [column, node] of internalNodes.entries()) {
    lower[node] = Math.min(ages[node] as number, smallest.get(column));
    upper[node] = Math.max(ages[node] as number, -negatedLargest.get(column));
  }
  return { lower, upper };
}

/** Estimates node ages, with intervals, from a tree with lengths in substitutions (RelTime; Tamura et al. 2018). */
export function* dateTree(tree: Tree, options?: DatingOptions): Plan<Dating> {
  const { level, replicates, samples, ...settings } = parseOptions(datingOptions, options);
  const { calibrations, seed } = settings;
  const rank = computeTailRank(replicates, level);
  const record = getTreeRecord(tree);
  requireNodeCapacity(samples * tree.parents.length);

  const { tree: dated, model, ...estimate } = yield* callCore('dateTree', { ...settings, tree: record });
  const { ages, rates } = estimate;
  const createRequest: CreateRequest = (first, count) => ({ model, tree: dated, replicates: { seed, first, count } });
  const { lower, upper } = yield* simulateIntervals(new Tree(dated), ages, createRequest, replicates, rank);
  if (calibrations.length > 0) {
    if (calibrations.every(({ min }) => typeof min !== 'number')) lower.fill(0);
    if (calibrations.every(({ max }) => !max)) upper.set(ages.map((age) => (age > 0 ? Infinity : 0)));
  }

  const annotated = yield* callCore('annotateAges', { tree: dated, ages, rates, lower, upper, level });
  const intervals = Array.from(lower, (end, node): [number, number] => [end, upper[node] as number]);
  const dating = { tree: new Tree(annotated), ...estimate, intervals, level, seed };
  if (samples === 0) return dating;
  const chunks = yield* callCoreInChunks('drawDatedTrees', samples, createRequest, {
    largestChunk: Math.ceil(maxAgesPerChunk / ages.length),
  });
  return { ...dating, sampleTrees: chunks.flat().map((sample) => new Tree(sample)) };
}
