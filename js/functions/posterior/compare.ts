import type { Warning } from '../../errors.js';
import type { ModelName } from '../../models.js';
import { requireComparable } from '../../options/comparable.js';
import { createOptionError } from '../../options/parse.js';
import { requirePosterior } from './draws.js';
import type { Posterior } from './result.js';

export interface MarginalLikelihoodRow {
  /** In the posteriors given. */
  index: number;
  model: ModelName;
  logMarginalLikelihood: number;
  /** The natural logarithm of the Bayes factor against the best model, so 0 or below. */
  logBayesFactor: number;
  /** The Monte Carlo standard error of `logBayesFactor`; 0 for the best model. */
  error: number;
  /** The model's posterior probability, if all are equally probable beforehand. */
  probability: number;
}

export interface MarginalLikelihoodComparison {
  /** Best first. */
  rows: MarginalLikelihoodRow[];
  warnings: Warning[];
}

/** Allows for sums taken in another order, and for a checksum that only one of two data sets has. */
const areClose = (a: number | null, b: number | null) => a === null || b === null || Math.abs(a - b) <= 1e-9 * a;

function haveSameData(a: Posterior, b: Posterior): boolean {
  const [first, second] = [a.dataChecksums, b.dataChecksums];
  return (
    a.tips === b.tips &&
    first.treeCount === second.treeCount &&
    (a.trees === null) === (b.trees === null) &&
    (first.ageSum === null) === (second.ageSum === null) &&
    areClose(first.ageSum, second.ageSum) &&
    areClose(first.squaredLengthSum, second.squaredLengthSum)
  );
}

/** Ranks sampled models by their Bayes factors. The posteriors must be of the same data. */
export function compareMarginalLikelihoods(posteriors: readonly Posterior[]): MarginalLikelihoodComparison {
  if (!Array.isArray(posteriors) || posteriors.length === 0) {
    throw createOptionError('Expected an array of results of `samplePosterior`.');
  }
  const entries = (posteriors as readonly Posterior[]).map((posterior, index) => ({ posterior, index }));
  for (const { posterior, index } of entries) {
    requirePosterior(posterior, `posteriors[${index}]`);
    const otherIndex = posteriors.slice(0, index).findIndex((other) => !haveSameData(other, posterior));
    if (otherIndex < 0) continue;
    throw createOptionError(
      `posteriors[${otherIndex}] and posteriors[${index}] are of different trees, so they have no Bayes factor.`,
    );
  }
  const warnings = requireComparable(posteriors);
  for (const { posterior, index } of entries) {
    if (posterior.converged) continue;
    const message = `The sampler of posteriors[${index}] (${posterior.model}) did not converge, so its marginal likelihood may be too low.`;
    warnings.push({ code: 'not-converged', message });
  }
  entries.sort((a, b) => b.posterior.logMarginalLikelihood - a.posterior.logMarginalLikelihood);
  const best = entries[0]?.posterior as Posterior;
  const getLogBayesFactor = (posterior: Posterior) => posterior.logMarginalLikelihood - best.logMarginalLikelihood;
  const total = entries.reduce((sum, { posterior }) => sum + Math.exp(getLogBayesFactor(posterior)), 0);
  const rows = entries.map(({ posterior, index }, rank) => ({
    index,
    model: posterior.model,
    logMarginalLikelihood: posterior.logMarginalLikelihood,
    logBayesFactor: getLogBayesFactor(posterior),
    error: rank === 0 ? 0 : Math.hypot(posterior.logMarginalLikelihoodError, best.logMarginalLikelihoodError),
    probability: Math.exp(getLogBayesFactor(posterior)) / total,
  }));
  return { rows, warnings };
}
