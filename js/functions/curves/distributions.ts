import * as v from 'valibot';
import type { Fit, ModelName, Parameters } from '../../models.js';
import { generalClock, isGeneralClock, namedClock } from '../../options/clock.js';
import { parameters } from '../../options/model.js';
import {
  type Control,
  createNumberSchema,
  createOptionsSchema,
  createOptionValueError,
  nonNegative,
  parseOptions,
  positive,
} from '../../options/parse.js';
import { callCore, type Plan } from '../../runtime/plan.js';
import { createPointListSchema } from './grid.js';

/** A waiting time: one of the waiting-time models, or any phase-type distribution by its start probabilities and generator. */
export type Clock =
  | { model: ModelName; parameters: Parameters }
  | { initial: readonly number[]; generator: readonly (readonly number[])[] };

export interface DistributionPoints extends Control {
  /** Where to evaluate the functions: up to 1 million times. */
  times?: ArrayLike<number> | undefined;
  /** Which quantiles to give: up to 1 million, each from 0 to below 1. */
  probabilities?: ArrayLike<number> | undefined;
}

/** A mean, variance or quantile is Infinity where some lineages never speciate. */
export interface WaitingTime {
  /** At each of `times`. */
  density: number[];
  /** The chance of no speciation by each of `times`. */
  survival: number[];
  /** The rate of speciation of a lineage of each of those ages. */
  hazard: number[];
  mean: number;
  variance: number;
  /** For each of `probabilities`. */
  quantiles: number[];
  /** The start probabilities of the general phase-type form; `null` for `weibull`. */
  initial: number[] | null;
  /** The rates between the phases of that form; `null` for `weibull`. */
  generator: number[][] | null;
}

export interface MomentOptions extends Control {
  model: 'coxian-decreasing' | 'coxian-increasing';
  /** The mean waiting time. */
  mean: number;
  /** The standard deviation over the mean. */
  cv: number;
  /** The model's third parameter, 2 or more, which is held. */
  z: number;
}

export interface DurationOptions extends DistributionPoints {
  /** Those of `protracted`, such as a fit's. */
  parameters: Parameters;
}

export interface SpeciationDuration {
  mean: number;
  variance: number;
  mode: number;
  /** For each of `probabilities`. */
  quantiles: number[];
  /** At each of `times`. */
  density: number[];
}

interface PointLists {
  times?: number[] | undefined;
  probabilities?: number[] | undefined;
}

type ClockSpec = Partial<{ model: ModelName; parameters: Parameters; initial: number[]; generator: number[][] }>;

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    waitingTime: CoreCall<PointLists & { clock: ClockSpec }, WaitingTime>;
    matchMoments: CoreCall<Omit<MomentOptions, keyof Control>, { x: number; y: number; z: number }>;
    speciationDuration: CoreCall<PointLists & { parameters: Parameters }, SpeciationDuration>;
  }
}

const points = {
  times: v.optional(createPointListSchema(nonNegative)),
  probabilities: v.optional(
    createPointListSchema(createNumberSchema('from 0 to below 1', (value) => value >= 0 && value < 1)),
  ),
};
const waitingTimeOptions = v.lazy((value) =>
  isGeneralClock(value)
    ? createOptionsSchema({ ...generalClock, ...points })
    : createOptionsSchema({ ...namedClock, ...points }),
);
const momentOptions = createOptionsSchema({
  model: v.picklist(['coxian-decreasing', 'coxian-increasing']),
  mean: positive,
  cv: positive,
  z: createNumberSchema('2 or more', (value) => value >= 2),
});
const durationOptions = createOptionsSchema({ parameters, ...points });
const pointOptions = createOptionsSchema(points);

const isFit = (value: unknown): value is Fit & DistributionPoints =>
  typeof value === 'object' && value !== null && 'logLikelihood' in value;

/** Returns the points of `options`, or else those given beside the first argument's parameters. */
function selectPoints(first: DistributionPoints, options: DistributionPoints | undefined): PointLists {
  const { times = first.times, probabilities = first.probabilities } = parseOptions(pointOptions, options);
  return parseOptions(pointOptions, { times, probabilities });
}

/** The distribution of a lineage's time to speciation, for a clock or for a fit of a waiting-time model. */
export function* waitingTime(
  clock: (Clock | Fit) & DistributionPoints,
  options?: DistributionPoints,
): Plan<WaitingTime> {
  const given = isFit(clock) ? { model: clock.model, parameters: clock.parameters } : clock;
  const { times, probabilities, ...spec } = parseOptions(waitingTimeOptions, given);
  return yield* callCore('waitingTime', { clock: spec, ...selectPoints(clock, options) });
}

/** The parameters of `coxian-decreasing` or `coxian-increasing` that give a mean and coefficient of variation. */
export function* matchMoments(options: MomentOptions): Plan<{ x: number; y: number; z: number }> {
  return yield* callCore('matchMoments', parseOptions(momentOptions, options));
}

/** The time from the initiation of speciation to its completion, for parameters of `protracted` or for a fit of it. */
export function* speciationDuration(
  source: DurationOptions | (Fit & DistributionPoints),
  options?: DistributionPoints,
): Plan<SpeciationDuration> {
  if (isFit(source) && source.model !== 'protracted') {
    throw createOptionValueError('model', source.model, `must be 'protracted' for a duration, not '${source.model}'.`);
  }
  const { parameters } = parseOptions(durationOptions, isFit(source) ? { parameters: source.parameters } : source);
  return yield* callCore('speciationDuration', { parameters, ...selectPoints(source, options) });
}
