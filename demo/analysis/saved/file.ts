import { readTrees, writeTrees } from 'cladence';
import { getErrorMessage } from '../../format.js';
import { yieldToEventLoop } from '../../scheduling.js';
import { loadCatalog } from '../catalog.js';
import { createDataset } from '../dataset.js';
import { applyEdits } from '../edits.js';
import { resolveInput } from '../inputs.js';
import type { JobControl } from '../jobs.js';
import { runKinds } from '../kinds/index.js';
import { createAnalysisId } from '../store.js';
import type { Analysis, DatasetState, Run, Snapshot } from '../types.js';
import { decodeJson, encodeJson, type TreeCodec } from './json.js';
import { migrateVersion1 } from './migrate.js';
import { assertValid, createDamageError, savedFormat, savedSchema, savedVersion } from './schema.js';

const createCodec = (signal?: AbortSignal): TreeCodec => ({
  write: (trees) => writeTrees(trees, { format: 'nexus', signal }),
  read: async (text) => (await readTrees(text, { signal })).trees,
});

export function serializeAnalysis({ analysis, drafts }: Snapshot, signal?: AbortSignal): Promise<Blob> {
  const { software, dataset: state, runs } = analysis;
  // The edited trees are stored too, so that results by node stay valid if a later release edits differently.
  const dataset = state && {
    source: state.source,
    edits: state.edits,
    pooled: state.pooled,
    shownIndex: state.shownIndex,
    originalTrees: state.originalTrees,
    editedTrees: state.edits.length > 0 ? state.trees : undefined,
    undatedTree: state.undatedTree,
  };
  return encodeJson(
    { format: savedFormat, version: savedVersion, software, dataset, runs, drafts },
    createCodec(signal),
  );
}

function parseHeader(text: string): { version?: unknown } {
  let json: { format?: unknown; version?: unknown; runs?: unknown };
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw createDamageError(`it is not complete JSON (${getErrorMessage(error)})`);
  }
  if (json.format !== savedFormat) throw new Error('This JSON file is neither a tree file nor a saved analysis.');
  if (typeof json.version === 'number' && json.version > savedVersion) {
    throw new Error(`This analysis was saved in version ${json.version} of the format. Open it in a newer Cladence.`);
  }
  const kinds: unknown[] = Array.isArray(json.runs) ? json.runs.map((run) => run?.kind) : [];
  const unknownKind = kinds.find((kind) => typeof kind === 'string' && runKinds.every(({ name }) => name !== kind));
  if (unknownKind)
    throw new Error(`This analysis has a run of the unknown kind “${unknownKind}”. Open it in a newer Cladence.`);
  return json;
}

export async function parseAnalysis(file: Blob, control: JobControl): Promise<Snapshot> {
  const { signal } = control;
  await loadCatalog();
  const codec = createCodec(signal);
  const json = parseHeader(await file.text());
  await yieldToEventLoop();
  const decoded = await decodeJson(json, codec);
  const saved = json.version === 1 ? await migrateVersion1(decoded, codec) : decoded;
  await yieldToEventLoop();
  assertValid(savedSchema, saved);
  const analysis: Analysis = {
    id: createAnalysisId(),
    software: saved.software,
    dataset: undefined,
    runs: saved.runs as Run[],
  };
  if (saved.dataset) {
    const { source, originalTrees, edits, editedTrees: trees = originalTrees, ...otherFields } = saved.dataset;
    const { undatedTree, pooled, shownIndex } = otherFields;
    if (edits.length > 0 && trees === originalTrees) throw createDamageError('dataset.editedTrees is missing');
    if (shownIndex >= trees.length)
      throw createDamageError(`dataset.shownIndex, ${shownIndex}, is not one of its trees`);
    const state = { source, originalTrees, edits, trees, undatedTree, pooled, shownIndex } as DatasetState;
    // Within one release, repeating the edits is exact, and keeps the rounding error that the text of a rescaled tree loses.
    if (edits.length > 0 && saved.software.every((version) => version === cladenceVersion)) {
      state.trees = (await applyEdits({ ...state, trees: originalTrees, edits: [] }, state.edits, control)).trees;
    }
    analysis.dataset = await createDataset(state, signal);
  }
  const orphan = analysis.runs.find(({ inputs }) =>
    inputs.some((input) => resolveInput(analysis, input) === undefined),
  );
  if (orphan) throw createDamageError(`run ${orphan.id} refers to a missing tree or fit`);
  return { analysis, drafts: saved.drafts };
}
