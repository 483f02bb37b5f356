import * as v from 'valibot';
import type { Warning } from '../../errors.js';
import type { Data, Fit } from '../../models.js';
import { type CoreData, encodeData, encodeFit, type FittedModel, parseFit } from '../../options/model.js';
import {
  type Control,
  confidenceLevel,
  createIntegerSchema,
  createOptionsSchema,
  parseOptions,
} from '../../options/parse.js';
import { callCore, callCoreInChunks, type Plan } from '../../runtime/plan.js';

export interface ProfileOptions extends Control {
  /** Such as `'lambda'`, `'rates[0]'` or `'meanDuration'`. Two parameters add their surface. @default every free parameter and derived quantity */
  parameters?: readonly string[] | undefined;
  /** The intervals' confidence level. @default 0.95 */
  level?: number | undefined;
  /** Points along a curve, and along each side of a surface: from 3 to 201. @default 21 */
  points?: number | undefined;
}

export interface ProfileCurve {
  /** Of the parameter or derived quantity. */
  values: number[];
  /** The maximum over the other parameters, at each value. */
  logLikelihood: number[];
}

export interface ProfileSurface {
  /** The names of `x` and `y`. */
  parameters: [string, string];
  x: number[];
  y: number[];
  /** `logLikelihood[i][j]` is at `x[i]`, `y[j]`; `null` where that point is outside the model. */
  logLikelihood: (number | null)[][];
}

export interface Profile {
  level: number;
  /** Spans the whole confidence set, over every local maximum. An open end is infinite, or the quantity's true bound. */
  intervals: Record<string, [number, number]>;
  /** The pieces of each confidence set, in increasing order. */
  segments: Record<string, [number, number][]>;
  curves: Record<string, ProfileCurve>;
  /** Where `parameters` names exactly two parameters. */
  surface?: ProfileSurface;
  warnings: Warning[];
}

const profileOptions = createOptionsSchema({
  parameters: v.optional(v.pipe(v.array(v.string()), v.minLength(1, 'must not be empty'))),
  level: confidenceLevel,
  points: v.optional(createIntegerSchema(3, 201), 21),
});

interface ProfilePlan {
  parameters: string[];
  derived: string[];
  maxima: { values: number[]; logLikelihood: number; converged: boolean }[];
  starts: number[][];
}

interface QuantityProfile {
  name: string;
  segments: [number, number][];
  curve: ProfileCurve;
  warnings: Warning[];
}

interface ProfileRequest {
  data: CoreData;
  fit: FittedModel;
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    planProfile: CoreCall<ProfileRequest & { names: string[] | undefined; level: number }, ProfilePlan>;
    profileQuantity: CoreCall<
      ProfileRequest & { plan: ProfilePlan; name: string; level: number; points: number },
      QuantityProfile
    >;
    profileSurface: CoreCall<ProfileRequest & { plan: ProfilePlan; x: number[]; y: number[] }, (number | null)[][]>;
  }
}

/** Profile-likelihood intervals and curves of parameters and derived quantities, and the surface of two parameters. */
export function* profile(data: Data, fit: Fit, options?: ProfileOptions): Plan<Profile> {
  const { parameters: requested, level, points } = parseOptions(profileOptions, options);
  const parsed = parseFit(fit);
  const request = { data: encodeData(data, parsed.independent), fit: encodeFit(parsed) };
  const plan = yield* callCore('planProfile', { ...request, names: requested, level });
  const names = [...plan.parameters, ...plan.derived];
  const hasSurface = requested !== undefined && names.length === 2 && plan.derived.length === 0;
  const profiles = yield* callCoreInChunks(
    'profileQuantity',
    names.length,
    (index) => ({ ...request, plan, name: names[index] as string, level, points }),
    { largestChunk: 1, reportsProgress: !hasSurface },
  );
  const mapByName = <Value>(getValue: (profile: QuantityProfile) => Value) =>
    Object.fromEntries(profiles.map((profile) => [profile.name, getValue(profile)]));
  const result: Profile = {
    level,
    intervals: mapByName(({ segments }) => [Math.min(...segments.flat()), Math.max(...segments.flat())]),
    segments: mapByName(({ segments }) => segments),
    curves: mapByName(({ curve }) => curve),
    warnings: profiles.flatMap(({ warnings }) => warnings),
  };
  const [xProfile, yProfile] = profiles;
  if (!hasSurface || !xProfile || !yProfile) return result;
  const [x, y] = [xProfile.curve.values, yProfile.curve.values];
  const rows = yield* callCoreInChunks('profileSurface', x.length, (first, count) => ({
    ...request,
    plan,
    x: x.slice(first, first + count),
    y,
  }));
  return { ...result, surface: { parameters: [xProfile.name, yProfile.name], x, y, logLikelihood: rows.flat() } };
}
