import * as v from 'valibot';
import {
  createIntegerSchema,
  createOptionError,
  createOptionsSchema,
  getTreeRecord,
  nonNegative,
  parseOptions,
  positive,
} from '../../options/parse.js';
import { requireNodeCapacity, type Seeded, seeded } from '../../options/replicates.js';
import { callCoreInChunks, type Plan } from '../../runtime/plan.js';
import type { Replicates } from '../../runtime/replicates.js';
import { Tree } from '../../tree.js';
import type { Simulation } from '../resampling/simulate.js';

export interface RateSimulation extends Seeded {
  /** Each branch draws its own lognormal rate, or the log rate diffuses along the tree. */
  model: 'independent' | 'autocorrelated';
  /** The mean rate, in substitutions per site and unit of time. @default 1 */
  rate?: number | undefined;
  /** `'independent'`: the standard deviation of a branch's log rate. @default 0.3 */
  sd?: number | undefined;
  /** `'autocorrelated'`: the variance that the log rate gains in a unit of time. @default 0.3 over the tree's height */
  nu?: number | undefined;
  /** Add the sampling noise of an alignment of this many sites. */
  sites?: number | undefined;
  /** Trees to simulate, with up to 100 million nodes in all. @default 1 */
  count?: number | undefined;
}

interface RateSimulationRequest extends Pick<RateSimulation, 'model' | 'rate' | 'sd' | 'nu' | 'sites'> {
  tree: Uint8Array;
  replicates: Replicates;
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    simulateRates: CoreCall<RateSimulationRequest, Uint8Array[]>;
  }
}

const rateOptions = createOptionsSchema({
  model: v.picklist(['independent', 'autocorrelated']),
  rate: v.optional(positive),
  sd: v.optional(nonNegative),
  nu: v.optional(nonNegative),
  sites: v.optional(createIntegerSchema(1, Number.MAX_SAFE_INTEGER)),
  count: v.optional(createIntegerSchema(1, Number.MAX_SAFE_INTEGER), 1),
  ...seeded,
});

/** Turns a dated tree into trees with lengths in substitutions, under a relaxed clock. */
export function* simulateRates(tree: Tree, options: RateSimulation): Plan<Simulation> {
  const { count, seed, first, ...clock } = parseOptions(rateOptions, options);
  const [own, other] = clock.model === 'independent' ? (['sd', 'nu'] as const) : (['nu', 'sd'] as const);
  if (clock[other] !== undefined)
    throw createOptionError(`The ${clock.model} model takes \`${own}\`, not \`${other}\`.`);
  const record = getTreeRecord(tree);
  requireNodeCapacity(count * tree.parents.length);
  const chunks = yield* callCoreInChunks('simulateRates', count, (offset, count) => ({
    ...clock,
    tree: record,
    replicates: { seed, first: first + offset, count },
  }));
  return { trees: chunks.flat().map((record) => new Tree(record)), seed };
}
