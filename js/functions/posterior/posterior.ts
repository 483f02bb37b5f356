import * as v from 'valibot';
import type { Data, ModelChoice, Pooling } from '../../models.js';
import { encodeData, encodeModel, modelEntries, poolingEntries } from '../../options/model.js';
import {
  type Control,
  confidenceLevel,
  createIntegerSchema,
  createOptionsSchema,
  parseOptions,
  seed,
} from '../../options/parse.js';
import { callCore, callCoreInChunks, type Plan } from '../../runtime/plan.js';
import type { PosteriorProblem, PosteriorSetup } from './core-calls.js';
import { decodePrior, type Prior, priorsSchema } from './priors.js';
import type { Posterior } from './result.js';
import { runSampler, type SamplerResult } from './sampler.js';
import { concatenateSeries, getColumn } from './series.js';
import { sampleOverTrees } from './tree-sample.js';
import { listPosteriorWarnings } from './warnings.js';

export interface PosteriorOptions extends ModelChoice, Pooling, Control {
  /**
   * By the name of a parameter, or the label of a list's entry such as `rates[0]`.
   * @default weak priors on the tree's time scale, which the result returns
   */
  priors?: Record<string, Prior | undefined> | undefined;
  /** The effective sample size that every parameter and derived quantity must reach, up to 100,000. @default 2000 */
  samples?: number | undefined;
  /** The probability of each credible interval. @default 0.95 */
  level?: number | undefined;
  /** Evaluations of the likelihood after which a tree's sampler stops, from 10,000 to 100 million. @default 1000000 */
  maxEvaluations?: number | undefined;
  /** The same seed gives the same bits on any number of workers. @default drawn, and returned */
  seed?: number | undefined;
}

const posteriorOptions = createOptionsSchema({
  ...modelEntries,
  ...poolingEntries,
  priors: priorsSchema,
  samples: v.optional(createIntegerSchema(1, 1e5), 2000),
  level: confidenceLevel,
  maxEvaluations: v.optional(createIntegerSchema(1e4, 1e8), 1e6),
  seed,
});

const priorDrawCount = 1000;

const omitUndefined = <Value>(record: Record<string, Value | undefined>) =>
  Object.fromEntries(Object.entries(record).filter((entry): entry is [string, Value] => entry[1] !== undefined));

/** Returns the draws, summaries and densities of each quantity, by its label. */
function* summarizeQuantities(
  { model, layout }: PosteriorProblem,
  { labels }: PosteriorSetup,
  result: SamplerResult,
  options: { seed: number; level: number },
): Plan<Pick<Posterior, 'parameters' | 'draws' | 'densities'>> {
  const createRequest = (first: number, count: number) => ({
    model,
    layout,
    replicates: { seed: options.seed, first, count },
  });
  const priorRows = concatenateSeries(
    yield* callCoreInChunks('drawPriorQuantities', priorDrawCount, createRequest, { reportsProgress: false }),
  );
  const allLabels = [...labels, ...layout.derivedNames];
  const summary: Pick<Posterior, 'parameters' | 'draws' | 'densities'> = { parameters: {}, draws: {}, densities: {} };
  for (const [column, label] of allLabels.entries()) {
    const isDerived = column >= labels.length;
    const effectiveSampleSize = result.effectiveSizes[column] as number;
    const posteriorDraws = getColumn(result.quantities, allLabels.length, column);
    const priorDraws = getColumn(priorRows, allLabels.length, column);
    // A derived quantity may be constant, or undefined at some draws.
    if (isDerived && (Number.isNaN(effectiveSampleSize) || !priorDraws.some(Number.isFinite))) continue;
    summary.draws[label] = Array.from(posteriorDraws);
    if (!isDerived && !layout.axes.some(({ parameterIndex }) => parameterIndex === column)) continue;
    const request = { posteriorDraws, priorDraws, level: options.level };
    const { densities, ...statistics } = yield* callCore('summarizeDraws', request);
    summary.parameters[label] = { ...statistics, effectiveSampleSize: effectiveSampleSize || 1, isDerived };
    summary.densities[label] = densities;
  }
  return summary;
}

/**
 * Samples the posterior of a model's parameters, and estimates its marginal likelihood. It needs no tuning or burn-in.
 * Trees that share their tips are a tree sample: the result pools the posterior of each. Progress runs from 0 to 1.
 */
export function* samplePosterior(data: Data, options: PosteriorOptions): Plan<Posterior> {
  const { priors, samples, level, maxEvaluations, seed, ...choice } = parseOptions(posteriorOptions, options);
  let done = 0;
  const onAdvance = (share: number) => {
    done += share;
    if (done < 1) options.onProgress?.({ done, total: 1 });
  };
  const request = { data: encodeData(data, choice.independent), ...encodeModel(choice) };
  const setup = yield* callCore('setUpPosterior', { ...request, priors: omitUndefined(priors) });
  onAdvance(0);

  const { layout, labels, tipCounts } = setup;
  const problem = { ...request, layout, compressionLevel: 0 };
  const settings = { samples, maxEvaluations, seed, treeIndex: 0, onAdvance };
  const result = setup.isTreeSample
    ? yield* sampleOverTrees(problem, setup.treeWeights, settings)
    : { ...(yield* runSampler(problem, settings)), trees: null, treeIndices: null };
  const summary = yield* summarizeQuantities(problem, setup, result, { seed, level });
  const axes = layout.axes.toSorted((a, b) => a.parameterIndex - b.parameterIndex);
  const { evaluationCount, solverFailureCount, compressionError } = result;
  return {
    model: choice.model,
    sampling: { scheme: 'complete' },
    condition: 'survival',
    ...omitUndefined<unknown>(choice),
    ...setup.settings,
    ...summary,
    logLikelihoods: Array.from(result.logLikelihoods),
    treeIndices: result.treeIndices,
    logMarginalLikelihood: result.logMarginalLikelihood,
    logMarginalLikelihoodError: result.logMarginalLikelihoodError,
    priors: Object.fromEntries(axes.map(({ parameterIndex, prior }) => [labels[parameterIndex], decodePrior(prior)])),
    converged: result.converged,
    samples,
    level,
    seed,
    tips: setup.isTreeSample ? (tipCounts[0] as number) : tipCounts.reduce((sum, count) => sum + count, 0),
    origin: setup.origin,
    trees: result.trees,
    dataChecksums: setup.dataChecksums,
    diagnostics: { evaluationCount, solverFailureCount, compressionError },
    warnings: listPosteriorWarnings(result, summary.parameters, samples),
  };
}
