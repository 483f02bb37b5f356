import * as v from 'valibot';
import type { Data, Fit, ModelChoice, Pooling } from '../../models.js';
import {
  type CoreData,
  encodeData,
  encodeFit,
  encodeModel,
  type FittedModel,
  type ParsedFit,
  parseFit,
} from '../../options/model.js';
import {
  confidenceLevel,
  createNumberListSchema,
  createOptionsSchema,
  createOptionValueError,
  parse,
  parseOptions,
} from '../../options/parse.js';
import { createReplicateCountSchema, type Seeded, seeded } from '../../options/replicates.js';
import { flattenParameters } from '../../parameters.js';
import { callCore, type Plan } from '../../runtime/plan.js';
import { type ReplicateBatch, type Replicates, runReplicates } from '../../runtime/replicates.js';
import type { Conditioning, Resampled, ResamplingDesign } from './bootstrap.js';
import type { MonteCarloPValue } from './likelihood-ratio.js';

export interface AdequacyOptions extends Seeded {
  /** Data sets to simulate, up to 10 million. @default 1000 */
  replicates?: number | undefined;
  /** The share of the simulations that the envelope holds, and 1 less the significance level. @default 0.95 */
  level?: number | undefined;
}

export type StatisticName = 'gamma' | 'tipCount' | 'treeAge' | 'beta' | 'colless' | 'branchLengths';

export interface AdequacyStatistic extends MonteCarloPValue {
  /** For a set of trees: the pooled β and branch lengths, and the mean of the others. */
  observed: number;
  /** Its value in each replicate. */
  simulated: number[];
  /** Two-sided. `branchLengths` is a distance from the simulated distribution, so only large values count. */
  pValue: number;
  /** Whether `pValue` is at most 1 − `level`; `null` where the replicates are too few for that to be possible. */
  rejected: boolean | null;
  /** What the replicates of this statistic share with the data. */
  conditionOn: Conditioning;
}

/** Lineages at each age, oldest first: observed, and pointwise quantiles of the simulations. */
export interface LineageEnvelope {
  /** From the origin to the present. */
  ages: number[];
  observed: number[];
  lower: number[];
  median: number[];
  upper: number[];
}

export interface Adequacy extends Omit<Resampled, 'conditionOn'> {
  /** One test for each statistic that is defined. */
  statistics: Partial<Record<StatisticName, AdequacyStatistic>>;
  /** `null` where the tree is not dated. */
  envelope: LineageEnvelope | null;
  /** Statistics that the data or the model do not define, with the reason. */
  leftOut: { statistic: StatisticName; message: string }[];
}

/** What a predictive test needs of a result of `samplePosterior`. */
export interface PosteriorDraws extends ModelChoice, Pooling {
  /** Equally weighted, by the label of each parameter. */
  draws: Record<string, ArrayLike<number>>;
  /** Of each draw. The first shows whether the posterior is of the given trees. */
  logLikelihoods?: ArrayLike<number> | undefined;
  /** Set for a posterior over a sample of trees, which may be tested against any of them. */
  treeIndices?: ArrayLike<number> | null | undefined;
}

interface TreeSummaries extends Record<StatisticName, number> {
  lengthShares: Float64Array;
  lineages: Float64Array;
}

interface AdequacyPlan {
  design: ResamplingDesign;
  lengths: Float64Array;
  ages: Float64Array;
  observed: TreeSummaries;
  leftOut: Adequacy['leftOut'];
}

type Draws = Record<string, number[]>;

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    planAdequacy: CoreCall<{ data: CoreData; fit: FittedModel }, AdequacyPlan>;
    runAdequacy: CoreCall<
      { fit: FittedModel; draws: Draws; plan: AdequacyPlan; replicates: Replicates },
      ReplicateBatch<TreeSummaries>
    >;
    summarizeAdequacy: CoreCall<
      { plan: AdequacyPlan; results: TreeSummaries[]; level: number },
      Omit<Adequacy, 'seed' | 'failures'>
    >;
  }
}

const adequacyOptions = createOptionsSchema({
  replicates: createReplicateCountSchema(1000),
  level: confidenceLevel,
  ...seeded,
});

/** The sampler evaluates a compressed likelihood, which is far closer than this to the exact one. */
const maxCompressionError = 0.25;

const drawsSchema = v.record(
  v.string(),
  v.pipe(
    createNumberListSchema(v.custom<number>((value) => typeof value === 'number')),
    v.minLength(1, 'must not be empty'),
  ),
);

/** Returns the model of `posterior` with one of its draws as the parameters, and all its draws. */
function* parsePosterior(data: Data, posterior: PosteriorDraws): Plan<{ model: ParsedFit; draws: Draws }> {
  const draws = parse(drawsSchema, posterior.draws, 'draws');
  const model = parseFit({ ...posterior, parameters: {}, logLikelihood: undefined } as unknown as Fit);
  const [description] = yield* callCore('describeModels', encodeFit(model).model);
  const fixed = flattenParameters(model.fixed ?? {});
  const getValue = (label: string) => fixed[label] ?? draws[label]?.[0] ?? Number.NaN;
  const entries = (description?.parameters ?? []).map(({ name, example }) => [
    name,
    Array.isArray(example) ? example.map((_, index) => getValue(`${name}[${index}]`)) : getValue(name),
  ]);
  const firstDraw = { ...model, parameters: Object.fromEntries(entries) };
  const expected = posterior.treeIndices ? undefined : posterior.logLikelihoods?.[0];
  if (expected !== undefined) {
    const request = { data: encodeData(data, model.independent), ...encodeModel(firstDraw) };
    if (!(Math.abs((yield* callCore('computeLogLikelihood', request)) - expected) < maxCompressionError)) {
      throw createOptionValueError(
        'fit',
        undefined,
        'is a posterior of other data. Pass the trees that it was fitted to.',
      );
    }
  }
  return { model: firstDraw, draws };
}

/**
 * Asks whether trees simulated from a fit look like the observed ones. A small P means that they do not. Given a
 * posterior, each replicate takes one of its draws, for a posterior predictive test.
 */
export function* testAdequacy(data: Data, fit: Fit | PosteriorDraws, options?: AdequacyOptions): Plan<Adequacy> {
  const { level, ...range } = parseOptions(adequacyOptions, options);
  const { model, draws } =
    'draws' in Object(fit)
      ? yield* parsePosterior(data, fit as PosteriorDraws)
      : { model: parseFit(fit as Fit), draws: {} };
  const fitted = encodeFit(model);
  const plan = yield* callCore('planAdequacy', { data: encodeData(data, model.independent), fit: fitted });
  const { results, ...report } = yield* runReplicates('runAdequacy', { fit: fitted, draws, plan }, range);
  const tests = yield* callCore('summarizeAdequacy', { plan, results, level });
  return { ...tests, ...report, warnings: [...report.warnings, ...tests.warnings] };
}
