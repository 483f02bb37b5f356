// Matches the rows of comparisons across the trees of a set.
import type { Failure } from '../../errors.js';
import { describeFit } from '../../fit-name.js';
import { settingDescriptions } from '../../generated/models.js';
import type { Hypothesis, ModelChoice, ModelName, Sampling } from '../../models.js';
import type { CompareOptions } from './compare.js';
import type { TreeRow } from './per-tree.js';
import type { Comparison } from './ranking.js';
import { selectTreeOptions } from './tree-options.js';

export interface ModelTally {
  /** Its key in `summary`, as in `rows[NAME].delta`. */
  name: string;
  model: ModelName;
  hypothesis: Hypothesis;
  /** The number of trees on which it was ranked. */
  treeCount: number;
  /** The weighted share of the compared trees on which it ranks first. */
  bestShare: number;
}

export interface LeftOutTally extends Failure {
  name: string;
  model: ModelName;
  /** The number of trees on which it was left out with this `code`. `message` is that of the first. */
  treeCount: number;
}

/** Returns the name of a row of the tree at `index`, which is the same for that model on every tree. */
export type RowNamer = (row: ModelChoice, index: number) => string;

/** The model, its whole-number settings and its scheme, as in `coxian 4 uniform`. */
function getShortName(row: ModelChoice): string {
  const counts = settingDescriptions.filter(({ kind }) => kind === 'integer').map(({ name }) => row[name]);
  return [row.model, ...counts, row.sampling?.scheme !== 'complete' && row.sampling?.scheme].filter(Boolean).join(' ');
}

/** A row has its short name, unless two rows share that on some tree. */
export function createRowNamer(results: TreeRow<Comparison>[], options: CompareOptions): RowNamer {
  const ambiguousNames = new Set<string>();
  for (const { result } of results) {
    const names = [...(result?.rows ?? []), ...(result?.leftOut ?? [])].map(getShortName);
    for (const [position, name] of names.entries()) if (names.indexOf(name) !== position) ambiguousNames.add(name);
  }
  const ownSchemes = (options.models ?? []).map((entry) => (typeof entry === 'string' ? undefined : entry.sampling));
  const schemes = [options.sampling, ownSchemes].flat().filter((sampling) => sampling !== undefined);
  return (row, index) => {
    if (!ambiguousNames.has(getShortName(row))) return getShortName(row);
    // A scheme with one value for each tree is named by the whole list.
    const isSource = (sampling: Sampling) => {
      const own = selectTreeOptions({ ...row, stemAge: undefined, sampling }, { index, treeCount: results.length });
      return describeFit({ ...row, sampling: own.sampling as Sampling }) === describeFit(row);
    };
    return describeFit({ ...row, sampling: schemes.find(isSource) ?? row.sampling });
  };
}

export function tallyComparisons(results: TreeRow<Comparison>[], weights: number[], getName: RowNamer) {
  const models = new Map<string, ModelTally>();
  const leftOut = new Map<string, LeftOutTally>();
  const totalWeight = results.reduce((sum, { result, index }) => sum + (result ? (weights[index] ?? 1) : 0), 0);
  for (const { result, index } of results) {
    for (const [rank, row] of (result?.rows ?? []).entries()) {
      const name = getName(row, index);
      const tally = models.get(name) ?? {
        name,
        model: row.model,
        hypothesis: row.hypothesis,
        treeCount: 0,
        bestShare: 0,
      };
      tally.treeCount++;
      if (rank === 0) tally.bestShare += (weights[index] ?? 1) / totalWeight;
      models.set(name, tally);
    }
    for (const row of result?.leftOut ?? []) {
      const { model, code, message } = row;
      const name = getName(row, index);
      const tally = leftOut.get(`${name} ${code}`) ?? { name, model, code, message, treeCount: 0 };
      tally.treeCount++;
      leftOut.set(`${name} ${code}`, tally);
    }
  }
  return {
    models: [...models.values()].sort((one, other) => other.bestShare - one.bestShare),
    leftOut: [...leftOut.values()],
  };
}
