// What both entries export besides their functions.
export { CladenceError, type ErrorCode, type Failure, type Warning } from '../errors.js';
export * from '../functions/plain.js';
export type * from '../functions/types.js';
export type { Control, Progress } from '../options/parse.js';
export type { Tree, Trees } from '../tree.js';
