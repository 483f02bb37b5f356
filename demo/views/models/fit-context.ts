import type { ComparedFit } from 'cladence';
import { formatFitTitle } from '../../analysis/fits.js';
import { allTrees, getComparisonRows, resolveInput } from '../../analysis/inputs.js';
import type { FitReference, RunInput, TreeAnalysis } from '../../analysis/types.js';

/** One row of a comparison, as the cards that examine it need it. */
export interface FitContext {
  analysis: TreeAnalysis;
  reference: FitReference;
  fit: ComparedFit;
  /** All rows of its comparison. */
  rows: ComparedFit[];
  title: string;
  /** The inputs of a call that takes the data and this fit. */
  inputs: RunInput[];
}

export function createFitContext(analysis: TreeAnalysis, reference: FitReference): FitContext {
  const fit = resolveInput(analysis, reference) as ComparedFit;
  const rows = getComparisonRows(analysis, reference.runId);
  return { analysis, reference, fit, rows, title: formatFitTitle(fit, rows), inputs: [allTrees, reference] };
}

/** Returns the fit that a run examines, which is its last input. */
export const getExaminedFit = (inputs: readonly RunInput[]) => inputs.findLast((input) => input.type === 'fit');
