import type { Clade } from 'cladence';
import { useState } from 'preact/hooks';
import { openClade } from '../../analysis/clades.js';
import { currentAnalysis } from '../../analysis/store.js';
import type { Dataset, Draft } from '../../analysis/types.js';
import { useIsReport } from '../../components/hooks.js';
import { formatInteger } from '../../format.js';
import { navigateTo } from '../route.js';

/** Opens `clade` in the Tree view. `modelsDraft` answers the questions of Models. */
export async function showClade(dataset: Dataset, clade: Clade, modelsDraft: Draft = {}): Promise<void> {
  const previousId = currentAnalysis.peek().id;
  await openClade(dataset, clade, modelsDraft);
  if (currentAnalysis.peek().id !== previousId) navigateTo('tree');
}

export function CladeButton({ name, onClick }: { name: string; onClick(): void }) {
  if (useIsReport()) return name;
  return (
    <button type="button" class="inline-text" aria-label={`Open ${name}`} onClick={onClick}>
      {name}
    </button>
  );
}

const rowCountStep = 50;
const reportRowCount = 1000;

/** Returns how many of `total` rows to show, and a button that shows more. */
export function useRowLimit(total: number) {
  const [rowCount, setRowCount] = useState(rowCountStep / 2);
  const button = rowCount < total && (
    <div class="actions">
      <button type="button" class="small" onClick={() => setRowCount(rowCount + rowCountStep)}>
        Show {formatInteger(Math.min(rowCountStep, total - rowCount))} more
      </button>
    </div>
  );
  return { rowCount: useIsReport() ? reportRowCount : rowCount, button };
}
