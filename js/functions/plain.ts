// The public functions that need no core, and so return at once in both entries.

export * from './fitting/plain.js';
export * from './lineages/plain.js';
export * from './posterior/plain.js';
export * from './trees/plain.js';
