export type { CombinedEstimate, CombinedEstimates, CombineOptions, FailedTree } from './combine.js';
export type { CompareOptions } from './compare.js';
export type { LeftOutTally, ModelTally } from './comparison-tally.js';
export type { PerTreeResults, Spread } from './each.js';
export type { PerTreeCall, TreeRow } from './per-tree.js';
export type { Profile, ProfileCurve, ProfileOptions, ProfileSurface } from './profile.js';
export type { ComparedFit, Comparison, Criterion, LeftOutModel, RankedHypothesis } from './ranking.js';
