import type { Data, Fit } from '../../models.js';
import { requireComparable } from '../../options/comparable.js';
import { type CoreData, encodeData, encodeFit, type FittedModel, parseFit } from '../../options/model.js';
import { createOptionsSchema, parseOptions } from '../../options/parse.js';
import { callCore, type Plan } from '../../runtime/plan.js';
import { type ReplicateBatch, type Replicates, runReplicates } from '../../runtime/replicates.js';
import {
  type Conditioning,
  type Resampled,
  type ResamplingDesign,
  type ResamplingOptions,
  resamplingEntries,
} from './bootstrap.js';

export interface MonteCarloPValue {
  pValue: number;
  /** True where no replicate is as extreme as the data, so that `pValue` is at its floor. Report it as P ≤ `pValue`. */
  pValueIsUpperBound: boolean;
}

export interface LikelihoodRatioTest extends Resampled, MonteCarloPValue {
  /** Twice the alternative's log-likelihood less the null's. */
  statistic: number;
  /** The statistic on trees simulated from the null. */
  replicates: number[];
}

interface FitPair {
  nullFit: FittedModel;
  alternativeFit: FittedModel;
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    planRatioTest: CoreCall<
      FitPair & { data: CoreData; conditionOn: Conditioning | undefined },
      { design: ResamplingDesign; statistic: number }
    >;
    runRatioTest: CoreCall<FitPair & { design: ResamplingDesign; replicates: Replicates }, ReplicateBatch<number>>;
    computePValue: CoreCall<{ simulated: ArrayLike<number>; observed: number }, MonteCarloPValue>;
  }
}

const ratioOptions = createOptionsSchema(resamplingEntries);

/** Tests one fit against another by simulating from the first and refitting both. They need not be nested. */
export function* testLikelihoodRatio(
  data: Data,
  nullFit: Fit,
  alternativeFit: Fit,
  options?: ResamplingOptions,
): Plan<LikelihoodRatioTest> {
  const { conditionOn, ...range } = parseOptions(ratioOptions, options);
  const [nullModel, alternative] = [parseFit(nullFit), parseFit(alternativeFit)];
  const comparisonWarnings = requireComparable([nullModel, alternative]);
  const fits = { nullFit: encodeFit(nullModel), alternativeFit: encodeFit(alternative) };
  const { design, statistic } = yield* callCore('planRatioTest', {
    data: encodeData(data, nullModel.independent),
    ...fits,
    conditionOn,
  });
  const { results, ...report } = yield* runReplicates('runRatioTest', { ...fits, design }, range);
  return {
    statistic,
    ...(yield* callCore('computePValue', { simulated: results, observed: statistic })),
    replicates: results,
    conditionOn: design.conditionOn,
    ...report,
    warnings: [...comparisonWarnings, ...report.warnings],
  };
}
