import type { Warning } from '../../errors.js';
import type { Condition, ModelChoice, Pooling, Sampling } from '../../models.js';
import type { Prior } from './priors.js';

/** The marginal posterior of one parameter or derived quantity. */
export interface PosteriorSummary {
  mean: number;
  median: number;
  sd: number;
  /** The equal-tailed credible interval at `level`. */
  interval: [number, number];
  /** The number of independent draws that would estimate the mean and the median as precisely. */
  effectiveSampleSize: number;
  /** The same interval of the prior. */
  priorInterval: [number, number];
  /** The area under both densities. Near 1 the data say little, and above 0.75 a warning says so. */
  priorOverlap: number;
  isDerived: boolean;
}

/** The posterior and prior densities of one quantity, over the central 99.8% of the posterior. */
export interface DensityCurves {
  values: number[];
  posterior: number[];
  prior: number[];
  /** True where `values` are evenly spaced on a log scale. The densities are then those of the natural logarithm. */
  isLogScale: boolean;
}

/** Sums over the trees, by which `compareMarginalLikelihoods` tells one data set from another. */
export interface DataChecksums {
  treeCount: number;
  /** `null` where the trees are not dated. */
  ageSum: number | null;
  /** `null` where the data are branching times. */
  squaredLengthSum: number | null;
}

/** One tree's part in the posterior of a tree sample. */
export interface PosteriorTree {
  /** In the trees given. */
  index: number;
  /** Its share of the draws. */
  weight: number;
  logMarginalLikelihood: number;
}

export interface PosteriorDiagnostics {
  /** Evaluations of the likelihood by the chains. */
  evaluationCount: number;
  /** Those at which a solver exceeded its limit. Such a proposal is rejected. */
  solverFailureCount: number;
  /** The largest difference found between the log-likelihood used and the exact one. */
  compressionError: number;
}

/** A sample from a model's posterior, with the options that define the model. It is plain data, and survives JSON. */
export interface Posterior extends ModelChoice, Pooling {
  sampling: Sampling;
  condition: Condition;
  /** The free parameters, labelled as in `rates[0]`, and then the derived quantities. */
  parameters: Record<string, PosteriorSummary>;
  /** Draws of equal weight, chain after chain, for each key of `parameters` and each fixed parameter. */
  draws: Record<string, number[]>;
  /** Of each draw. */
  logLikelihoods: number[];
  /** For a tree sample, the index of each draw's tree. */
  treeIndices: number[] | null;
  /** For each key of `parameters`. */
  densities: Record<string, DensityCurves>;
  /** For a tree sample, the weighted mean over `trees`. */
  logMarginalLikelihood: number;
  /** Its Monte Carlo standard error. */
  logMarginalLikelihoodError: number;
  /** The prior of each free parameter, defaults included. */
  priors: Record<string, Prior>;
  /** False where `maxEvaluations` ended the sampling before it had `samples` effective draws. */
  converged: boolean;
  samples: number;
  level: number;
  seed: number;
  /** Tips in all pooled trees, or in the first tree of a tree sample. */
  tips: number;
  /** The crown or stem age; the oldest in a set. `null` where the tree is not dated. */
  origin: number | null;
  /** For a tree sample, the trees that have draws. */
  trees: PosteriorTree[] | null;
  dataChecksums: DataChecksums;
  diagnostics: PosteriorDiagnostics;
  warnings: Warning[];
}
