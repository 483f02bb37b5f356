// The table of public functions. Both entries and the command line are generated from it.

export * from './clades/index.js';
export * from './curves/index.js';
export * from './fitting/index.js';
export * from './lineages/index.js';
export * from './molecular/index.js';
export * from './posterior/index.js';
export * from './resampling/index.js';
export * from './shape/index.js';
export * from './trees/index.js';
