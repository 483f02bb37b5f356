import type { GenericSchema } from 'valibot';
import type { CallName } from '../library.js';
import type { Analysis, Run } from '../types.js';

export interface MethodsContext {
  analysis: Analysis;
  /** Adds full references to the bibliography, and returns their in-text citation, such as "(Aldous 1996)". */
  cite(...references: string[]): string;
}

/** Declares one kind of run. Running, saving, the script and the list of results need nothing else. */
export interface RunKind<Options = object, Result = unknown> {
  /** Saved in files, so it must not change. */
  name: string;
  call: CallName;
  /** A noun phrase that names the run in progress bars, lists and the report. */
  title: string;
  /** Validates a saved result. It must accept every result that any release has saved. */
  resultSchema: GenericSchema;
  /** Returns the run's sentences for the methods text. */
  describe(run: Run<Options, Result>, context: MethodsContext): string;
  /** Distinguishes runs with the same inputs that must not replace each other, and completes their titles. */
  getSubject?(options: Options): string;
  /** Removes the parts of a result that are too large to keep. */
  trimResult?(result: Result): Result;
  /** The kinds whose runs become stale when this one is repeated with other options. */
  supersedes?: string[];
}

export type RunOfKind<Kind> = Kind extends RunKind<infer Options, infer Result> ? Run<Options, Result> : never;
