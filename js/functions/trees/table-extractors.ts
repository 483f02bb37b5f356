// Converts a table into the options of analyses.
import * as v from 'valibot';
import { CladenceError, type Warning } from '../../errors.js';
import { parseNames } from '../../options/outgroup.js';
import {
  createOptionError,
  createOptionValueError,
  createStrictSchema,
  getTreeRecord,
  parse,
} from '../../options/parse.js';
import { parseDecimal, quoteExcerpt } from '../../options/text.js';
import type { Tree } from '../../tree.js';
import { type Table, thousandsPattern } from './table.js';
import { createTipMatcher, createUnmatchedWarning, suggestTips, type UnmatchedName } from './tip-names.js';

export interface ColumnOptions {
  /** The column of values. Required where several could be meant. */
  column?: string | undefined;
}

export interface TraitOptions extends ColumnOptions {
  tree: Tree;
}

export interface TraitTable {
  /** The option `traits`: each matched tip's state, by its label in the tree. */
  traits: Record<string, string | null>;
  column: string;
  /** The distinct states of the matched tips, sorted. */
  states: string[];
  /** The table's names that match no tip. */
  unmatched: UnmatchedName[];
  /** The tips that have no row. */
  missingTips: string[];
  warnings: Warning[];
}

export interface CalibrationRow {
  tips: string[];
  min?: number;
  max?: number;
  name?: string;
}

type Entry = [name: string, value: string | null];

const column = v.optional(v.string());
const columnSchema = createStrictSchema({ column });
const traitSchema = createStrictSchema({ column, tree: v.any() });

const listColumns = (columns: readonly string[]) =>
  `${columns.slice(0, 20).map(quoteExcerpt).join(', ')}${columns.length > 20 ? ', ...' : ''}`;

function requireTable(table: Table): void {
  if (!Array.isArray(table?.columns) || !Array.isArray(table.rows))
    throw createOptionError('Expected a table from readTable.');
  if (table.columns.length > 1) return;
  throw createOptionError(`The table needs two columns, and has only ${listColumns(table.columns)}.`);
}

const getValues = (table: Table, name: string) => table.rows.map((row) => row[name] ?? null);

/** Returns the `requested` column, or else the only one of `candidates`. */
function selectColumn(table: Table, requested: string | undefined, candidates: string[]): string {
  const selected = requested ?? (candidates.length === 1 ? candidates[0] : undefined);
  if (selected !== undefined && table.columns.includes(selected)) return selected;
  const received = requested === undefined ? '' : `, not ${quoteExcerpt(requested)}`;
  const choices = listColumns(candidates.length > 0 ? candidates : table.columns);
  throw createOptionValueError('column', requested, `must be one of ${choices}${received}.`);
}

/** The rows as names and values. With `isHeaderData`, the file had no header, and its first row is included. */
function listEntries(table: Table, nameColumn: string, valueColumn: string, isHeaderData: boolean): Entry[] {
  const entries = table.rows.flatMap((row): Entry[] => {
    const name = row[nameColumn];
    return name ? [[name, row[valueColumn] ?? null]] : [];
  });
  return isHeaderData ? [[nameColumn, valueColumn], ...entries] : entries;
}

/** Merges the rows of one name, which must not differ. */
function mergeEntries(entries: Entry[]): Map<string, string | null> {
  const values = new Map<string, string | null>();
  for (const [name, value] of entries) {
    const previous = values.get(name) ?? null;
    if (previous !== null && value !== null && previous !== value) {
      const both = `${quoteExcerpt(previous)} and ${quoteExcerpt(value)}`;
      throw createOptionError(`The table gives ${quoteExcerpt(name)} both ${both}. Keep one row.`);
    }
    values.set(name, value ?? previous);
  }
  return values;
}

