/** What went wrong. Codes are stable; messages may be reworded. */
export type ErrorCode =
  /** The file is malformed; `line` and `column` say where. */
  | 'syntax'
  /** The file is of a kind that is not read. */
  | 'unsupported-format'
  /** The input or the result would pass a limit of size, time or memory. */
  | 'limit'
  /** An argument is wrong, or a key is misspelt. */
  | 'invalid-option'
  /** The analysis needs branch lengths that the tree lacks. */
  | 'missing-lengths'
  /** A branch length is below 0. */
  | 'negative-length'
  /** The analysis needs a dated tree. */
  | 'not-ultrametric'
  /** The analysis needs a rooted tree. */
  | 'unrooted'
  /** The tree is too small for the analysis. */
  | 'too-few-tips'
  /** A name is not in the tree. */
  | 'unknown-tip'
  /** The trees all have the same tips, like a posterior sample, and were not pooled. */
  | 'same-taxa'
  /** The analysis cannot take this tree for another reason, which the message gives. */
  | 'unsuitable-tree'
  /** The WebAssembly module could not be fetched or started. */
  | 'load-failed'
  /** A worker died or did not start. The next call starts another. */
  | 'worker-failed'
  /** A fault in Cladence. */
  | 'internal';

/** A failure as plain data, as it stands in a row of a result. */
export interface Failure {
  code: ErrorCode;
  message: string;
}

/** Something to know before relying on a result. */
export interface Warning {
  /** Stable, such as `on-bound` or `ridge`. */
  code: string;
  message: string;
}

/** The fields of a `CladenceError` besides its code and message. */
export interface ErrorDetails {
  line?: number | undefined;
  column?: number | undefined;
  option?: string | null | undefined;
  value?: unknown;
  reason?: string | null | undefined;
}

/** A `CladenceError` as plain data, which can be posted from a worker. */
export interface SerializedError extends Failure, ErrorDetails {}

/** Every failure of the library. The message says what is wrong, where, and what to do. */
export class CladenceError extends Error {
  override readonly name = 'CladenceError';
  readonly code: ErrorCode;
  /** The line in the file, from 1. */
  declare readonly line?: number;
  /** The column in that line, from 1. */
  declare readonly column?: number;
  /** The path of the invalid option, such as `shiftAges[0]` or `sampling.fraction`. */
  declare readonly option?: string;
  /** The value given for `option`. */
  declare readonly value?: unknown;
  /** The message without the option's name, such as `must be above 0, not -1.`, to follow a form's own label. */
  declare readonly reason?: string;

  constructor(code: ErrorCode, message: string, { line, column, option, value, reason }: ErrorDetails = {}) {
    super(message);
    this.code = code;
    if (line) Object.assign(this, { line, column });
    if (option) Object.assign(this, { option, value, reason });
  }
}

/** @internal */
export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
