import * as v from 'valibot';
import type { SettingDescription, Traits } from '../models.js';

/** The states of a trait by tip, as the core takes them: indices into the sorted state names, and -1 for unknown. */
export interface TraitTable {
  labels: string[];
  states: number[];
}

const isStateOrUnknown = (state: unknown) => typeof state === 'string' || state === null || state === undefined;

/** Not `v.record`, which would drop a tip labelled `constructor` or `__proto__`. */
export const createTraitsSchema = (_setting: SettingDescription) =>
  v.custom<Traits>(
    (value) =>
      typeof value === 'object' &&
      value !== null &&
      !Array.isArray(value) &&
      Object.values(value).every(isStateOrUnknown),
    'must map each tip label to its state, a string, or to null for unknown',
  );

/** Returns the distinct states, in sorted order. */
export function listStates(traits: Traits): string[] {
  return [...new Set(Object.values(traits).filter((state) => typeof state === 'string'))].sort();
}

export function encodeTraits(traits: Traits): TraitTable {
  const indices = new Map<unknown, number>(listStates(traits).map((state, index) => [state, index]));
  return { labels: Object.keys(traits), states: Object.values(traits).map((state) => indices.get(state) ?? -1) };
}
