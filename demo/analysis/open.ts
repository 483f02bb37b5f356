import { signal } from '@preact/signals';
import { readTrees, simulate, type Traits, type Tree } from 'cladence';
import { detectPosteriorSample, hasTreeWeights } from './dataset.js';
import { applyEdits } from './edits.js';
import type { Example } from './examples.js';
import { startFirstWorker } from './first-worker.js';
import { type JobControl, runJob } from './jobs.js';
import { modelsFormId } from './models-draft.js';
import { createAnalysis, drafts, replaceDataset, replaceSnapshot } from './store.js';
import { formatTraitTable } from './tables.js';
import type { Dataset, DatasetState, FileSource, Run, SimulationOptions, Snapshot, Source } from './types.js';

const defaultBurninFraction = 0.1;
/** A larger file is read in place, and its burn-in cannot be changed without opening it again. */
const maxSnapshotBytes = 512 * 2 ** 20;

/** Increases each time that the user opens something. */
export const openCount = signal(0);

export function openSnapshot(name: string, load: (control: JobControl) => Promise<Snapshot>) {
  return runJob({
    label: 'Opening',
    // Waiting reuses the worker that is starting, instead of starting a second one.
    execute: (control) => startFirstWorker().then(() => load(control)),
    commit(snapshot) {
      replaceSnapshot(`opened ${name}`, snapshot);
      openCount.value++;
    },
  });
}

const createState = (source: Source, trees: Tree[]): DatasetState => ({
  source,
  originalTrees: trees,
  edits: [],
  trees,
  pooled: source.kind === 'simulation',
  shownIndex: 0,
});

type ReadOptions = Partial<FileSource['options']>;

/** Without `burnin`, an unweighted posterior sample loses `defaultBurninFraction` of its trees. */
async function readFile(file: Blob, name: string, { burnin, thin = 1 }: ReadOptions, control: JobControl) {
  const options = { burnin: burnin ?? 0, thin };
  const { trees, format, warnings, treesInFile } = await readTrees(file, { ...options, ...control });
  const source: FileSource = { kind: 'file', name, format, treesInFile, options, warnings };
  const needsBurnin = burnin === undefined && !hasTreeWeights(trees) && detectPosteriorSample(source, trees);
  const droppedCount = needsBurnin ? Math.floor(defaultBurninFraction * trees.length) : 0;
  options.burnin += droppedCount * thin;
  return { ...createState(source, trees.slice(droppedCount)), file: file instanceof File ? undefined : file };
}

/** Copies the bytes of `file`, because a `File` becomes unreadable once a running sampler appends to it. */
async function copyFile(file: Blob): Promise<Blob> {
  if (file.size > maxSnapshotBytes) return file;
  try {
    return await new Response(file.stream()).blob();
  } catch (cause) {
    throw new Error('The file changed or was removed while it was being read. Open it again.', { cause });
  }
}

/** No tree format starts with a brace. */
async function isSavedAnalysis(file: Blob): Promise<boolean> {
  return (await file.slice(0, 64).text()).trimStart().startsWith('{');
}

/** Opens a tree file or a saved analysis. */
export function openFile(file: Blob, name: string, options: ReadOptions = {}) {
  return openSnapshot(name, async (control) => {
    const content = await copyFile(file);
    if (await isSavedAnalysis(content)) return (await import('./saved/file.js')).parseAnalysis(content, control);
    const dataset = await applyEdits(await readFile(content, name, options, control), [], control);
    return { analysis: createAnalysis(dataset), drafts: {} };
  });
}

export const openText = (text: string) => openFile(new Blob([text]), 'pasted.tre');

export function rereadFile({ file, source, edits, pooled }: Dataset, options: FileSource['options']) {
  if (!file) return undefined;
  return runJob({
    label: 'Opening',
    execute: async (control) =>
      applyEdits({ ...(await readFile(file, source.name, options, control)), pooled }, edits, control),
    commit: (dataset) => replaceDataset('changed the burn-in', dataset),
  });
}

/** Fills the trait table of Models for a single simulated tree. Several trees reuse their tip labels, so one table cannot hold them. */
const createTraitDrafts = ([traits, ...others]: readonly Traits[] = []): Snapshot['drafts'] =>
  traits && others.length === 0 ? { [modelsFormId]: { traits: formatTraitTable(traits) } } : {};

export function openExample({ title, options, edits = [] }: Example) {
  return openSnapshot(title, async (control) => {
    const { trees, traits } = await simulate({ ...options, ...control });
    const dataset = await applyEdits(createState({ kind: 'simulation', name: title, options }, trees), edits, control);
    return { analysis: createAnalysis(dataset), drafts: createTraitDrafts(traits) };
  });
}

export const simulationFormId = 'simulation';

/** Starts an analysis of the trees of a simulation run. The run and its form are carried over. */
export function openSimulatedTrees(run: Run<SimulationOptions, { trees: Tree[]; traits?: Traits[] }>) {
  const source: Source = { kind: 'simulation', name: 'Simulated trees', options: run.options };
  return openSnapshot(source.name, async (control) => ({
    analysis: createAnalysis(await applyEdits(createState(source, run.result.trees), [], control), [run]),
    drafts: { ...createTraitDrafts(run.result.traits), [simulationFormId]: drafts.peek()[simulationFormId] ?? {} },
  }));
}
