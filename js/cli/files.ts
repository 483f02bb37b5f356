// Opens and reads the files that a command names. `-` is standard input.
import { createReadStream } from 'node:fs';
import { stat, writeFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import type { Table } from '../entries/shared.js';
import { CladenceError, getErrorMessage } from '../errors.js';
import { readWholeSource, type TreeSource } from '../functions/trees/chunks.js';
import { parseNames } from '../options/outgroup.js';
import { createOptionError, createOptionValueError } from '../options/parse.js';
import { api } from './library.js';

/** A failure in one file or tree. `location` is the user's text, and is never translated. */
export class LocatedError extends CladenceError {
  readonly location: string;

  constructor(location: string, cause: CladenceError) {
    super(cause.code, `${location}: ${cause.message}`);
    this.location = location;
    this.cause = cause;
  }
}

/** Runs `work`, and adds `location` to any error. */
export async function withLocation<Result>(location: string, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof CladenceError) throw new LocatedError(location, error);
    const reason = getErrorMessage(error).replace(/^E[A-Z]+: ([^,]*).*/s, '$1');
    throw new LocatedError(location, new CladenceError('load-failed', `${reason}.`));
  }
}

export const formatFileName = (file: string) => (file === '-' ? 'standard input' : file);

export function defaultToStandardInput(files: string[]): string[] {
  if (files.length > 0) return files;
  if (process.stdin.isTTY) throw createOptionError('Name a file, or pipe one in. See --help.');
  return ['-'];
}

/**
 * The first `size` bytes of a file, which can be read twice for a fractional burn-in. Unlike the result of `openAsBlob`,
 * it remains readable while a sampler appends to the file. The tree reader uses only `size` and `stream`.
 */
function createSnapshot(path: string, size: number): Blob {
  const stream = () => Readable.toWeb(createReadStream(path, { start: 0, end: size - 1 }));
  return Object.defineProperties(new Blob([]), { size: { value: size }, stream: { value: stream } });
}

export async function openSource(file: string): Promise<TreeSource> {
  if (file === '-') return process.stdin;
  const stats = await stat(file);
  if (stats.isDirectory()) throw new Error('this is a directory; name the files in it');
  return stats.isFile() && stats.size > 0 ? createSnapshot(file, stats.size) : createReadStream(file);
}

/** Passes the bytes of a file that is not a tree file to `parse`, decompressed if it is gzipped. */
export const parseFile = <Result>(file: string, parse: (bytes: ArrayBuffer) => Result | Promise<Result>) =>
  withLocation(formatFileName(file), async () => parse(await readWholeSource(await openSource(file))));

export const readNames = (file: string) => parseFile(file, parseNames);

/** Passes the table in `file` to `extract`. An error in the option `column` is reported as one in `columnKey`. */
export const parseTableFile = <Result>(file: string, extract: (table: Table) => Result, columnKey?: string) =>
  parseFile(file, async (bytes) => {
    const table = await api.readTable(bytes);
    try {
      return extract(table);
    } catch (error) {
      if (!(columnKey && error instanceof CladenceError && error.option === 'column')) throw error;
      throw createOptionValueError(columnKey, error.value, error.reason ?? '');
    }
  });

/** Fails before any long computation if `file` cannot be written. It keeps the file's contents. */
export const requireWritable = (file: string) => withLocation(file, () => writeFile(file, '', { flag: 'a' }));