function parseNumberCell(cell: string, columnName: string): number {
  const value = parseDecimal(cell);
  if (value !== undefined) return value;
  const cause = thousandsPattern.test(cell) ? 'has a comma that could mark decimals or thousands' : 'is not a number';
  throw createOptionError(`${quoteExcerpt(cell)} in column ${quoteExcerpt(columnName)} ${cause}. Write it as 1234.5.`);
}

/** Matches a table's names to a tree's tips, and returns their states. The names may be in any column. */
export function extractTraits(table: Table, options: TraitOptions): TraitTable {
  requireTable(table);
  const { column: requested, tree } = parse(traitSchema, options) as TraitOptions;
  getTreeRecord(tree);
  const matchTip = createTipMatcher(tree.tipLabels);
  const [{ name: nameColumn } = { name: '' }] = table.columns
    .filter((name) => name !== requested)
    .map((name) => ({
      name,
      matchCount: new Set(getValues(table, name).flatMap((value) => (value && matchTip(value)) || [])).size,
    }))
    .sort((a, b) => b.matchCount - a.matchCount);
  const valueColumn = selectColumn(
    table,
    requested,
    table.columns.filter((name) => name !== nameColumn),
  );
  const isHeaderData = matchTip(nameColumn) !== undefined && !getValues(table, nameColumn).includes(nameColumn);
  const entries = listEntries(table, nameColumn, valueColumn, isHeaderData);
  const traits = mergeEntries(
    entries.flatMap(([name, state]): Entry[] => {
      const tip = matchTip(name);
      return tip === undefined ? [] : [[tip, state]];
    }),
  );
  const missingTips = tree.tipLabels.filter((label) => !traits.has(label));
  const unmatchedNames = entries.map(([name]) => name).filter((name) => matchTip(name) === undefined);
  // A misspelt name most likely stands for a tip that has no row.
  const unmatched = suggestTips(unmatchedNames, missingTips.length > 0 ? missingTips : tree.tipLabels);
  const warnings = unmatched.length > 0 ? [createUnmatchedWarning(unmatched)] : [];
  if (traits.size === 0) {
    throw new CladenceError(
      'unknown-tip',
      `No column of the table names tips of the tree. ${warnings[0]?.message ?? ''}`,
    );
  }
  const states = [...new Set(traits.values())].filter((state) => state !== null).sort();
  const sameStates = Map.groupBy(
    states,
    (state) => parseDecimal(state) ?? state.normalize('NFKC').toLowerCase().replace(/\.$/, ''),
  );
  for (const spellings of sameStates.values()) {
    if (spellings.length > 1)
      throw createOptionError(`The states ${listColumns(spellings)} differ only in spelling. Use one, or rename them.`);
  }
  return { traits: Object.fromEntries(traits), column: valueColumn, states, unmatched, missingTips, warnings };
}

/** The option `covariate`, sorted by age. The ages are the column named age or time, or else the first. */
export function extractCovariate(table: Table, options?: ColumnOptions): { ages: number[]; values: number[] } {
  requireTable(table);
  const { column: requested } = parse(columnSchema, options);
  const others = table.columns.filter((name) => name !== requested);
  const ageColumn = others.find((name) => /^(ages?|time|mya?|ma)(?![a-z])/i.test(name)) ?? others[0] ?? '';
  const valueColumn = selectColumn(
    table,
    requested,
    table.columns.filter((name) => name !== ageColumn),
  );
  const points = listEntries(table, ageColumn, valueColumn, false)
    .flatMap(([age, value]) =>
      value === null ? [] : { age: parseNumberCell(age, ageColumn), value: parseNumberCell(value, valueColumn) },
    )
    .sort((a, b) => a.age - b.age);
  return { ages: points.map(({ age }) => age), values: points.map(({ value }) => value) };
}

const calibrationColumns = {
  tips: /^(tips?|tax(on|a)|species)/i,
  min: /^(min|lower|youngest)|[^a-z]min(imum)?$/i,
  max: /^(max|upper|oldest)|[^a-z]max(imum)?$/i,
  age: /^ages?(?![a-z])/i,
  name: /^(name|node|clade|label|calibration)/i,
};

