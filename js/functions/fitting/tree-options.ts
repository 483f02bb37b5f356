// An option that takes one value for each tree gives a tree its own value when trees are analysed one by one.
import type { ModelSettings } from '../../models.js';
import { createOptionValueError } from '../../options/parse.js';
import { findTraits } from '../../options/settings.js';

type Options = Record<string, unknown>;

export interface TreePosition {
  index: number;
  treeCount: number;
}

const isOptions = (value: unknown): value is Options => typeof value === 'object' && value !== null;

function selectEntries(options: Options, names: string[], prefix: string, { index, treeCount }: TreePosition): Options {
  const selected = { ...options };
  for (const name of names) {
    const list = options[name];
    if (!Array.isArray(list) && !(list instanceof Float64Array)) continue;
    if (list.length !== treeCount) {
      const reason = `has ${list.length} values for ${treeCount} trees. Give one number, or one for each tree.`;
      throw createOptionValueError(prefix + name, list, reason);
    }
    selected[name] = list[index];
  }
  return selected;
}

/** Takes unvalidated options, and leaves what it does not recognize for the function to refuse. */
export function selectTreeOptions(options: Options, position: TreePosition, hasTraits = false): Options {
  const isFractionByState = hasTraits || findTraits(options as ModelSettings) !== undefined;
  const names = ['totalSpecies', 'cutoffAge', ...(isFractionByState ? [] : ['fraction'])];
  const selectSampling = (sampling: unknown): unknown => {
    if (Array.isArray(sampling)) return sampling.map(selectSampling);
    return isOptions(sampling) ? selectEntries(sampling, names, 'sampling.', position) : sampling;
  };
  const selected = selectEntries(options, ['stemAge'], '', position);
  if ('sampling' in options) selected.sampling = selectSampling(options.sampling);
  if (Array.isArray(options.models)) {
    selected.models = options.models.map((entry) =>
      isOptions(entry) ? selectTreeOptions(entry, position, isFractionByState) : entry,
    );
  }
  return selected;
}
