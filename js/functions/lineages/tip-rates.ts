import { type Control, getTreeRecord, noOptions, parseOptions } from '../../options/parse.js';
import { callCore, type Plan } from '../../runtime/plan.js';
import type { Tree } from '../../tree.js';

export interface TipRates {
  /** The DR statistic of each tip, in the order of `tipLabels`. */
  dr: Float64Array;
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    computeTipRates: CoreCall<Uint8Array, TipRates>;
  }
}

/** Computes a speciation rate for each tip of a dated tree, with no model (DR; Jetz et al. 2012). */
export function* computeTipRates(tree: Tree, options?: Control): Plan<TipRates> {
  parseOptions(noOptions, options);
  return yield* callCore('computeTipRates', getTreeRecord(tree));
}
