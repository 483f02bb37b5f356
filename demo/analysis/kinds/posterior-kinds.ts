import type { RunKind } from './kind.js';
import { posteriorKind, predictiveTestKind, treeSamplePosteriorKind } from './posterior.js';

/** The kinds of run of the Bayesian analysis of a fit. */
export const posteriorKinds: readonly RunKind[] = [posteriorKind, treeSamplePosteriorKind, predictiveTestKind];
