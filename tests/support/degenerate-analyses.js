// The properties that a table, an interval, a test or a posterior must have on a degenerate case.
import { flattenParameters } from 'cladence/sync';
import { attemptCall } from './degenerate-cases.js';

/** Runs the default table of `degenerateCase`, and returns a description of each fault. */
export function checkComparison(api, { tree, options }) {
  const faults = [];
  const comparison = attemptCall(faults, 'compareModels', () => api.compareModels(tree, options));
  if (!comparison) return faults;
  const totalWeight = comparison.rows.reduce((sum, { weight }) => sum + weight, 0);
  // AICc is not defined for a model with nearly as many parameters as splits.
  const hasRanking = comparison.rows.some(({ delta }) => delta !== null);
  if (hasRanking && !(Math.abs(totalWeight - 1) < 1e-9)) faults.push(`the weights sum to ${totalWeight}`);
  return faults;
}

/** Runs each analysis that follows a fit with `options`, and returns a description of each fault. */
export function checkAnalyses(api, tree, options) {
  const faults = [];
  const attempt = (name, ...args) => attemptCall(faults, `${name} of ${options.model}`, () => api[name](tree, ...args));
  attempt('samplePosterior', { ...options, samples: 50, maxEvaluations: 1e4, seed: 1 });
  const fit = attempt('fit', options);
  if (!fit) return faults;
  attempt('bootstrap', fit, { replicates: 3, seed: 1 });
  attempt('testAdequacy', fit, { replicates: 9, seed: 1 });
  const estimates = { ...flattenParameters(fit.parameters), ...fit.derived };
  for (const [name, [lower, upper]] of Object.entries(attempt('profile', fit, { points: 3 })?.intervals ?? {})) {
    const margin = 1e-9 * Math.abs(estimates[name]);
    // A model that depends on the unit of time can fit so badly that its interval is narrower than rounding.
    const hasWidth = lower < upper || fit.logLikelihood < -1e6;
    if (!(lower - margin <= estimates[name] && estimates[name] <= upper + margin && hasWidth)) {
      faults.push(`${name} of ${options.model} is ${estimates[name]}, and its interval is [${lower}, ${upper}]`);
    }
  }
  return faults;
}
