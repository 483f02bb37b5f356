import { checkSuitability, estimateBeta, summarize, type Tree, type Warning } from 'cladence';
import { formatCount, formatInteger, formatPercent, joinText } from '../format.js';
import type { Dataset, DatasetState, FileSource, Source } from './types.js';

const minSharedTipFraction = 0.8;

/** Whether the trees of a file are draws from one posterior distribution, judged by the tips that they share. */
export function detectPosteriorSample(source: Source, trees: readonly Tree[]): boolean {
  const [first, last] = [trees[0], trees.at(-1)];
  if (source.kind !== 'file' || !first || !last || first === last || first.simulated) return false;
  // Sampled ancestors appear as tips in only some trees of a RevBayes trace.
  if (source.format === 'revbayes') return true;
  const labels = new Set(first.tipLabels);
  const sharedCount = last.tipLabels.filter((label) => labels.has(label)).length;
  return sharedCount >= minSharedTipFraction * Math.max(first.tipCount, last.tipCount);
}

export const getShownTree = ({ trees, shownIndex }: DatasetState) => trees[shownIndex] as Tree;

/** Adds the derived fields to `state`. */
export async function createDataset(state: DatasetState, signal: AbortSignal): Promise<Dataset> {
  const tree = getShownTree(state);
  // In sequence, so that opening a file needs only one worker.
  const summary = await summarize(tree, { signal });
  const suitability = await checkSuitability(tree);
  const beta = suitability.beta ? undefined : await estimateBeta(tree, { signal });
  const isPosteriorSample =
    state.trees.length > 1 &&
    (state.undatedTree !== undefined || detectPosteriorSample(state.source, state.originalTrees));
  return { ...state, summary, suitability, beta, isPosteriorSample };
}

/** Whether each tree of a set gets its own results. */
export const isPerTree = ({ trees, pooled }: DatasetState) => trees.length > 1 && !pooled;

/** The option by which the library pools trees that share their tips. */
export const getPoolingOptions = ({ pooled }: DatasetState) => (pooled ? { independent: true } : {});

export const hasTreeWeights = (trees: readonly Tree[]) => trees.some(({ weight }) => weight !== trees[0]?.weight);

/** Returns the warnings that apply to every result of `dataset`. */
export function listDatasetWarnings({ source, pooled, isPosteriorSample }: Dataset): Warning[] {
  const warnings = source.kind === 'file' ? source.warnings : [];
  if (!pooled || !isPosteriorSample) return warnings;
  const message =
    'These trees share their tips. If they are one posterior sample, pooling makes intervals falsely narrow.';
  return [...warnings, { code: 'same-taxa', message }];
}

/** Such as "10 trees, with the first 1 left out as burn-in and one in 2 kept". */
export function describeThinning({ treesInFile, options: { burnin, thin } }: FileSource): string {
  const dropped = burnin > 0 && burnin < 1 ? formatPercent(burnin) : formatInteger(burnin);
  const steps = joinText(
    [burnin > 0 && `the first ${dropped} left out as burn-in`, thin > 1 && `one in ${thin} kept`],
    ' and ',
  );
  return `${formatCount(treesInFile, 'tree')}${steps && `, with ${steps}`}`;
}

export const listEditDescriptions = ({ source, edits }: Dataset) =>
  [...(source.priorEdits ?? []), ...edits].map(({ description }) => description);
