import type { Clade, CladeSplit, ComparedFit, Comparison, Fit, Posterior } from 'cladence';
import { getFitKey } from './fits.js';
import type { Analysis, CladesReference, FitReference, PosteriorReference, RunInput } from './types.js';

export const allTrees: RunInput = { type: 'trees' };

export const undatedTreeInput: RunInput = { type: 'undatedTree' };

export const createTreeInput = (index: number): RunInput => ({ type: 'tree', index });

/** Returns the inputs with which `forEachTree` or `combineEstimates` runs `call` on every tree. */
export const createPerTreeInputs = (call: string): RunInput[] => [allTrees, { type: 'value', value: call }];

export const createFitInput = (runId: number, fit: Fit): FitReference => ({ type: 'fit', runId, key: getFitKey(fit) });

export function getComparisonRows({ runs }: Analysis, runId: number): ComparedFit[] {
  const run = runs.find(({ id, call }) => id === runId && call === 'compareModels');
  return (run?.result as Comparison | undefined)?.rows ?? [];
}

export const findRowIndex = (analysis: Analysis, { runId, key }: FitReference) =>
  getComparisonRows(analysis, runId).findIndex((row) => getFitKey(row) === key);

function computeChecksum(clades: readonly Clade[]): number {
  const text = JSON.stringify(clades.map(({ name, tree, crownAge }) => [name, tree.tipCount, crownAge]));
  return new TextEncoder().encode(text).reduce((hash, byte) => (31 * hash + byte) >>> 0, 0);
}

export const createCladesInput = (runId: number, clades: readonly Clade[]): CladesReference => ({
  type: 'clades',
  runId,
  checksum: computeChecksum(clades),
});

function findClades({ runs }: Analysis, { runId, checksum }: CladesReference): Clade[] | undefined {
  const split = runs.find(({ id, call }) => id === runId && call === 'splitClades')?.result as CladeSplit | undefined;
  return split && computeChecksum(split.clades) === checksum ? split.clades : undefined;
}

function findPosterior({ runs }: Analysis, { runId, logMarginalLikelihood }: PosteriorReference) {
  const run = runs.find(({ id, call }) => id === runId && call === 'samplePosterior');
  const posterior = run?.result as Posterior | undefined;
  return Object.is(posterior?.logMarginalLikelihood, logMarginalLikelihood) ? posterior : undefined;
}

/** Returns the inputs that are passed to a run's call. */
export const listArgumentInputs = (inputs: readonly RunInput[]) =>
  inputs.filter((input) => input.type !== 'fit' || input.isArgument !== false);

/** Returns the argument that `input` refers to, or `undefined` if it does not exist. */
export function resolveInput(analysis: Analysis, input: RunInput): unknown {
  switch (input.type) {
    case 'trees':
      return analysis.dataset?.trees;
    case 'tree':
      return analysis.dataset?.trees[input.index];
    case 'undatedTree':
      return analysis.dataset?.undatedTree;
    case 'clades':
      return findClades(analysis, input);
    case 'posterior':
      return findPosterior(analysis, input);
    case 'value':
      return input.value;
    case 'fit':
      return getComparisonRows(analysis, input.runId)[findRowIndex(analysis, input)];
  }
}

/** Returns the fits among `inputs` in order, each with the rows of its comparison. */
export function resolveFits(
  analysis: Analysis,
  inputs: readonly RunInput[],
): { fit: ComparedFit; rows: ComparedFit[] }[] {
  return inputs
    .filter((input) => input.type === 'fit')
    .map((input) => ({
      fit: resolveInput(analysis, input) as ComparedFit,
      rows: getComparisonRows(analysis, input.runId),
    }));
}

/** Such as "tree 3" for a tree of a set, and otherwise `undefined`. */
export function formatTreeSubject({ dataset }: Analysis, inputs: readonly RunInput[]): string | undefined {
  const input = inputs.find((entry) => entry.type === 'tree');
  return input && dataset?.trees.length !== 1 ? `tree ${input.index + 1}` : undefined;
}

/** Returns the index of the single tree among `inputs`. */
export const getTreeIndex = (inputs: readonly RunInput[]) => inputs.find((input) => input.type === 'tree')?.index ?? 0;
