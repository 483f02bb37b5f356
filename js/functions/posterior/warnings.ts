import type { Warning } from '../../errors.js';
import type { PosteriorSummary } from './result.js';
import type { SamplerResult } from './sampler.js';

const maxPriorOverlap = 0.75;
const maxUnresolvedShare = 0.01;
const maxMarginalLikelihoodError = 0.2;

/** Returns what to know before relying on a posterior that was to have `samples` effective draws. */
export function listPosteriorWarnings(
  result: SamplerResult,
  summaries: Record<string, PosteriorSummary>,
  samples: number,
): Warning[] {
  const warnings: Warning[] = [];
  if (!result.converged) {
    const size = Math.floor(result.minEffectiveSize);
    const shortfall =
      size < samples ? `an effective sample size of ${size}, below ${samples}` : 'chains that had not yet mixed';
    const advice = 'Raise `maxEvaluations`, or use narrower `priors` or fewer parameters.';
    const message = `The sampler stopped after ${result.evaluationCount} evaluations with ${shortfall}. ${advice}`;
    warnings.push({ code: 'not-converged', message });
  }
  if (!(result.logMarginalLikelihoodError <= maxMarginalLikelihoodError)) {
    const error = result.logMarginalLikelihoodError.toPrecision(2);
    const message = `The log marginal likelihood has a standard error of ${error}. Raise \`samples\` to lower it.`;
    warnings.push({ code: 'imprecise-marginal-likelihood', message });
  }
  if (!result.isAccurate) {
    const error = result.compressionError.toPrecision(2);
    const message = `The sampler ended on an approximate log-likelihood that errs by up to ${error}, or fails within the posterior. Raise \`maxEvaluations\`.`;
    warnings.push({ code: 'inexact-likelihood', message });
  }
  if (result.unresolvedShare > maxUnresolvedShare) {
    const percentage = (100 * result.unresolvedShare).toPrecision(2);
    const message = `The solver exceeded its limit at ${percentage}% of the proposals, so the posterior omits those values. Use \`priors\` that exclude very high rates.`;
    warnings.push({ code: 'solver-failures', message });
  }
  for (const [label, { priorOverlap, isDerived }] of Object.entries(summaries)) {
    if (isDerived || priorOverlap <= maxPriorOverlap) continue;
    const message = `The posterior of ${label} is little more than its prior: they overlap by ${Math.round(100 * priorOverlap)}%. Its estimate depends on that prior.`;
    warnings.push({ code: 'prior-dominated', message });
  }
  return warnings;
}
