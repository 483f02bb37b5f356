import { batch, signal } from '@preact/signals';
import { joinText, removeDuplicates } from '../format.js';
import { cancelJobs, failure, notice } from './jobs.js';
import { carryModelsDraft, modelsFormId } from './models-draft.js';
import type { Analysis, Dataset, Draft, RunInput, Snapshot } from './types.js';

const maxUndoCount = 20;

export const createAnalysisId = () => crypto.getRandomValues(new Uint32Array(2)).join('-');

export function createAnalysis(dataset?: Dataset, runs: Analysis['runs'] = []): Analysis {
  return { id: createAnalysisId(), software: [cladenceVersion], dataset, runs };
}

export const currentAnalysis = signal(createAnalysis());

/** What the user has typed into each form. It is separate from the analysis, so that typing renders only its form. */
export const drafts = signal<Snapshot['drafts']>({});

interface HistoryEntry {
  /** A verb phrase in the past tense. */
  change: string;
  snapshot: Snapshot;
}

/** The states that Undo and Redo restore. The nearest is the last. */
export const history = { undo: signal<readonly HistoryEntry[]>([]), redo: signal<readonly HistoryEntry[]>([]) };

/** Increases whenever the whole state is replaced, which remounts the view. */
export const generation = signal(0);

export const takeSnapshot = (): Snapshot => ({ analysis: currentAnalysis.peek(), drafts: drafts.peek() });

export const isEmpty = ({ dataset, runs }: Analysis) => !dataset && runs.length === 0;

function restoreSnapshot(snapshot: Snapshot): void {
  currentAnalysis.value = snapshot.analysis;
  drafts.value = snapshot.drafts;
  failure.value = undefined;
  generation.value++;
  const stopped = cancelJobs((job) => !job.isValid?.());
  notice.value = stopped ? `${stopped} The data changed while it ran.` : undefined;
}

export function pushUndoEntry(change: string): void {
  if (isEmpty(currentAnalysis.peek())) return;
  history.undo.value = [...history.undo.peek(), { change, snapshot: takeSnapshot() }].slice(-maxUndoCount);
  history.redo.value = [];
}

export function replaceSnapshot(change: string, snapshot: Snapshot): void {
  batch(() => {
    pushUndoEntry(change);
    restoreSnapshot(snapshot);
  });
}

/** Replaces the trees, removes the runs that were computed from them, and adds `carriedRuns`. */
export function replaceDataset(change: string, dataset: Dataset, carriedRuns: Analysis['runs'] = []): void {
  const analysis = currentAnalysis.peek();
  const hasSameUndatedTree = dataset.undatedTree === analysis.dataset?.undatedTree;
  const isUnchanged = ({ type }: RunInput) => type === 'value' || (type === 'undatedTree' && hasSameUndatedTree);
  const runs = [...analysis.runs.filter(({ inputs }) => inputs.every(isUnchanged)), ...carriedRuns];
  const { draft, message } = carryModelsDraft(drafts.peek()[modelsFormId] ?? {}, analysis.dataset ?? dataset, dataset);
  const software = removeDuplicates([...analysis.software, cladenceVersion]);
  replaceSnapshot(change, {
    analysis: { ...analysis, software, dataset, runs },
    drafts: { ...drafts.peek(), [modelsFormId]: draft },
  });
  if (message) notice.value = joinText([notice.peek(), message]);
}

export function stepHistory(direction: keyof typeof history): void {
  const [source, target] = [history[direction], history[direction === 'undo' ? 'redo' : 'undo']];
  const entry = source.peek().at(-1);
  if (!entry) return;
  batch(() => {
    source.value = source.peek().slice(0, -1);
    target.value = [...target.peek(), { change: entry.change, snapshot: takeSnapshot() }];
    restoreSnapshot(entry.snapshot);
  });
}

export function updateAnalysis(fields: Partial<Analysis>): void {
  currentAnalysis.value = { ...currentAnalysis.peek(), ...fields };
}

export function setDraft(formId: string, draft: Draft): void {
  drafts.value = { ...drafts.peek(), [formId]: draft };
}

export const updateDraft = (formId: string, fields: Draft) => setDraft(formId, { ...drafts.peek()[formId], ...fields });
