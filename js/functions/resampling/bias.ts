import * as v from 'valibot';
import type { Warning } from '../../errors.js';
import type { Fit, ModelName, ModelSettings } from '../../models.js';
import {
  encodeModel,
  encodeSpec,
  type ModelSpec,
  modelName,
  type ObservationScheme,
  parseFit,
  settingEntries,
} from '../../options/model.js';
import {
  type Control,
  createIntegerSchema,
  createNumberListSchema,
  createOptionError,
  createOptionsSchema,
  finite,
  noOptions,
  parse,
  parseOptions,
  positive,
} from '../../options/parse.js';
import { createReplicateCountSchema, type Seeded, seeded } from '../../options/replicates.js';
import { callCore, type Plan } from '../../runtime/plan.js';
import { type ReplicateBatch, type Replicates, runReplicates } from '../../runtime/replicates.js';
import type { Resampled } from './bootstrap.js';

/** The formulas of Beaulieu and O'Meara (2026). They are not unbiased in general. */
export interface PublishedCorrection {
  /** λ̂(n − 1)/(n − 2), for n tips. */
  lambda: number;
  /** μ̂(n/(n − 1) + μ̂/λ̂). */
  mu: number;
  /** The sum of the two. */
  turnover: number;
  /** Their difference. */
  netDiversification: number;
  warnings: Warning[];
}

export interface BiasStudyOptions extends ModelSettings, Seeded {
  /** The model that is simulated and refitted. @default 'birth-death' */
  model?: ModelName | undefined;
  /** True values, such as `{ lambda: [0.5, 1], mu: [0, 0.25] }`. Every combination is simulated. */
  grid: Record<string, readonly number[]>;
  /** Crown ages to simulate to, keeping trees of three tips or more. Give these, `tips`, or both. */
  ages?: readonly number[] | undefined;
  /** Numbers of tips to simulate, each from 3 to 10 million. */
  tips?: readonly number[] | undefined;
  /** Trees for each combination, up to 10 million in all. @default 200 */
  replicates?: number | undefined;
  /** Above 0, each tree also gets a bootstrap correction with this many replicates (up to 100,000), to the same age or tips. @default 0 */
  bootstrapReplicates?: number | undefined;
}

export interface BiasRow {
  parameter: string;
  estimator: 'maximum-likelihood' | 'published' | 'bootstrap';
  /** The smallest and largest tree of this class of sizes. */
  tips: [number, number];
  /** How many trees it holds. */
  trees: number;
  meanTrue: number;
  meanEstimate: number;
  /** The mean of the estimate less the true value. */
  bias: number;
  /** Of `bias`; `null` for a single tree. */
  standardError: number | null;
}

export interface CorrectionFormula {
  /** The multiplier of the estimate, in `n` and `e` = μ̂/λ̂. */
  formula: string;
  /** Of the regression of corrected on true values. */
  slope: number;
  /** Of the same regression. */
  intercept: number;
  /** From slope 1 and intercept 0, with the intercept in units of the mean true value. */
  distance: number;
}

export interface BiasStudy extends Omit<Resampled, 'conditionOn'> {
  /** A row for each parameter and estimator, over all trees. */
  overall: BiasRow[];
  /** The same for each class of sizes. Among trees of one age, the small ones give low rates by chance. */
  bySize: BiasRow[];
  /** The 20 best multipliers, for each parameter with two or more true values. */
  formulas: Record<string, CorrectionFormula[]>;
}

interface StudyDesign {
  model: ModelSpec;
  scheme: ObservationScheme;
  grid: Record<string, number[]>;
  ages: number[] | undefined;
  tips: number[] | undefined;
  bootstrapReplicates: number;
}

interface BiasReplicate {
  tips: number;
  extinctionFraction: number;
  truth: number[];
  maximumLikelihood: number[];
  published: number[];
  bootstrap: number[];
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    publishedBiasCorrection: CoreCall<{ model: ModelSpec; tips: number }, PublishedCorrection>;
    countStudyCells: CoreCall<StudyDesign, number>;
    runBiasStudy: CoreCall<{ study: StudyDesign; replicates: Replicates }, ReplicateBatch<BiasReplicate>>;
    summarizeBias: CoreCall<
      { study: StudyDesign; results: BiasReplicate[] },
      Pick<BiasStudy, 'overall' | 'bySize' | 'formulas'>
    >;
  }
}

/** Applies the published corrections to a `yule` or `birth-death` fit of one tree. */
export function* publishedBiasCorrection(fit: Fit, options?: Control): Plan<PublishedCorrection> {
  parseOptions(noOptions, options);
  const { tips, sampleSize } = parse(
    v.object({ tips: createIntegerSchema(1), sampleSize: createIntegerSchema(0) }),
    fit,
    'fit',
  );
  if (tips !== sampleSize + 1)
    throw createOptionError('The published corrections are for one tree. Use bootstrap for a set.');
  return yield* callCore('publishedBiasCorrection', { model: encodeSpec(parseFit(fit)), tips });
}

const createNonEmptyListSchema = (item: v.GenericSchema<number>) =>
  v.pipe(createNumberListSchema(item), v.minLength(1, 'must not be empty'));

const studyOptions = createOptionsSchema({
  model: v.optional(modelName, 'birth-death'),
  ...settingEntries,
  grid: v.record(v.string(), createNonEmptyListSchema(finite)),
  ages: v.optional(createNonEmptyListSchema(positive)),
  tips: v.optional(createNonEmptyListSchema(createIntegerSchema(3, 1e7))),
  replicates: createReplicateCountSchema(200),
  bootstrapReplicates: v.optional(createIntegerSchema(0, 1e5), 0),
  ...seeded,
});

/** Simulates and refits over a grid of true values, for the bias of each estimator and a search for corrections. */
export function* studyBias(options: BiasStudyOptions): Plan<BiasStudy> {
  const { grid, ages, tips, replicates, bootstrapReplicates, seed, first, ...model } = parseOptions(
    studyOptions,
    options,
  );
  const study = { ...encodeModel(model), grid, ages, tips, bootstrapReplicates };
  const cells = yield* callCore('countStudyCells', study);
  const range = { replicates: replicates * cells, seed, first: first * cells };
  parse(createIntegerSchema(1, 1e7), range.replicates + range.first, 'The number of trees in the study');
  const { results, ...report } = yield* runReplicates('runBiasStudy', { study }, range);
  return { ...(yield* callCore('summarizeBias', { study, results })), ...report };
}
