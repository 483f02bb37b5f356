// What a command declares and returns, and the flags that many commands share.
import { CladenceError, type Warning } from '../errors.js';
import { createBooleanFlag, createNumberFlag, createTextFlag, type Flags, type FlagValues } from './flags.js';
import type { Row } from './formats.js';

export interface Tables {
  /** The first is the default of `--csv`. */
  byName: Record<string, () => Row[]>;
  /** The names of those that are printed by default. */
  defaults: string[];
  /** The name of the one that is printed for each of several trees, if not the first. */
  perTreeDefault?: string;
  /** A diagnostic that accompanies the default tables. */
  hint?: string | undefined;
}

export interface Report {
  /** What `--json` prints, after the version. */
  getResult(): object | Promise<object>;
  tables: Tables;
  /** Formats the text that replaces the default tables. */
  getText?: (() => Promise<string>) | undefined;
  warnings: Warning[];
  /** Reported unless `--seed` was given. */
  seed?: number | undefined;
}

export interface Command {
  description: string;
  example: string;
  /** The library's functions that it stands for in messages. */
  libraryNames: string[];
  options: Flags;
  /** The flags that read and edit its files. A command without them takes no file. */
  input?: Flags;
  /** What `--table` may name. */
  tableNames: string[];
  run(files: string[], values: FlagValues): Promise<Report>;
}

export const createSingleTable = (name: string, getRows: () => Row[]): Tables => ({
  byName: { [name]: getRows },
  defaults: [name],
});

export const getWarnings = (result: unknown) => (result as { warnings?: Warning[] } | null)?.warnings ?? [];

export const createReport = (result: object, tables: Tables): Report => ({
  getResult: () => result,
  tables,
  warnings: getWarnings(result),
});

export const formatWarningCodes = (warnings: Warning[]) => [...new Set(warnings.map(({ code }) => code))].join(' ');

export const prefixWarnings = (prefix: string, warnings: Warning[]): Warning[] =>
  warnings.map(({ code, message }) => ({ code, message: `${prefix}: ${message}` }));

/** Converts a failure to compute intervals into a warning, so that the estimates are still printed. */
export function createIntervalWarning(error: unknown): Warning {
  if (!(error instanceof CladenceError) || error.option === 'level') throw error;
  return { code: error.code, message: `No intervals. ${error.message}` };
}

/** Whether the output is the default tables, as text. */
export const isDefaultOutput = ({ json, csv, table }: FlagValues) => !json && !csv && table === undefined;

export const outputFlags = {
  json: createBooleanFlag('Print the whole result as JSON'),
  csv: createBooleanFlag('Print one table as CSV, with every digit'),
  table: createTextFlag('NAME', 'Print one of the tables below, alone'),
  workers: createNumberFlag('N', 'Threads (default: one per core, up to 8)'),
  help: createBooleanFlag('Show this help'),
};

export const levelFlags = { level: createNumberFlag('P', 'Confidence level (default 0.95)') };
export const seedFlags = { seed: createNumberFlag('N', 'Default: drawn, and reported') };
