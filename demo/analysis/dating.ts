import { formatInteger } from '../format.js';
import { applyEdits, createPickEdit } from './edits.js';
import { getTreeIndex, undatedTreeInput } from './inputs.js';
import { runJob } from './jobs.js';
import { corrTestKind } from './kinds/corrtest.js';
import { type DatingRun, datingKind } from './kinds/dating.js';
import { currentAnalysis, replaceDataset } from './store.js';
import type { Dataset, Edit, Run } from './types.js';

function createDatingEdit({ options }: DatingRun, samples: number | undefined): Edit {
  if (samples === undefined) return { call: 'dateTree', options: { ...options }, description: 'dated the tree' };
  const description = `dated the tree and drew ${formatInteger(samples)} trees that vary by the dating error`;
  return { call: 'dateTree', options: { ...options, samples }, description };
}

/**
 * Replaces the trees by the dated tree of `run`, or by `samples` simulated datings, and then calls `onApplied`.
 * The dating and the CorrTest of the same tree are kept, with the undated tree as their input.
 */
export function applyDating(dataset: Dataset, run: DatingRun, samples: number | undefined, onApplied: () => void) {
  const treeIndex = getTreeIndex(run.inputs);
  const treeCount = dataset.trees.length;
  const edit = createDatingEdit(run, samples);
  const edits = treeCount > 1 ? [createPickEdit(treeIndex, treeCount), edit] : [edit];
  const isCarried = ({ kind, inputs: [input] }: Run) =>
    [datingKind.name, corrTestKind.name].includes(kind) && input?.type === 'tree' && input.index === treeIndex;
  return runJob({
    label: 'Applying the dates',
    execute: (control) => applyEdits({ ...dataset, pooled: false }, edits, control),
    commit(dated) {
      const runs = currentAnalysis
        .peek()
        .runs.map((other) => (other.id === run.id ? run : other))
        .filter(isCarried);
      replaceDataset(
        edit.description,
        dated,
        runs.map((other) => ({ ...other, inputs: [undatedTreeInput] })),
      );
      onApplied();
    },
  });
}