/** The option `calibrations`, from the columns tips (or tip1, tip2 and so on), min and max (or age), and name. */
export function extractCalibrations(table: Table): CalibrationRow[] {
  requireTable(table);
  const findColumn = (pattern: RegExp) => table.columns.find((name) => pattern.test(name));
  const tipColumns = table.columns.filter((name) => calibrationColumns.tips.test(name));
  const [minColumn, maxColumn] = [findColumn(calibrationColumns.min), findColumn(calibrationColumns.max)];
  const ageColumn = table.columns.find(
    (name) => calibrationColumns.age.test(name) && name !== minColumn && name !== maxColumn,
  );
  const nameColumn = findColumn(calibrationColumns.name);
  if (tipColumns.length === 0 || !(minColumn ?? maxColumn ?? ageColumn)) {
    throw createOptionError(
      `A table of calibrations needs the columns tips (or tip1 and tip2) and min, max or age, and this one has ${listColumns(table.columns)}.`,
    );
  }
  return table.rows.map((row, index) => {
    const getAge = (name: string | undefined) => (name && row[name] ? parseNumberCell(row[name], name) : undefined);
    const names = tipColumns.flatMap((name) => parseNames(row[name] ?? ''));
    // A calibration needs two tips, so the spaces of a single name separate several.
    const tips = names.length === 1 ? (names[0]?.split(/\s+/) ?? []) : names;
    const bounds = [getAge(minColumn), getAge(maxColumn)];
    const [min, max] = bounds.some((bound) => bound !== undefined) ? bounds : [getAge(ageColumn), getAge(ageColumn)];
    if (tips.length === 0 || (min ?? max) === undefined) {
      throw createOptionError(
        `Calibration ${index + 1} of the table needs tips and an age. Complete or remove its row.`,
      );
    }
    const name = nameColumn && row[nameColumn];
    return { tips, ...(min !== undefined && { min }), ...(max !== undefined && { max }), ...(name && { name }) };
  });
}

/** The rows that have a value, by the name in the first other column. */
function extractNamedValues(table: Table, valueColumn: string, isHeaderData: boolean): [string, string][] {
  const nameColumn = table.columns.find((name) => name !== valueColumn) ?? '';
  const values = mergeEntries(listEntries(table, nameColumn, valueColumn, isHeaderData));
  return [...values].filter((entry): entry is [string, string] => entry[1] !== null);
}

/** The option `groups` of `splitClades`, from a first column of tip names and a column of groups. */
export function extractGroups(table: Table, options?: ColumnOptions): Record<string, string> {
  requireTable(table);
  const valueColumn = selectColumn(table, parse(columnSchema, options).column, table.columns.slice(1));
  return Object.fromEntries(
    extractNamedValues(table, valueColumn, getValues(table, valueColumn).includes(valueColumn)),
  );
}

/** Each clade's number of species, from a column of clade names and a column of totals. */
export function extractSpeciesTotals(table: Table, options?: ColumnOptions): Record<string, number> {
  requireTable(table);
  const numericColumns = table.columns.filter((name) =>
    getValues(table, name).some((value) => /^\d[\d,. ]*$/.test(value ?? '')),
  );
  const valueColumn = selectColumn(table, parse(columnSchema, options).column, numericColumns);
  const entries = extractNamedValues(table, valueColumn, /^\d+$/.test(valueColumn)).map(([name, cell]) => {
    const total = parseDecimal(thousandsPattern.test(cell) ? cell.replaceAll(',', '') : cell) ?? 0;
    // 1.000 could be a thousand.
    if (Number.isInteger(total) && total > 0 && !/\.\d{3}$/.test(cell)) return [name, total];
    throw createOptionError(
      `The total of ${quoteExcerpt(name)} must be a whole number above 0, not ${quoteExcerpt(cell)}.`,
    );
  });
  return Object.fromEntries(entries);
}
