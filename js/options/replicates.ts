import * as v from 'valibot';
import { CladenceError, type Failure } from '../errors.js';
import { type Control, createIntegerSchema, seed } from './parse.js';

export interface Seeded extends Control {
  /** The same seed gives the same bits on any number of workers. @default drawn, and returned */
  seed?: number | undefined;
  /** The number of the first replicate, from 0 to 10⁹, so that a study can be run in parts. @default 0 */
  first?: number | undefined;
}

export interface FailedReplicate extends Failure {
  /** Its number. Give that as `first`, with the seed, to repeat it. */
  replicate: number;
}

/** @internal */
export const seeded = { seed, first: v.optional(createIntegerSchema(0, 1e9), 0) };

/** @internal */
export const createReplicateCountSchema = (byDefault: number) => v.optional(createIntegerSchema(1, 1e7), byDefault);

/** Refuses a simulation whose trees would have too many nodes to keep. */
export function requireNodeCapacity(nodes: number): void {
  if (nodes <= 1e8) return;
  throw new CladenceError(
    'limit',
    'The trees would have over 100 million nodes in all. Lower the count, or their size.',
  );
}
