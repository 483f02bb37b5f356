import * as v from 'valibot';
import type { Fit } from '../../models.js';
import type { ParsedFit } from '../../options/model.js';
import {
  type Control,
  createIntegerSchema,
  createNumberListSchema,
  createOptionValueError,
  nonNegative,
  parse,
  positive,
} from '../../options/parse.js';
import { getSampledFraction } from '../../options/sampling.js';

export interface CurveOptions extends Control {
  /** Where to evaluate the curves: up to 1 million ages. @default evenly from the origin to the present */
  ages?: ArrayLike<number> | undefined;
  /** How many ages, from 2 to 1 million, where `ages` is left out. @default 101 */
  points?: number | undefined;
}

/** @internal */
export interface CurveGrid {
  ages?: number[] | undefined;
  points: number;
}

/** @internal */
export interface CladeFrame {
  origin: number;
  fraction: number;
  fromStem: boolean;
}

const maxPointCount = 1e6;

/** @internal */
export const createPointListSchema = (item: v.GenericSchema<number>) =>
  v.pipe(createNumberListSchema(item), v.maxLength(maxPointCount, 'must have at most 1,000,000 entries'));

/** @internal */
export const gridEntries = {
  ages: v.optional(createPointListSchema(nonNegative)),
  points: v.optional(createIntegerSchema(2, maxPointCount), 101),
};

const sizeSchema = v.object({ origin: v.nullable(positive), tips: v.optional(positive) });

/** The origin is 0 for a fit to a tree that is not dated. @internal */
export function encodeFrame(parsed: ParsedFit, fit: Pick<Fit, 'origin' | 'tips'>): CladeFrame {
  const { origin, tips = Number.NaN } = parse(sizeSchema, fit, 'fit');
  const fraction = getSampledFraction({ ...parsed, tips });
  if (Number.isNaN(fraction)) throw createOptionValueError('fit.tips', undefined, 'is required with `totalSpecies`.');
  return { origin: origin ?? 0, fraction, fromStem: parsed.stemAge !== undefined };
}
