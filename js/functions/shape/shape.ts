import * as v from 'valibot';
import type { Failure, Warning } from '../../errors.js';
import {
  type Control,
  confidenceLevel,
  createOptionsSchema,
  getTreeRecord,
  getTreeRecords,
  noOptions,
  parseOptions,
} from '../../options/parse.js';
import { callCore, type Plan } from '../../runtime/plan.js';
import type { Tree, Trees } from '../../tree.js';

/** What a tree does not define is `null`. */
export interface Summary {
  tips: number;
  /** The root and single-child nodes included. */
  internalNodes: number;
  /** Nodes with three or more children. */
  polytomies: number;
  /** The sum of the branch lengths, without the root's own branch. */
  totalLength: number | null;
  /** From the root to the farthest tip. */
  height: number | null;
  /** Whether every internal node has two children. */
  binary: boolean;
  /** False for a tree that is not ultrametric, and is marked `[&U]` or has an unmarked root with three or more children. */
  rooted: boolean;
  /** Whether all tip depths lie within 0.1% of the height, or within the rounding of the lengths. */
  ultrametric: boolean | null;
  /** Pybus and Harvey's γ, for an ultrametric tree of three or more tips. */
  gamma: number | null;
  /** Colless' index, for a rooted tree without polytomies or internal branches of length 0. */
  colless: number | null;
  /** Sackin's index, for a rooted tree. */
  sackin: number | null;
}

/** A step curve: there are `lineages[i]` lineages from `ages[i]` until the next age. */
export interface LineagesThroughTime {
  /** One age for each split and each extinction, oldest first, and then 0. */
  ages: Float64Array;
  lineages: Float64Array;
}

export interface BetaOptions extends Control {
  /** The interval's confidence level. @default 0.95 */
  level?: number | undefined;
  /** Pool trees that share most of their tips, as separate histories. @default false */
  independent?: boolean | undefined;
  /** Also return the log-likelihood around the estimate. @default false */
  curve?: boolean | undefined;
}

export interface BetaEstimate {
  /** From −2, a caterpillar tree, to 10. Pure birth gives 0, and equally likely topologies −1.5. */
  beta: number;
  /** The profile-likelihood interval. */
  interval: [number, number];
  /** From the observed information; `null` on a bound. */
  standardError: number | null;
  logLikelihood: number;
  /** The two-way splits of four or more tips, on which the estimate rests. */
  splits: number;
  /** Nodes with three or more children once branches of length 0 are collapsed. They were skipped. */
  polytomies: number;
  warnings: Warning[];
  /** With the option `curve`: evenly spaced points that reach beyond the interval. */
  curve?: { beta: number[]; logLikelihood: number[] };
}

/** For each kind of analysis, the error that it would raise for a tree, or `null` if the tree suits it. */
export interface Suitability {
  /** The models of node ages, such as `birth-death`. */
  dated: Failure | null;
  /** The models of branch lengths, such as `weibull`. */
  waitingTime: Failure | null;
  beta: Failure | null;
  /** An unrooted tree passes, since an `outgroup` can root it. */
  corrTest: Failure | null;
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    summarize: CoreCall<Uint8Array, Summary>;
    branchingTimes: CoreCall<Uint8Array, Float64Array>;
    lineagesThroughTime: CoreCall<Uint8Array[], LineagesThroughTime[]>;
    estimateBeta: CoreCall<
      { trees: Uint8Array[]; level: number; independent?: boolean | undefined; curve?: boolean | undefined },
      BetaEstimate
    >;
    checkSuitability: CoreCall<Uint8Array, Suitability>;
  }
}

/** A tree's size, lengths and shape. Takes any tree. */
export function* summarize(tree: Tree, options?: Control): Plan<Summary> {
  parseOptions(noOptions, options);
  return yield* callCore('summarize', getTreeRecord(tree));
}

/** Checks a tree against the preconditions of each kind of analysis, and runs none. */
export function* checkSuitability(tree: Tree, options?: Control): Plan<Suitability> {
  parseOptions(noOptions, options);
  return yield* callCore('checkSuitability', getTreeRecord(tree));
}

/** The ages of a dated tree's splits, oldest first. A node with k children gives k − 1. */
export function* branchingTimes(tree: Tree, options?: Control): Plan<Float64Array> {
  parseOptions(noOptions, options);
  return yield* callCore('branchingTimes', getTreeRecord(tree));
}

/** The number of lineages from the crown to the present: a curve for a tree, an array of curves for an array. */
export function* lineagesThroughTime(
  trees: Trees,
  options?: Control,
): Plan<LineagesThroughTime | LineagesThroughTime[]> {
  parseOptions(noOptions, options);
  const curves = yield* callCore('lineagesThroughTime', getTreeRecords(trees));
  return Array.isArray(trees) ? curves : (curves[0] as LineagesThroughTime);
}

const betaOptions = createOptionsSchema({
  level: confidenceLevel,
  independent: v.optional(v.boolean()),
  curve: v.optional(v.boolean()),
});

/** Aldous' β, the balance of one tree or of a pooled set, by maximum likelihood. */
export function* estimateBeta(trees: Trees, options?: BetaOptions): Plan<BetaEstimate> {
  const request = { ...parseOptions(betaOptions, options), trees: getTreeRecords(trees) };
  // Labels serve only to compare the tips of several trees.
  if (request.trees.length === 1) request.trees = [trees].flat().map((tree) => tree.recordWithoutText ?? tree.record);
  const { curve, ...estimate } = yield* callCore('estimateBeta', request);
  return curve ? { ...estimate, curve } : estimate;
}
