import { formatNameLines } from '../../analysis/outgroup.js';
import { updateDraft } from '../../analysis/store.js';
import { navigateTo } from '../route.js';

export const corrTestFormId = 'corrTest';

/** Carries a clade chosen on the tree to the CorrTest form. */
export function proposeOutgroup(tips: string[]): void {
  updateDraft(corrTestFormId, { outgroup: formatNameLines(tips) });
  navigateTo('corrtest');
}
