// Formats tables and results. Control characters in users' text are escaped, and so are spreadsheet formulas.
import { csvFormatRows } from 'd3-dsv';
import { escapeCharacter, escapeUnprintable, unprintablePattern } from './terminal.js';

export type Cell = string | number | boolean | null | undefined;
export type Row = Record<string, Cell>;

export function listColumns(rows: Row[]): string[] {
  const columns = new Set<string>();
  for (const row of rows) for (const name in row) columns.add(name);
  return [...columns];
}

const isMissing = (cell: Cell): cell is null | undefined => cell === null || cell === undefined || Number.isNaN(cell);

const decimalsByColumn: Record<string, number> = {
  delta: 2,
  weight: 3,
  unresolvedSupport: 2,
  bestShare: 3,
  betweenTreeShare: 3,
  priorOverlap: 2,
  effectiveSampleSize: 0,
};

export function formatCell(cell: Cell, column = ''): string {
  if (isMissing(cell) || cell === '') return '-';
  if (typeof cell === 'boolean') return cell ? 'yes' : 'no';
  if (typeof cell !== 'number') return escapeUnprintable(cell);
  if (Object.hasOwn(decimalsByColumn, column)) return cell.toFixed(decimalsByColumn[column]);
  if (Number.isInteger(cell) || Number(cell.toPrecision(2)) === cell) return String(cell);
  // Log-likelihoods are compared by their differences, so large numbers keep their decimals.
  return Math.abs(cell) >= 100 ? cell.toFixed(3) : cell.toPrecision(5);
}

export const formatAssignments = (row: Row) =>
  Object.entries(row)
    .map(([name, cell]) => `${name}=${formatCell(cell)}`)
    .join(' ');

export function alignColumns(lines: string[][], isNumeric: boolean[] = []): string {
  const getWidth = (column: number) => lines.reduce((width, line) => Math.max(width, line[column]?.length ?? 0), 0);
  const widths = lines[0]?.map((_, column) => getWidth(column)) ?? [];
  const pad = (text: string, column: number) => text[isNumeric[column] ? 'padStart' : 'padEnd'](widths[column] ?? 0);
  return lines.map((line) => `${line.map(pad).join('  ').trimEnd()}\n`).join('');
}

/** Replaces the column `pValueIsUpperBound` with a sign before `pValue`. */
const mergePValueBound = ({ pValueIsUpperBound, ...row }: Row): Row =>
  pValueIsUpperBound ? { ...row, pValue: `<=${formatCell(row.pValue)}` } : row;

/** A single row is transposed. With several rows, empty columns are omitted. */
export function formatText(table: Row[]): string {
  const rows = table.map(mergePValueBound);
  if (rows.length === 1)
    return alignColumns(Object.entries(rows[0] ?? {}).map(([name, cell]) => [name, formatCell(cell, name)]));
  const columns = listColumns(rows).filter((name) => rows.some((row) => formatCell(row[name], name) !== '-'));
  const isNumeric = columns.map((name) => rows.some((row) => typeof row[name] === 'number'));
  return alignColumns([columns, ...rows.map((row) => columns.map((name) => formatCell(row[name], name)))], isNumeric);
}

function formatCsvCell(cell: Cell): string {
  if (isMissing(cell)) return '';
  // A spreadsheet evaluates text that starts like a formula, unless an apostrophe comes first.
  return typeof cell === 'string' ? escapeUnprintable(cell).replace(/^(?=\s*[=+\-@])/, "'") : String(cell);
}

export function formatCsv(rows: Row[]): string {
  const columns = listColumns(rows);
  const lines = [columns.map(formatCsvCell), ...rows.map((row) => columns.map((name) => formatCsvCell(row[name])))];
  return `${csvFormatRows(lines)}\n`;
}

function replaceJsonValue(_key: string, value: unknown): unknown {
  if (value instanceof Float64Array || value instanceof Int32Array) return [...value];
  // JSON.stringify writes an infinite number as null, which means a missing value.
  return value === Infinity || value === -Infinity ? String(value) : value;
}

export function formatJson(result: unknown): string {
  const text = JSON.stringify(result, replaceJsonValue, 2);
  return `${text.replace(unprintablePattern, (character) => (character === '\n' ? character : escapeCharacter(character)))}\n`;
}
