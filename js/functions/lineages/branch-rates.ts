import type { Warning } from '../../errors.js';
import type { Fit, ModelChoice, Parameters } from '../../models.js';
import { encodeFit, type FittedModel, parseFit } from '../../options/model.js';
import { type Control, getTreeRecord, noOptions, parseOptions } from '../../options/parse.js';
import { findTraits } from '../../options/settings.js';
import { listStates } from '../../options/traits.js';
import { callCore, type Plan } from '../../runtime/plan.js';
import type { Tree } from '../../tree.js';

/** A model with rate classes or a trait, with its settings and parameter values. */
export interface LineageModelValues extends ModelChoice {
  parameters: Parameters;
}

/** A supported change of rate class, by a factor of 1.5 or more. */
export interface RateShift {
  /** The shift is on the branch above this node. */
  node: number;
  /** The size of the node's clade. */
  tipCount: number;
  /** The clade's first and last tip, whose common ancestor is `node`; one label where `node` is a tip. */
  tips: string[];
  direction: 'increase' | 'decrease';
  /** `shiftProbability` of this branch. The rest of the shift's probability lies on the adjoining branches. */
  probability: number;
  /** The posterior odds of such a shift on this branch over its prior odds. */
  bayesFactor: number;
  /** At `node`. */
  speciation: number;
  extinction: number;
  /** At the parent of `node`. */
  parentSpeciation: number;
  parentExtinction: number;
}

/** Posterior means and probabilities, given the parameter values. Lists by node are in the order of `tree.parents`. */
export interface BranchRates {
  /** By node, the mean along the branch above it; at a root with no `stemAge`, the rate at the root. */
  speciation: Float64Array;
  extinction: Float64Array;
  /** By node, the probability that the rate classes at the two ends of the branch above it differ. */
  shiftProbability: Float64Array;
  /** The rates at the present, in the order of `tipLabels`. */
  tipSpeciation: Float64Array;
  tipExtinction: Float64Array;
  /** By decreasing Bayes factor. */
  shifts: RateShift[];
  /** With `traits`: the names of the states, in sorted order. */
  states?: string[];
  /** With `traits`: for each node, the probability of each of `states`. */
  stateProbabilities?: number[][];
  warnings: Warning[];
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    estimateBranchRates: CoreCall<
      { tree: Uint8Array; fit: FittedModel },
      Omit<BranchRates, 'states' | 'stateProbabilities'> & { stateProbabilities: number[][] | null }
    >;
  }
}

/**
 * Estimates the rates of every branch and tip, the supported rate shifts and, with a trait, the ancestral states, from
 * a fit of `lineage-shifts`, `trait-dependent` or `trait-independent`.
 */
export function* estimateBranchRates(tree: Tree, fit: Fit | LineageModelValues, options?: Control): Plan<BranchRates> {
  parseOptions(noOptions, options);
  const parsed = parseFit(fit as Fit);
  const request = { tree: getTreeRecord(tree), fit: encodeFit(parsed) };
  const { stateProbabilities, ...rates } = yield* callCore('estimateBranchRates', request);
  const traits = findTraits(parsed);
  return traits && stateProbabilities ? { ...rates, states: listStates(traits), stateProbabilities } : rates;
}
