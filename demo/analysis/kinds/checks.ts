// The runs that examine one fit of a comparison.
import type {
  Adequacy,
  AdequacyOptions,
  Bootstrap,
  BootstrapOptions,
  LikelihoodRatioTest,
  Profile,
  ProfileOptions,
  ResamplingOptions,
} from 'cladence';
import * as v from 'valibot';
import { conditioningNames, formatList, formatStatisticName, uncapitalize } from '../../format.js';
import { formatFitTitle } from '../fits.js';
import { resolveFits } from '../inputs.js';
import type { RunInput } from '../types.js';
import type { MethodsContext, RunKind } from './kind.js';
import { formatReplicates } from './phrases.js';
import { createRecordSchema, interval, nullableNumber, number, numbers, object, text, warnings } from './schemas.js';

/** Returns the quoted title of each fit among `inputs`. */
export const quoteFits = (inputs: readonly RunInput[], { analysis }: MethodsContext) =>
  resolveFits(analysis, inputs).map(({ fit, rows }) => `“${formatFitTitle(fit, rows)}”`);

const profileSchema = object({
  intervals: createRecordSchema(interval),
  segments: createRecordSchema(v.array(interval)),
  curves: createRecordSchema(object({ values: numbers, logLikelihood: numbers })),
  surface: v.optional(
    object({
      parameters: v.strictTuple([text, text]),
      x: numbers,
      y: numbers,
      logLikelihood: v.array(v.array(nullableNumber)),
    }),
  ),
  warnings,
});

export const profileKind: RunKind<ProfileOptions, Profile> = {
  name: 'profile',
  call: 'profile',
  title: 'Estimates and intervals',
  resultSchema: profileSchema,
  describe: ({ inputs }, context) =>
    `For the model ${quoteFits(inputs, context)} we computed 95% profile-likelihood intervals.`,
};

export const surfaceKind: RunKind<ProfileOptions, Profile> = {
  name: 'surface',
  call: 'profile',
  title: 'Likelihood surface',
  resultSchema: profileSchema,
  describe: ({ inputs, options }, context) =>
    `We mapped the profile likelihood of ${formatList(options.parameters ?? [])} under ${quoteFits(inputs, context)}.`,
};

const replicated = { seed: number, failures: warnings, warnings };

const bootstrapEstimates = createRecordSchema(
  object({
    estimate: number,
    interval,
    standardError: nullableNumber,
    bias: nullableNumber,
    biasCorrected: nullableNumber,
    replicates: numbers,
  }),
);

/** With too few replicates, each `interval` is only the quantity's whole range. */
export const hasBootstrapIntervals = (result: Bootstrap) =>
  result.warnings.every(({ code }) => code !== 'too-few-replicates');

export const bootstrapKind: RunKind<BootstrapOptions, Bootstrap> = {
  name: 'bootstrap',
  call: 'bootstrap',
  title: 'Bootstrap',
  resultSchema: object({
    ...replicated,
    conditionOn: text,
    parameters: bootstrapEstimates,
    derived: bootstrapEstimates,
  }),
  describe(run, context) {
    return `For ${quoteFits(run.inputs, context)} we estimated ${hasBootstrapIntervals(run.result) ? 'bias and intervals' : 'bias'} by a parametric bootstrap that kept ${conditioningNames[run.result.conditionOn]} (${formatReplicates(run)}).`;
  },
};

export const adequacyKind: RunKind<AdequacyOptions, Adequacy> = {
  name: 'adequacy',
  call: 'testAdequacy',
  title: 'Adequacy',
  resultSchema: object({
    ...replicated,
    statistics: createRecordSchema(
      object({
        observed: number,
        simulated: numbers,
        pValue: number,
        rejected: v.nullable(v.boolean()),
        conditionOn: text,
      }),
    ),
    envelope: v.nullable(object({ ages: numbers, observed: numbers, lower: numbers, median: numbers, upper: numbers })),
    leftOut: v.array(object({ statistic: text, message: text })),
  }),
  describe(run, context) {
    const statistics = Object.keys(run.result.statistics).map((name) => uncapitalize(formatStatisticName(name)));
    return `We tested the adequacy of ${quoteFits(run.inputs, context)} by comparing ${formatList(statistics)} with simulated trees (${formatReplicates(run)}).`;
  },
};

export const ratioTestKind: RunKind<ResamplingOptions, LikelihoodRatioTest> = {
  name: 'ratioTest',
  call: 'testLikelihoodRatio',
  title: 'Ratio test',
  resultSchema: object({ ...replicated, statistic: number, pValue: number, replicates: numbers }),
  describe(run, context) {
    const [nullTitle, alternativeTitle] = quoteFits(run.inputs, context);
    return `We tested ${alternativeTitle} against the null model ${nullTitle} by a bootstrap likelihood-ratio test (${formatReplicates(run)}).`;
  },
};
