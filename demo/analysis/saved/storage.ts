// Keeps each analysis in IndexedDB under its id. A tab remembers its id in sessionStorage, and writes no other record.
import { effect, signal } from '@preact/signals';
import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import { getErrorMessage } from '../../format.js';
import { type JobControl, runJob } from '../jobs.js';
import { openSnapshot } from '../open.js';
import {
  createAnalysisId,
  currentAnalysis,
  drafts,
  isEmpty,
  replaceSnapshot,
  takeSnapshot,
  updateAnalysis,
} from '../store.js';
import type { Snapshot } from '../types.js';

export interface StoredAnalysis {
  id: string;
  name: string;
  runCount: number;
  /** In milliseconds since the epoch. */
  savedAt: number;
  file: Blob;
}

interface Database extends DBSchema {
  analyses: { key: string; value: StoredAnalysis };
}

export const maxStoredCount = 20;
const saveDelayMs = 300;
const sessionKey = 'cladence-analysis-id';

/** `forgotten`: the user removed this analysis from storage, and it is not written again. */
export type StorageStatus = { state: 'idle' | 'saving' | 'saved' | 'forgotten' } | { state: 'failed'; message: string };

export const storageStatus = signal<StorageStatus>({ state: 'idle' });

/** Newest first. */
export const storedAnalyses = signal<StoredAnalysis[]>([]);

const forgottenIds = signal<ReadonlySet<string>>(new Set());

/** For each record that another tab has claimed, the id that this tab uses instead. */
const replacementIds = new Map<string, string>();

/** Between tabs: `claimed` when a tab opens a stored analysis, and `forgotten` when it deletes some. */
type TabMessage = { claimed?: string; forgotten?: string[] };
const channel = new BroadcastChannel('cladence-storage');
const notifyTabs = (message: TabMessage) => channel.postMessage(message);

/** Opens a connection for each operation, so that no tab blocks another's upgrade or deletion. */
async function useDatabase<Result>(operation: (database: IDBPDatabase<Database>) => Promise<Result>): Promise<Result> {
  const database = await openDB<Database>('cladence', 1, {
    upgrade: (created) => created.createObjectStore('analyses', { keyPath: 'id' }),
  });
  try {
    return await operation(database);
  } finally {
    database.close();
  }
}

async function refreshList(): Promise<void> {
  const records = await useDatabase((database) => database.getAll('analyses'));
  storedAnalyses.value = records.sort((a, b) => b.savedAt - a.savedAt);
}

const deleteRecords = (ids: string[]) =>
  useDatabase((database) => Promise.all(ids.map((id) => database.delete('analyses', id))));

function reportStorageError(error: unknown): void {
  const isFull = error instanceof DOMException && error.name === 'QuotaExceededError';
  const message = isFull
    ? 'This browser’s storage is full.'
    : `This browser’s storage is not available (${getErrorMessage(error)}).`;
  storageStatus.value = { state: 'failed', message };
}

const isCurrent = (snapshot: Snapshot) =>
  snapshot.analysis === currentAnalysis.peek() && snapshot.drafts === drafts.peek();

async function writeSnapshot(snapshot: Snapshot): Promise<void> {
  const { id, dataset, runs } = snapshot.analysis;
  const { serializeAnalysis } = await import('./file.js');
  const file = await serializeAnalysis(snapshot);
  if (id !== currentAnalysis.peek().id || forgottenIds.peek().has(id)) return;
  const name = dataset?.source.name ?? 'Simulation';
  await useDatabase((database) =>
    database.put('analyses', { id, name, runCount: runs.length, savedAt: Date.now(), file }),
  );
  sessionStorage.setItem(sessionKey, id);
  await refreshList();
  const excess = storedAnalyses.peek().slice(maxStoredCount);
  if (excess.length > 0) await deleteRecords(excess.map((record) => record.id)).then(refreshList);
  notifyTabs({});
  if (isCurrent(snapshot) && !forgottenIds.peek().has(id)) storageStatus.value = { state: 'saved' };
}

/** Serializes writes and deletions. */
let operationQueue = Promise.resolve();

function enqueue(operation: () => Promise<void>): void {
  operationQueue = operationQueue.then(operation).catch(reportStorageError);
}

function markForgotten(ids: readonly string[]): void {
  forgottenIds.value = new Set([...forgottenIds.peek(), ...ids]);
}

export function forgetAnalyses(ids: string[]): void {
  markForgotten(ids);
  enqueue(async () => {
    await deleteRecords(ids);
    await refreshList();
    notifyTabs({ forgotten: ids });
  });
}

/** Resumes storing the current analysis after it was forgotten. */
export const resumeStorage = () => updateAnalysis({ id: createAnalysisId() });

async function loadRecord({ id, file }: StoredAnalysis, control: JobControl): Promise<Snapshot> {
  const { parseAnalysis } = await import('./file.js');
  const snapshot = await parseAnalysis(file, control);
  replacementIds.delete(id);
  notifyTabs({ claimed: id });
  return { ...snapshot, analysis: { ...snapshot.analysis, id } };
}

export const openStoredAnalysis = (record: StoredAnalysis) =>
  openSnapshot(record.name, (control) => loadRecord(record, control));

/** Moves the analysis to a new id if another tab owns its record. Returns whether it did. */
function leaveClaimedRecord(): boolean {
  const id = replacementIds.get(currentAnalysis.peek().id);
  if (id) updateAnalysis({ id });
  return id !== undefined;
}

function handleTabMessage({ data: { claimed, forgotten = [] } }: MessageEvent<TabMessage>): void {
  if (claimed) replacementIds.set(claimed, createAnalysisId());
  leaveClaimedRecord();
  if (forgotten.length > 0) markForgotten(forgotten);
  enqueue(refreshList);
}

async function restoreSession(control: JobControl): Promise<Snapshot | undefined> {
  let record: StoredAnalysis | undefined;
  try {
    await refreshList();
    const id = sessionStorage.getItem(sessionKey);
    record = storedAnalyses.peek().find((stored) => stored.id === id);
  } catch (error) {
    reportStorageError(error);
  }
  if (!record) return undefined;
  return loadRecord(record, control);
}

function scheduleWrite(): (() => void) | undefined {
  const [analysis] = [currentAnalysis.value, drafts.value];
  // Undo can restore an id that another tab has claimed since.
  if (isEmpty(analysis) || leaveClaimedRecord()) return undefined;
  if (forgottenIds.value.has(analysis.id)) {
    storageStatus.value = { state: 'forgotten' };
    return undefined;
  }
  // A failure stays on display until a write succeeds.
  if (storageStatus.peek().state !== 'failed') storageStatus.value = { state: 'saving' };
  const snapshot = takeSnapshot();
  const timer = setTimeout(enqueue, saveDelayMs, async () => isCurrent(snapshot) && (await writeSnapshot(snapshot)));
  return () => clearTimeout(timer);
}

/** Restores this tab's analysis after a reload, and stores every later change. */
export function startStorage(): void {
  channel.addEventListener('message', handleTabMessage);
  effect(scheduleWrite);
  runJob({
    label: 'Restoring your work',
    isAutomatic: true,
    execute: restoreSession,
    commit: (snapshot) => snapshot && replaceSnapshot('restored the analysis', snapshot),
  });
}
