import * as v from 'valibot';
import type { PerTree, Sampling } from '../models.js';
import { createIntegerSchema, createNumberListSchema, createStrictSchema, positive } from './parse.js';
import { fraction } from './settings.js';

/** Picks a schema by the value's shape, which gives a plainer message than a union's. */
export function selectByShape<Single extends v.GenericSchema, List extends v.GenericSchema>(
  single: Single,
  list: List,
) {
  return v.lazy((value) => (Array.isArray(value) || ArrayBuffer.isView(value) ? list : single));
}

export const createPerTreeSchema = (item: v.GenericSchema<number>) => selectByShape(item, createNumberListSchema(item));

const totalSpecies = createPerTreeSchema(createIntegerSchema(1));

export const sampling = v.pipe(
  v.variant('scheme', [
    createStrictSchema({ scheme: v.literal('complete') }),
    createStrictSchema({
      scheme: v.literal('uniform'),
      fraction: v.optional(createPerTreeSchema(fraction)),
      totalSpecies: v.optional(totalSpecies),
    }),
    createStrictSchema({ scheme: v.picklist(['diversified', 'count']), totalSpecies }),
    createStrictSchema({ scheme: v.literal('stratified'), totalSpecies, cutoffAge: createPerTreeSchema(positive) }),
  ]),
  v.check(
    (value) => value.scheme !== 'uniform' || (value.fraction === undefined) !== (value.totalSpecies === undefined),
    'must have either `fraction` or `totalSpecies`',
  ),
) as v.GenericSchema<Sampling>;

/** Every field that a scheme may have. */
export interface SamplingFields {
  scheme: Sampling['scheme'];
  fraction?: PerTree | undefined;
  totalSpecies?: PerTree | undefined;
  cutoffAge?: PerTree | undefined;
}

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

/** Returns the probability that a species is a tip: its mean over a set, and 1 unless the sampling is uniform. */
export function getSampledFraction({
  sampling,
  tips,
}: {
  sampling?: SamplingFields | undefined;
  tips: number;
}): number {
  if (sampling?.scheme !== 'uniform') return 1;
  if (sampling.totalSpecies !== undefined) return tips / sum([sampling.totalSpecies].flat());
  const fractions = [sampling.fraction ?? 1].flat();
  return sum(fractions) / fractions.length;
}
