import { CladenceError, type SerializedError } from '../errors.js';
import type { Job } from './plan.js';

/** A job's result or error as plain data, since structured cloning drops an error's class and fields. */
export type Outcome = { value: unknown } | { error: SerializedError };

/** `onHeartbeat` is called during a long job, and must not throw. */
export type Core = (job: Job, onHeartbeat?: () => void) => Outcome;

export function unwrap(outcome: Outcome): unknown {
  if ('value' in outcome) return outcome.value;
  throw new CladenceError(outcome.error.code, outcome.error.message, outcome.error);
}
