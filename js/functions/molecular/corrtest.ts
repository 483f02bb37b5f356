import * as v from 'valibot';
import type { Warning } from '../../errors.js';
import { type Outgroup, outgroup } from '../../options/outgroup.js';
import { createIntegerSchema, createOptionsSchema, getTreeRecord, parseOptions } from '../../options/parse.js';
import { type Seeded, seeded } from '../../options/replicates.js';
import { callCore, callCoreInChunks, type Plan } from '../../runtime/plan.js';
import type { Replicates } from '../../runtime/replicates.js';
import type { Tree } from '../../tree.js';

export interface CorrTestOptions extends Seeded {
  /** The tree is rooted on these tips, which are then dropped. A rooted tree needs none. */
  outgroup?: Outgroup | undefined;
  /**
   * `'symmetric'` enters each pair of sisters both ways round, and gives one answer however the tree is written.
   * `'as-written'` takes the file's order, as the authors' script does. `'resampled'` averages random orders.
   * @default 'symmetric'
   */
  sisters?: 'symmetric' | 'as-written' | 'resampled' | undefined;
  /** Simulate this many trees with independent rates, up to 10 million, for `pValue`. @default 0 */
  replicates?: number | undefined;
  /** Also score every clade of the ingroup that has at least this many tips, 6 or more. */
  minCladeTips?: number | undefined;
}

/** Spearman correlations of lineage rates. */
export interface RateFeatures {
  /** Between the two daughters of a split. */
  sisters: number;
  /** Between a lineage and its daughters. */
  ancestorDescendant: number;
  /** The share of `ancestorDescendant` that is lost across two generations. */
  decay1: number;
  /** The same across three. */
  decay2: number;
}

export interface CorrScore {
  /** From 0, independent rates, to 1, autocorrelated rates. */
  score: number;
  /** The score's log odds, which still tell trees apart where it rounds to 1. */
  logit: number;
  /** The published band of the P-value; 1 where the score is not significant. */
  pValueBelow: 0.001 | 0.01 | 0.05 | 1;
  features: RateFeatures;
}

export interface CladeScore {
  /** The node of the given tree whose branch leads to the clade. */
  node: number;
  label: string;
  tipCount: number;
  /** Two tips whose common ancestor is the clade, once the tree is rooted. */
  tips: [string, string];
  /** `null` where the clade has too few distinct rates. */
  result: CorrScore | null;
}

/** The autocorrelated part of the variation in rate. */
export interface RateVariation {
  /** Kishino's ν: the variance that the log rate gains over the root's age. 0 if rates are not inherited. */
  nu: number;
  /** The 95% confidence interval. The upper end may be `Infinity`. */
  interval: [number, number];
}

export interface CorrTest extends CorrScore {
  rateVariation: RateVariation;
  /** The tips of the ingroup. */
  tipCount: number;
  /**
   * The rate of the lineage on each branch of the given tree, in the order of its `parents`, relative to the ingroup's
   * root. NaN in the outgroup, on the branch to it, and where zero lengths leave a rate undefined.
   */
  rates: Float64Array;
  warnings: Warning[];
  /** With `minCladeTips`: a clade comes before those within it. */
  clades?: CladeScore[];
  /** With `replicates`: the chance of a logit this high on this tree, were its rates independent. */
  pValue?: number;
  /** With `replicates`: true where no replicate's logit is as high as the tree's. Report the result as P ≤ `pValue`. */
  pValueIsUpperBound?: boolean;
  /**
   * With `replicates`: the standard deviation of the simulated log rates, the relative sampling error of a branch of
   * mean duration, and each replicate's logit.
   */
  simulated?: { sd: number; noise: number; logits: number[] };
  /** With `replicates` or resampled sisters. */
  seed?: number;
}

interface CorrTestRequest {
  tree: Uint8Array;
  outgroup?: readonly string[] | undefined;
  sisters: string;
  seed: number;
  minCladeTips?: number | undefined;
  fitsNull: boolean;
}

interface NullModel {
  timeTree: Uint8Array;
  sd: number;
  noise: number;
  observedLogit: number;
}

interface CorrTestResult extends Pick<CorrTest, 'tipCount' | 'rateVariation' | 'rates' | 'warnings'> {
  result: CorrScore;
  clades: CladeScore[] | null;
  nullModel: NullModel | null;
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    corrTest: CoreCall<CorrTestRequest, CorrTestResult>;
    simulateLogits: CoreCall<{ model: NullModel; replicates: Replicates }, Float64Array>;
  }
}

const corrTestOptions = createOptionsSchema({
  outgroup: v.optional(outgroup),
  sisters: v.optional(v.picklist(['symmetric', 'as-written', 'resampled']), 'symmetric'),
  replicates: v.optional(createIntegerSchema(0, 1e7), 0),
  minCladeTips: v.optional(createIntegerSchema(6)),
  ...seeded,
});

/** Tests whether rates of evolution are autocorrelated, on a tree with lengths in substitutions (Tao et al. 2019). */
export function* corrTest(tree: Tree, options?: CorrTestOptions): Plan<CorrTest> {
  const { replicates, first, ...settings } = parseOptions(corrTestOptions, options);
  const { seed } = settings;
  const request = { ...settings, tree: getTreeRecord(tree), fitsNull: replicates > 0 };
  const { result, clades, nullModel, ...rest } = yield* callCore('corrTest', request);
  const test = { ...result, ...rest, ...(clades && { clades }), ...(settings.sisters === 'resampled' && { seed }) };
  if (!nullModel) return test;
  const chunks = yield* callCoreInChunks('simulateLogits', replicates, (offset, count) => ({
    model: nullModel,
    replicates: { seed, first: first + offset, count },
  }));
  const logits = chunks.flatMap((chunk) => [...chunk]);
  return {
    ...test,
    ...(yield* callCore('computePValue', { simulated: logits, observed: nullModel.observedLogit })),
    simulated: { sd: nullModel.sd, noise: nullModel.noise, logits },
    seed,
  };
}
