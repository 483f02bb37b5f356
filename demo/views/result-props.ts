import type { RunOfKind } from '../analysis/kinds/kind.js';
import type { TreeAnalysis } from '../analysis/types.js';

/** The props of a component that shows one run, in its view and in the report. */
export interface ResultProps<Kind> {
  analysis: TreeAnalysis;
  run: RunOfKind<Kind>;
}
