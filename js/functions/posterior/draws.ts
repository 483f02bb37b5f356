import * as v from 'valibot';
import { createIntegerSchema, parse } from '../../options/parse.js';
import type { Posterior } from './result.js';

const posteriorSchema = v.custom<Posterior>(
  (value) => typeof value === 'object' && value !== null && 'draws' in value && 'dataChecksums' in value,
  'must be a result of `samplePosterior`',
);

/** @internal */
export function requirePosterior(posterior: Posterior, name = 'posterior'): void {
  parse(posteriorSchema, posterior, name);
}

/** Returns the parameters of one draw, fixed ones included, as `logLikelihood` and `simulate` take them. */
export function getDrawParameters(posterior: Posterior, drawIndex: number): Record<string, number | number[]> {
  requirePosterior(posterior);
  parse(createIntegerSchema(0, posterior.logLikelihoods.length - 1), drawIndex ?? null, 'drawIndex');
  const parameters: Record<string, number | number[]> = {};
  for (const [label, values] of Object.entries(posterior.draws)) {
    if (posterior.parameters[label]?.isDerived) continue;
    const [name = label, position] = label.split('[');
    const value = values[drawIndex] as number;
    parameters[name] = position === undefined ? value : [...((parameters[name] as number[] | undefined) ?? []), value];
  }
  return parameters;
}

/** Formats the draws as a tab-separated log that Tracer opens. It has no burn-in, so set Tracer's to 0. */
export function formatTraceLog(posterior: Posterior): string {
  requirePosterior(posterior);
  const { draws, logLikelihoods, treeIndices } = posterior;
  const labels = Object.keys(posterior.parameters);
  const columns = [logLikelihoods, ...labels.map((label) => draws[label] ?? []), ...(treeIndices ? [treeIndices] : [])];
  const header = ['state', 'likelihood', ...labels, ...(treeIndices ? ['treeIndex'] : [])];
  const rows = logLikelihoods.map((_, state) => [state, ...columns.map((column) => column[state])]);
  return [header, ...rows].map((cells) => `${cells.join('\t')}\n`).join('');
}
