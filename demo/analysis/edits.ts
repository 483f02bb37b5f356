import { CladenceError, dateTree, selectClade, type Tree } from 'cladence';
import { formatInteger, formatPercent, getErrorMessage } from '../format.js';
import { createDataset } from './dataset.js';
import { type JobControl, runJob } from './jobs.js';
import { type CallName, callLibrary } from './library.js';
import { currentAnalysis, replaceDataset, updateAnalysis } from './store.js';
import type { Dataset, DatasetState, Edit } from './types.js';

const concurrentEditCount = 16;

async function editTree(tree: Tree, { call, options }: Edit, signal: AbortSignal): Promise<Tree> {
  const result = await callLibrary<Tree | { trees: Tree[] }>(call as CallName, tree, { ...options, signal });
  return 'trees' in result ? (result.trees[0] as Tree) : result;
}

/** Edits every tree. If some trees of a set fail, the error counts them and names the first. */
async function editEachTree(trees: Tree[], edit: Edit, { signal, onProgress }: JobControl): Promise<Tree[]> {
  const outcomes: PromiseSettledResult<Tree>[] = [];
  while (outcomes.length < trees.length) {
    const chunk = trees.slice(outcomes.length, outcomes.length + concurrentEditCount);
    outcomes.push(...(await Promise.allSettled(chunk.map((tree) => editTree(tree, edit, signal)))));
    signal.throwIfAborted();
    onProgress({ done: outcomes.length, total: trees.length });
  }
  const failures = outcomes.flatMap((outcome, index) => ('reason' in outcome ? { index, error: outcome.reason } : []));
  const [first] = failures;
  if (!first) return outcomes.map((outcome) => (outcome as PromiseFulfilledResult<Tree>).value);
  if (trees.length === 1 || first.error.code === 'invalid-option') throw first.error;
  const count = `${formatInteger(failures.length)} of ${formatInteger(trees.length)} trees`;
  const cause = `Tree ${first.index + 1}: ${getErrorMessage(first.error)}`;
  throw new CladenceError(first.error.code, `The edit failed on ${count}, so none was changed. ${cause}`);
}

async function executeEdit(trees: Tree[], edit: Edit, control: JobControl): Promise<{ trees: Tree[]; edit: Edit }> {
  if (edit.call === 'pickTree') return { edit, trees: trees.filter((_, index) => index === edit.options.index) };
  if (edit.call === 'dateTree') {
    const { tree, sampleTrees } = await dateTree(trees[0] as Tree, { ...edit.options, ...control });
    return { edit, trees: sampleTrees ?? [tree] };
  }
  if (edit.call !== 'selectClade') return { edit, trees: await editEachTree(trees, edit, control) };
  const selection = await selectClade(trees, { tips: edit.options.tips as string[], ...control });
  const support = `, which form a clade in ${formatPercent(selection.cladeShare)} of the trees`;
  const description = edit.description.replace(/, which form a clade in [^,]+$/, '') + support;
  return { trees: selection.trees, edit: { ...edit, description } };
}

/** Returns the dataset that results from further `edits`. */
export async function applyEdits(state: DatasetState, edits: readonly Edit[], control: JobControl): Promise<Dataset> {
  let { trees, undatedTree } = state;
  const appliedEdits = [...state.edits];
  for (const edit of edits) {
    if (edit.call === 'dateTree') undatedTree = trees[0];
    const step = await executeEdit(trees, edit, control);
    trees = step.trees;
    appliedEdits.push(step.edit);
  }
  const pooled = state.pooled && trees.length > 1;
  return createDataset({ ...state, edits: appliedEdits, trees, undatedTree, pooled, shownIndex: 0 }, control.signal);
}

export const createPickEdit = (index: number, treeCount: number): Edit => ({
  call: 'pickTree',
  options: { index },
  description: `chose tree ${index + 1} of ${treeCount}`,
});

export function startEdit(edit: Edit) {
  const { dataset } = currentAnalysis.peek();
  if (!dataset) return undefined;
  return runJob({
    label: 'Editing the tree',
    execute: (control) => applyEdits(dataset, [edit], control),
    commit: (edited) => replaceDataset(edit.description, edited),
  });
}

export function setPooled(dataset: Dataset, pooled: boolean): void {
  replaceDataset(pooled ? 'pooled the trees' : 'stopped pooling', { ...dataset, pooled });
}

export function showTree(dataset: Dataset, shownIndex: number): void {
  if (!dataset.trees[shownIndex]) return;
  runJob({
    label: 'Showing a tree',
    isAutomatic: true,
    execute: ({ signal }) => createDataset({ ...dataset, shownIndex }, signal),
    commit: (updated) => updateAnalysis({ dataset: updated }),
  });
}
