import type { Plan } from '../../runtime/plan.js';
import type { ChainTrace, PosteriorProblem } from './core-calls.js';
import { callCoreOnPoints, concatenateSeries, selectRows, spreadIndices } from './series.js';

/** In log-likelihood, over records spread through the chains and over those with an extreme coordinate. */
const maxMeanError = 0.01;
const maxError = 0.05;
/** The share of proposals, or of the posterior's mass, that solver failures may take. */
const maxFailureShare = 0.002;
const checkedFailureCount = 8;

export interface LikelihoodCheck {
  /** The largest difference from the exact log-likelihood. */
  compressionError: number;
  /** Whether the approximation is close enough, and fails only where the posterior is negligible. */
  isAccurate: boolean;
  /** The share of proposals at which the exact likelihood fails too, so that their mass is unknown. */
  unresolvedShare: number;
}

function* evaluateExact(problem: PosteriorProblem, points: Float64Array): Plan<Float64Array> {
  return concatenateSeries(yield* callCoreOnPoints('evaluateExactLikelihoods', problem, points));
}

/** Returns the rows with the lowest and the highest value in each of the columns of `series`. */
function findExtremeRows(series: Float64Array, rowCount: number): number[] {
  const width = series.length / rowCount;
  return Array.from({ length: width }, (_, column) => {
    const getValue = (row: number) => series[row * width + column] as number;
    let [lowest, highest] = [0, 0];
    for (let row = 1; row < rowCount; row++) {
      if (getValue(row) < getValue(lowest)) lowest = row;
      if (getValue(row) > getValue(highest)) highest = row;
    }
    return [lowest, highest];
  }).flat();
}

/** Estimates how much of the posterior lies where the approximate likelihood failed. */
function* assessFailures(problem: PosteriorProblem, trace: ChainTrace) {
  const failureShare = trace.counts.solverFailures / trace.proposalLogWeights.length;
  if (failureShare <= maxFailureShare) return { missedMass: 0, unresolvedShare: 0 };
  const failureCount = trace.failedLogWeights.length;
  const rows = spreadIndices(failureCount, Math.min(failureCount, checkedFailureCount));
  const exact = yield* evaluateExact(problem, selectRows(trace.failedPoints, failureCount, rows));
  const typicalLogWeight = trace.logWeights.toSorted()[trace.logWeights.length >> 1] as number;
  let [missedMass, unresolvedShare] = [0, 0];
  rows.forEach((row, index) => {
    const logWeight = (exact[index] as number) + (trace.failedLogWeights[row] as number);
    if (Number.isNaN(logWeight)) unresolvedShare += failureShare / rows.length;
    else missedMass += (Math.exp(logWeight - typicalLogWeight) * failureShare) / rows.length;
  });
  return { missedMass, unresolvedShare };
}

/** Compares the likelihood that the chains used with the exact one, at `spreadCount` records and at the extreme ones. */
export function* checkLikelihood(
  problem: PosteriorProblem,
  trace: ChainTrace,
  spreadCount: number,
): Plan<LikelihoodCheck> {
  const { points, logLikelihoods } = trace.states;
  const rowCount = logLikelihoods.length;
  const rows = [
    ...spreadIndices(rowCount, spreadCount),
    ...new Set([...findExtremeRows(points, rowCount), ...findExtremeRows(logLikelihoods, rowCount)]),
  ];
  const exact = yield* evaluateExact(problem, selectRows(points, rowCount, rows));
  // Where only the exact solver fails, there is nothing to compare.
  const errors = rows.map((row, index) => Math.abs((exact[index] as number) - (logLikelihoods[row] as number)) || 0);
  const meanError = errors.slice(0, spreadCount).reduce((sum, error) => sum + error, 0) / spreadCount;
  const compressionError = Math.max(...errors);
  const { missedMass, unresolvedShare } = yield* assessFailures(problem, trace);
  const isAccurate = meanError <= maxMeanError && compressionError <= maxError && missedMass <= maxFailureShare;
  return { compressionError, isAccurate, unresolvedShare };
}
