// Matches the names in a table to the tips of a tree.
import type { Warning } from '../../errors.js';
import { normalizeTypography } from '../../options/outgroup.js';
import { quoteExcerpt } from '../../options/text.js';

export interface UnmatchedName {
  name: string;
  /** Up to three similar tips, nearest first. At most the first 100 names have them. */
  nearest: string[];
}

const maxSuggestedNames = 100;
const maxComparisons = 200_000;
const maxComparedLength = 60;

/** The key under which a space and an underscore match. @internal */
export const normalizeName = (name: string): string => normalizeTypography(name).normalize().replace(/[ _]+/g, '_');

/** Returns a function from a name to its tip label, in which an exact match takes precedence. @internal */
export function createTipMatcher(tipLabels: readonly string[]): (name: string) => string | undefined {
  const labels = new Set(tipLabels);
  let labelsByKey: Map<string, string> | undefined;
  return (name) => {
    if (labels.has(name)) return name;
    labelsByKey ??= new Map(tipLabels.map((label) => [normalizeName(label), label]));
    return labelsByKey.get(normalizeName(name));
  };
}

/** The Levenshtein distance, or `Infinity` once it must exceed `maxDistance`. */
function computeEditDistance(first: string, second: string, maxDistance: number): number {
  let row = Array.from({ length: second.length + 1 }, (_, column) => column);
  for (let index = 0; index < first.length; index++) {
    let left = index + 1;
    row = row.map((above, column, previous) => {
      const substitution = (previous[column - 1] ?? index) + Number(first[index] !== second[column - 1]);
      if (column > 0) left = Math.min(left + 1, above + 1, substitution);
      return left;
    });
    if (Math.min(...row) > maxDistance) return Number.POSITIVE_INFINITY;
  }
  return row[second.length] ?? 0;
}

/** Pairs each name with the nearest of `candidates`. @internal */
export function suggestTips(names: readonly string[], candidates: readonly string[]): UnmatchedName[] {
  const toKey = (name: string) => normalizeName(name).toLowerCase().slice(0, maxComparedLength);
  const keyed = names.length > 0 ? candidates.map((label) => ({ label, key: toKey(label) })) : [];
  const suggestedCount = Math.min(maxSuggestedNames, Math.max(3, maxComparisons / candidates.length));
  return names.map((name, index) => {
    const nearest: { label: string; distance: number }[] = [];
    const nameKey = toKey(name);
    for (const { label, key } of index < suggestedCount ? keyed : []) {
      const maxDistance = (nearest[2]?.distance ?? maxComparedLength + 1) - 1;
      const distance = computeEditDistance(nameKey, key, maxDistance);
      if (distance > maxDistance) continue;
      nearest.push({ label, distance });
      nearest.sort((a, b) => a.distance - b.distance).splice(3);
    }
    return { name, nearest: nearest.map(({ label }) => label) };
  });
}

/** @internal */
export function createUnmatchedWarning(unmatched: readonly UnmatchedName[]): Warning {
  const examples = unmatched
    .slice(0, 3)
    .map(({ name, nearest }) => `${quoteExcerpt(name)}${nearest[0] ? ` (nearest: ${quoteExcerpt(nearest[0])})` : ''}`);
  const subject = unmatched.length === 1 ? '1 name matches' : `${unmatched.length} names match`;
  return {
    code: 'unmatched-names',
    message: `${subject} no tip: ${examples.join(', ')}${unmatched.length > 3 ? ', ...' : ''}.`,
  };
}
