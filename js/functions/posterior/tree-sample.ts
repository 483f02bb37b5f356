// A sample of one clade's tree: each tree has its own posterior, and their draws are pooled by the trees' weights.
import { CladenceError } from '../../errors.js';
import type { ObservationScheme } from '../../options/model.js';
import type { Batch, Plan } from '../../runtime/plan.js';
import type { PosteriorProblem } from './core-calls.js';
import type { PosteriorTree } from './result.js';
import { runSampler, type SamplerResult, type SamplerSettings } from './sampler.js';
import { concatenateSeries, selectRows, spreadIndices } from './series.js';

/** Samplers that run at a time, and the jobs that their batches are cut into. */
const concurrentPlanCount = 16;
const minJobCount = 16;

/** Runs plans side by side, merging their batches. Returns their results in order. */
function* interleavePlans<Result>(plans: readonly Plan<Result>[]): Plan<Result[]> {
  const results: Result[] = [];
  const waiting = [...plans.entries()];
  let active: [number, Plan<Result>][] = [];
  for (;;) {
    active.push(...waiting.splice(0, concurrentPlanCount - active.length));
    if (active.length === 0) return results;
    const batches: Batch[] = [];
    active = active.filter(([index, plan]) => {
      const step = plan.next();
      if (step.done) results[index] = step.value;
      else batches.push(step.value);
      return !step.done;
    });
    const slices = batches.flatMap((batch) => {
      const size = Math.ceil(batch.total / Math.ceil(minJobCount / batches.length));
      return Array.from({ length: Math.ceil(batch.total / size) }, (_, index) => ({
        batch,
        first: index * size,
        count: Math.min(size, batch.total - index * size),
      }));
    });
    const getSlice = (index: number) => slices[index] as (typeof slices)[number];
    yield {
      total: slices.length,
      largestChunk: 1,
      reportsProgress: false,
      job: (index) => getSlice(index).batch.job(getSlice(index).first, getSlice(index).count),
      receive: (result, index) => getSlice(index).batch.receive(result, getSlice(index).first),
    };
  }
}

function selectTreeProblem(problem: PosteriorProblem, index: number): PosteriorProblem {
  const selectEntry = <Value>(value: Value) => (Array.isArray(value) ? value[index] : value);
  const { sampling, stemAge } = problem.scheme;
  const scheme = {
    ...problem.scheme,
    stemAge: selectEntry(stemAge),
    sampling: sampling && Object.fromEntries(Object.entries(sampling).map(([key, value]) => [key, selectEntry(value)])),
  } as ObservationScheme;
  return { ...problem, scheme, data: { trees: [problem.data.trees?.[index] as Uint8Array], independent: false } };
}

/** Divides `drawCount` among the trees in proportion to `weights`, by systematic sampling. */
function allocateDraws(weights: Float64Array, drawCount: number): { index: number; count: number }[] {
  const totalWeight = weights.reduce((sum, weight) => sum + weight, 0);
  if (!(totalWeight > 0)) throw new CladenceError('unsuitable-tree', 'Every tree of the sample has a weight of 0.');
  let [cumulativeWeight, allocated] = [0, 0];
  return Array.from(weights, (weight, index) => {
    cumulativeWeight += weight;
    const count = Math.round((drawCount * cumulativeWeight) / totalWeight) - allocated;
    allocated += count;
    return { index, count };
  }).filter(({ count }) => count > 0);
}

export interface TreeSampleResult extends SamplerResult {
  trees: PosteriorTree[];
  treeIndices: number[];
}

export function* sampleOverTrees(
  problem: PosteriorProblem,
  weights: Float64Array,
  settings: SamplerSettings,
): Plan<TreeSampleResult> {
  // Autocorrelation and thinning each add at most 1 / (2 samples) to the relative variance of a pooled mean.
  const minDrawCount = 2 * settings.samples;
  const drawCount = weights.length * Math.ceil(minDrawCount / weights.length);
  const allocations = allocateDraws(weights, drawCount);
  const onAdvance = (share: number) => settings.onAdvance(share / allocations.length);

  function* sampleTree({ index, count }: { index: number; count: number }) {
    const treeSettings = { ...settings, samples: count, treeIndex: index, onAdvance };
    const result = yield* runSampler(selectTreeProblem(problem, index), treeSettings);
    const rowCount = result.logLikelihoods.length;
    const rows = spreadIndices(rowCount, count);
    return {
      ...result,
      index,
      count,
      weight: count / drawCount,
      quantities: selectRows(result.quantities, rowCount, rows),
      logLikelihoods: selectRows(result.logLikelihoods, rowCount, rows),
      thinningVariance: Math.max(1 / count - 1 / rowCount, 0),
    };
  }

  const parts = yield* interleavePlans(allocations.map(sampleTree));
  type Part = (typeof parts)[number];
  const sumParts = (getTerm: (part: Part) => number) => parts.reduce((sum, part) => sum + getTerm(part), 0);
  const findLargest = (getTerm: (part: Part) => number) => parts.reduce((max, part) => Math.max(max, getTerm(part)), 0);
  const poolEffectiveSize = (getSize: (part: Part) => number) =>
    Math.min(1 / sumParts((part) => part.weight ** 2 * (1 / getSize(part) + part.thinningVariance)), drawCount);
  return {
    quantities: concatenateSeries(parts.map((part) => part.quantities)),
    logLikelihoods: concatenateSeries(parts.map((part) => part.logLikelihoods)),
    effectiveSizes: (parts[0] as Part).effectiveSizes.map((_, column) =>
      poolEffectiveSize((part) => part.effectiveSizes[column] as number),
    ),
    minEffectiveSize: poolEffectiveSize((part) => part.minEffectiveSize),
    driftScore: findLargest((part) => part.driftScore),
    logMarginalLikelihood: sumParts((part) => part.weight * part.logMarginalLikelihood),
    logMarginalLikelihoodError: Math.sqrt(sumParts((part) => (part.weight * part.logMarginalLikelihoodError) ** 2)),
    compressionError: findLargest((part) => part.compressionError),
    isAccurate: parts.every((part) => part.isAccurate),
    unresolvedShare: sumParts((part) => part.weight * part.unresolvedShare),
    converged: parts.every((part) => part.converged),
    evaluationCount: sumParts((part) => part.evaluationCount),
    solverFailureCount: sumParts((part) => part.solverFailureCount),
    trees: parts.map(({ index, weight, logMarginalLikelihood }) => ({ index, weight, logMarginalLikelihood })),
    treeIndices: parts.flatMap(({ index, count }) => Array<number>(count).fill(index)),
  };
}
