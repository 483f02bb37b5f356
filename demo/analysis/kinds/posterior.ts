import {
  type Adequacy,
  type AdequacyOptions,
  type Posterior,
  type PosteriorOptions,
  type Prior,
  priorParameterNames,
} from 'cladence';
import * as v from 'valibot';
import {
  formatCount,
  formatInteger,
  formatList,
  formatNumber,
  formatSampling,
  formatStatisticName,
  joinText,
  uncapitalize,
} from '../../format.js';
import { formatModelTitle } from '../fits.js';
import { adequacyKind, quoteFits } from './checks.js';
import type { RunKind, RunOfKind } from './kind.js';
import { formatReplicates } from './phrases.js';
import { createRecordSchema, interval, number, numbers, object, text, warnings } from './schemas.js';

/** Such as "lognormal (meanLog = −1.2, sdLog = 2)". */
export function formatPrior({ distribution, ...fields }: Prior): string {
  const valueByName: Record<string, number> = fields;
  const values = priorParameterNames[distribution].map((name) => `${name} = ${formatNumber(valueByName[name])}`);
  return `${distribution} (${values.join(', ')})`;
}

const posteriorSchema = object({
  model: text,
  sampling: object({ scheme: text }),
  parameters: createRecordSchema(
    object({
      mean: number,
      median: number,
      sd: number,
      interval,
      effectiveSampleSize: number,
      priorInterval: interval,
      priorOverlap: number,
      isDerived: v.boolean(),
    }),
  ),
  draws: createRecordSchema(numbers),
  logLikelihoods: numbers,
  densities: createRecordSchema(object({ values: numbers, posterior: numbers, prior: numbers })),
  logMarginalLikelihood: number,
  logMarginalLikelihoodError: number,
  priors: createRecordSchema(v.objectWithRest({ distribution: v.picklist(Object.keys(priorParameterNames)) }, number)),
  converged: v.boolean(),
  seed: number,
  dataChecksums: object({}),
  warnings,
});

export function getMinEffectiveSize({ parameters }: Posterior): number {
  return Math.floor(Math.min(...Object.values(parameters).map(({ effectiveSampleSize }) => effectiveSampleSize)));
}

function describePosterior(subject: string, { options, result }: PosteriorRun): string {
  const priors = Object.entries(result.priors).map(([label, prior]) => `${label} ~ ${formatPrior(prior)}`);
  const defaultLabels = Object.keys(result.priors).filter((label) => !options.priors?.[label]);
  const convergence = result.converged ? '' : 'not converged; ';
  return joinText([
    `We sampled the posterior of ${subject} by tempered Markov chain Monte Carlo (${convergence}${formatCount(result.logLikelihoods.length, 'draw')}; smallest effective sample size ${formatInteger(getMinEffectiveSize(result))}; seed ${result.seed}), and estimated its marginal likelihood by bridge sampling.`,
    `The priors, each truncated to its parameter’s domain, were ${formatList(priors)}.`,
    defaultLabels.length > 0 &&
      `For ${formatList(defaultLabels)} we used the default, which follows the time scale of the data.`,
  ]);
}

/** The posterior of one row of a comparison. Its last input is that fit, which is not an argument of the call. */
export const posteriorKind: RunKind<PosteriorOptions, Posterior> = {
  name: 'posterior',
  call: 'samplePosterior',
  title: 'Posterior',
  resultSchema: posteriorSchema,
  describe: (run, context): string => describePosterior(`${quoteFits(run.inputs, context)}`, run),
};

export const treeSamplePosteriorKind: RunKind<PosteriorOptions, Posterior> = {
  name: 'treeSamplePosterior',
  call: 'samplePosterior',
  title: 'Posterior over the sample',
  resultSchema: posteriorSchema,
  getSubject: (options) =>
    joinText([formatModelTitle(options), options.sampling && formatSampling(options.sampling)], ', '),
  describe(run) {
    const treeCount = formatCount(run.result.trees?.length ?? 1, 'tree');
    return describePosterior(`“${formatModelTitle(run.options)}” over ${treeCount}`, run);
  },
};

export const predictiveTestKind: RunKind<AdequacyOptions, Adequacy> = {
  name: 'predictiveTest',
  call: 'testAdequacy',
  title: 'Posterior predictive test',
  resultSchema: adequacyKind.resultSchema,
  describe(run, context) {
    const statistics = Object.keys(run.result.statistics).map((name) => uncapitalize(formatStatisticName(name)));
    return `In a posterior predictive test of ${quoteFits(run.inputs, context)} we compared ${formatList(statistics)} with trees simulated from the draws (${formatReplicates(run)}).`;
  },
};

export type PosteriorRun = RunOfKind<RunKind<PosteriorOptions, Posterior>>;
