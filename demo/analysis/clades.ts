import type { Clade } from 'cladence';
import { formatCount } from '../format.js';
import { applyEdits } from './edits.js';
import { modelsFormId } from './models-draft.js';
import { openSnapshot } from './open.js';
import { createAnalysis } from './store.js';
import type { Dataset, Draft, Edit } from './types.js';

function createCladeEdit({ trees }: Dataset, { name, tree: { tipLabels, tipCount } }: Clade): Edit {
  const clade = `the clade ${name} (${formatCount(tipCount, 'tip')})`;
  if (trees.length > 1)
    return {
      call: 'selectClade',
      options: { tips: tipLabels },
      description: `kept in every tree the tips of ${clade}`,
    };
  return { call: 'extractClade', options: { tips: [tipLabels[0], tipLabels.at(-1)] }, description: `kept ${clade}` };
}

/** Starts another analysis, so that the one with the results of all clades stays in the browser's storage. */
export function openClade(dataset: Dataset, clade: Clade, modelsDraft: Draft) {
  return openSnapshot(clade.name, async (control) => ({
    analysis: createAnalysis(await applyEdits(dataset, [createCladeEdit(dataset, clade)], control)),
    drafts: { [modelsFormId]: modelsDraft },
  }));
}
