// The types of the table's options and results.

export type * from '../models.js';
export type { Outgroup } from '../options/outgroup.js';
export type { FailedReplicate, Seeded } from '../options/replicates.js';
export type * from './clades/types.js';
export type * from './curves/types.js';
export type * from './fitting/types.js';
export type * from './lineages/types.js';
export type * from './molecular/types.js';
export type * from './posterior/types.js';
export type * from './resampling/types.js';
export type * from './shape/types.js';
export type * from './trees/types.js';
