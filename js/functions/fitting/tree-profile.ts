// The work that `combineEstimates` and `fitClades` do on one tree.
import type { Fit, FitOptions } from '../../models.js';
import { flattenParameters } from '../../parameters.js';
import type { Plan } from '../../runtime/plan.js';
import type { Tree } from '../../tree.js';
import { type BetaOptions, estimateBeta } from '../shape/shape.js';
import { fit as fitModel } from './fit.js';
import { type Profile, type ProfileCurve, profile } from './profile.js';

export interface TreeProfile {
  estimate: number;
  logLikelihood: number;
  interval: [number, number];
  curve: ProfileCurve;
}

export type TreeProfiles = Record<string, TreeProfile>;

/** The signed root is nearly linear between points, so few are needed. */
const pointCount = 11;

export function* profileFit(tree: Tree, options: FitOptions & { level: number }): Plan<TreeProfiles> {
  const { level, ...fitOptions } = options;
  const result = yield* fitModel(tree, fitOptions);
  const { intervals, curves } = yield* profile(tree, result, { level, points: pointCount });
  const estimates = { ...flattenParameters(result.parameters), ...result.derived };
  return Object.fromEntries(
    Object.entries(intervals).map(([name, interval]) => [
      name,
      { estimate: estimates[name], logLikelihood: result.logLikelihood, interval, curve: curves[name] } as TreeProfile,
    ]),
  );
}

export function* profileBeta(tree: Tree, options: BetaOptions): Plan<TreeProfiles> {
  const { beta, logLikelihood, interval, curve } = yield* estimateBeta(tree, { ...options, curve: true });
  const points = { values: curve?.beta ?? [], logLikelihood: curve?.logLikelihood ?? [] };
  return { beta: { estimate: beta, logLikelihood, interval, curve: points } };
}

export type FitIntervals = Pick<Profile, 'intervals' | 'warnings'>;

/** Returns the intervals of those `quantities` that `fit` estimates, with the fewest curve points that `profile` takes. */
export function* profileIntervals(
  tree: Tree,
  { fit, level, quantities }: { fit: Fit; level: number; quantities?: readonly string[] | undefined },
): Plan<FitIntervals> {
  const estimates = { ...flattenParameters(fit.parameters), ...fit.derived };
  const fixed = flattenParameters(fit.fixed ?? {});
  const parameters = quantities?.filter((name) => Object.hasOwn(estimates, name) && typeof fixed[name] !== 'number');
  if (fit.parameterCount === 0 || parameters?.length === 0) return { intervals: {}, warnings: [] };
  const { intervals, warnings } = yield* profile(tree, fit, { parameters, level, points: 3 });
  return { intervals, warnings };
}
