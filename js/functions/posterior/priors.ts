import * as v from 'valibot';
import { createNumberSchema, createStrictSchema } from '../../options/parse.js';

/** A prior distribution. It is truncated to the values that its parameter can take. */
export type Prior =
  | { distribution: 'exponential'; rate: number }
  | { distribution: 'gamma'; shape: number; rate: number }
  | { distribution: 'lognormal'; meanLog: number; sdLog: number }
  | { distribution: 'normal'; mean: number; sd: number }
  | { distribution: 'uniform'; lower: number; upper: number };

/** The fields of each `distribution` of a `Prior`, in their usual order. */
export const priorParameterNames = {
  exponential: ['rate'],
  gamma: ['shape', 'rate'],
  lognormal: ['meanLog', 'sdLog'],
  normal: ['mean', 'sd'],
  uniform: ['lower', 'upper'],
} as const;

const createRangeSchema = (minimum: number, maximum: number) =>
  createNumberSchema(`a number from ${minimum} to ${maximum}`, (value) => value >= minimum && value <= maximum);

const location = createRangeSchema(-1e30, 1e30);
const scale = createRangeSchema(1e-30, 1e30);

const prior = v.pipe(
  v.variant('distribution', [
    createStrictSchema({ distribution: v.literal('exponential'), rate: scale }),
    createStrictSchema({ distribution: v.literal('gamma'), shape: createRangeSchema(0.01, 1e6), rate: scale }),
    createStrictSchema({
      distribution: v.literal('lognormal'),
      meanLog: createRangeSchema(-70, 70),
      sdLog: createRangeSchema(1e-6, 20),
    }),
    createStrictSchema({ distribution: v.literal('normal'), mean: location, sd: scale }),
    createStrictSchema({ distribution: v.literal('uniform'), lower: location, upper: location }),
  ]),
  v.check((given) => !('lower' in given) || given.lower < given.upper, 'must have `lower` below `upper`'),
);

/** @internal */
export const priorsSchema = v.optional(v.record(v.string(), v.optional(prior)), {});

type PriorField = (typeof priorParameterNames)[Prior['distribution']][number];

/** The core gives `null` for the fields of other distributions. @internal */
export type CorePrior = { distribution: Prior['distribution'] } & { [Field in PriorField]?: number | null };

/** @internal */
export function decodePrior(corePrior: CorePrior): Prior {
  return Object.fromEntries(Object.entries(corePrior).filter(([, value]) => value !== null)) as Prior;
}
