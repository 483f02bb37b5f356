import * as v from 'valibot';
import type { Warning } from '../../errors.js';
import type { Data, Fit } from '../../models.js';
import { type CoreData, encodeData, encodeFit, type FittedModel, parseFit } from '../../options/model.js';
import { confidenceLevel, createOptionsSchema, parseOptions } from '../../options/parse.js';
import { createReplicateCountSchema, type FailedReplicate, type Seeded, seeded } from '../../options/replicates.js';
import { callCore, type Plan } from '../../runtime/plan.js';
import { type ReplicateBatch, type Replicates, runReplicates } from '../../runtime/replicates.js';

/** What simulated trees share with the observed ones: the number of tips, the age, or both. */
export type Conditioning = 'tips' | 'age' | 'both';

export interface ResamplingOptions extends Seeded {
  /** Data sets to simulate, up to 10 million. @default 1000 */
  replicates?: number | undefined;
  /** Default: `'age'` for models whose rates change with time, `'both'` under the condition `'taxa'`, else `'tips'`. */
  conditionOn?: Conditioning | undefined;
}

export interface BootstrapOptions extends ResamplingOptions {
  /** Default 0.95. */
  level?: number | undefined;
}

export interface BootstrapEstimate {
  estimate: number;
  /** The central range of the replicates; with too few for `level` (39 at 0.95), the whole range of the quantity. */
  interval: [number, number];
  /** The standard deviation of the replicates. */
  standardError: number;
  /** The replicates' mean less the estimate. */
  bias: number;
  /** The estimate less the bias, kept within the parameter's range. */
  biasCorrected: number;
  replicates: number[];
}

export interface Resampled {
  seed: number;
  conditionOn: Conditioning;
  /** Replicates that could not be simulated or fitted. */
  failures: FailedReplicate[];
  warnings: Warning[];
}

export interface Bootstrap extends Resampled {
  level: number;
  /** By name; an entry of a list is named as in `rates[0]`. */
  parameters: Record<string, BootstrapEstimate>;
  derived: Record<string, BootstrapEstimate>;
}

/** All that a replicate needs of the observed trees. @internal */
export interface ResamplingDesign {
  conditionOn: Conditioning;
  tipCounts: Float64Array;
  origins: Float64Array;
  unknownStateShare: number;
}

interface RefitPlan {
  design: ResamplingDesign;
  warmStarts: number[][];
  compressionLevel: number;
}

interface BootstrapReplicate {
  parameters: number[];
  derived: Record<string, number>;
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    planBootstrap: CoreCall<{ data: CoreData; fit: FittedModel; conditionOn: Conditioning | undefined }, RefitPlan>;
    runBootstrap: CoreCall<
      { fit: FittedModel; plan: RefitPlan; replicates: Replicates },
      ReplicateBatch<BootstrapReplicate>
    >;
    summarizeBootstrap: CoreCall<
      { fit: FittedModel; design: ResamplingDesign; results: BootstrapReplicate[]; level: number },
      Pick<Bootstrap, 'parameters' | 'derived' | 'warnings'>
    >;
  }
}

/** The entries of `ResamplingOptions`. @internal */
export const resamplingEntries = {
  replicates: createReplicateCountSchema(1000),
  conditionOn: v.optional(v.picklist(['tips', 'age', 'both'])),
  ...seeded,
};

const bootstrapOptions = createOptionsSchema({ ...resamplingEntries, level: confidenceLevel });

/** The parametric bootstrap: simulates from a fit and refits, for intervals, bias and bias-corrected estimates. */
export function* bootstrap(data: Data, fit: Fit, options?: BootstrapOptions): Plan<Bootstrap> {
  const { conditionOn, level, ...range } = parseOptions(bootstrapOptions, options);
  const parsed = parseFit(fit);
  const fitted = encodeFit(parsed);
  const plan = yield* callCore('planBootstrap', {
    data: encodeData(data, parsed.independent),
    fit: fitted,
    conditionOn,
  });
  const { results, ...report } = yield* runReplicates('runBootstrap', { fit: fitted, plan }, range);
  const estimates = yield* callCore('summarizeBootstrap', { fit: fitted, design: plan.design, results, level });
  const warnings = [...report.warnings, ...estimates.warnings];
  return { ...estimates, level, conditionOn: plan.design.conditionOn, ...report, warnings };
}
