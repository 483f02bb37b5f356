export type { MarginalLikelihoodComparison, MarginalLikelihoodRow } from './compare.js';
export type { PosteriorOptions } from './posterior.js';
export type { Prior } from './priors.js';
export type {
  DataChecksums,
  DensityCurves,
  Posterior,
  PosteriorDiagnostics,
  PosteriorSummary,
  PosteriorTree,
} from './result.js';
