// What happens to the answers of the Models form when the trees are replaced.
import type { Dataset, Draft } from './types.js';

export const modelsFormId = 'models';

export const stateFractionPrefix = 'stateFraction.';

const hasOneTipSet = ({ trees, isPosteriorSample }: Dataset) => isPosteriorSample || trees.length === 1;

/** No edit adds or renames a tip, so equal counts imply equal tips among trees of the same origin. */
function hasSameTips(before: Dataset, after: Dataset): boolean {
  if ((before.isPosteriorSample || after.isPosteriorSample) && hasOneTipSet(before) && hasOneTipSet(after)) {
    return before.trees[0]?.tipCount === after.trees[0]?.tipCount;
  }
  return (
    before.originalTrees === after.originalTrees &&
    before.trees.length === after.trees.length &&
    before.trees.every(({ tipCount }, index) => tipCount === after.trees[index]?.tipCount)
  );
}

const isAboutTips = (name: string) =>
  ['coverage', 'totalSpecies', 'stemAge'].includes(name) || name.startsWith(stateFractionPrefix);

/** Removes the answers that hold only for the tips of `before`, if `after` has other tips. `message` tells the user. */
export function carryModelsDraft(draft: Draft, before: Dataset, after: Dataset): { draft: Draft; message?: string } {
  const entries = Object.entries(draft);
  if (!entries.some(([name, text]) => text && isAboutTips(name)) || hasSameTips(before, after)) return { draft };
  const questions = `the number of species${draft.stemAge ? ' and the stem age' : ''}`;
  return {
    draft: Object.fromEntries(entries.filter(([name]) => !isAboutTips(name))),
    message: `The tips changed, so Models needs ${questions} again. Check that its other settings still apply.`,
  };
}
