import type { Warning } from '../errors.js';
import { settingDescriptions } from '../generated/models.js';
import type { ModelChoice } from '../models.js';
import { createOptionError } from './parse.js';

const countDistinct = (values: unknown[]) => new Set(values.map((value) => JSON.stringify(value ?? null))).size;

/** Refuses models whose likelihoods are of different data or conditions, and warns where they nearly are. */
export function requireComparable(models: readonly ModelChoice[]): Warning[] {
  const createMismatchError = (what: string) =>
    createOptionError(`Likelihoods with different ${what} cannot be compared. Use one for all.`);
  if (countDistinct(models.map(({ condition = 'survival' }) => condition)) > 1) throw createMismatchError('conditions');
  if (countDistinct(models.map(({ stemAge }) => stemAge)) > 1) throw createMismatchError('stem ages');
  for (const { name, changesData } of settingDescriptions) {
    if (changesData && countDistinct(models.map((model) => model[name])) > 1) throw createMismatchError(`\`${name}\``);
  }
  const totals = models.flatMap(({ sampling }) =>
    sampling && sampling.scheme !== 'uniform' && 'totalSpecies' in sampling ? [sampling.totalSpecies] : [],
  );
  if (countDistinct(totals) > 1) throw createMismatchError('totalSpecies');
  if (totals.length === 0 || totals.length === models.length) return [];
  if (models[0]?.condition === 'taxa')
    throw createMismatchError(`counts of taxa (tips, and totalSpecies) under condition 'taxa'`);
  const message =
    'Diversified, count and stratified sampling treat the total number of species as data, and uniform sampling does not, so ' +
    'these likelihoods are not quite of the same data. Compare diversified with count for like with like.';
  return [{ code: 'mixed-sampling', message }];
}
