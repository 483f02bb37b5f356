import { dsvFormat } from 'd3-dsv';
import { CladenceError } from '../../errors.js';
import { type Control, noOptions, parseOptions } from '../../options/parse.js';
import { decodeText, parseDecimal, quoteExcerpt, splitLines, type TreeText } from '../../options/text.js';
import type { Plan } from '../../runtime/plan.js';

export interface Table {
  columns: string[];
  /** A cell is text, or `null` for NA, ? or nothing. */
  rows: Record<string, string | null>[];
}

interface Row {
  /** From 1, as in a spreadsheet. */
  number: number;
  cells: string[];
}

// In order of precedence. A comma may also be a decimal mark, and a space part of a name.
const delimiters = ['\t', ';', ',', '|', ' '];
const sampleSize = 1 << 16;
const maxColumnCount = 10_000;
const missingPattern = /^(|\?|NA|NaN|#?N\/A|n\/a)$/;
const decimalCommaPattern = /^[+-]?\d+,\d+(e[+-]?\d+)?$/i;

/** Digits in groups of three, such as 1,234, which could also be a decimal comma. @internal */
export const thousandsPattern = /^[1-9]\d{0,2}(,\d{3})+$/;

function failAtRow(row: number, message: string): never {
  throw new CladenceError('syntax', `Row ${row}: ${message}`, { line: row, column: 1 });
}

const countFilledCells = (cells: string[]) => cells.filter(Boolean).length;

/** Returns the rows that are neither empty nor comments, with trimmed cells. */
function parseRows(text: string, delimiter: string): Row[] {
  // Columns that are aligned with spaces have one delimiter for each run of them.
  const delimited = delimiter === ' ' ? text.replace(/^ +| +$/gm, '').replace(/ +/g, ' ') : text;
  return dsvFormat(delimiter)
    .parseRows(delimited, (cells, index) => ({
      number: index + 1,
      cells: cells.map((cell) => cell.trim().replace(/^["“](.*)["”]$/, '$1')),
    }))
    .filter(({ cells }) => countFilledCells(cells) > 0 && !/^#( |$)/.test(cells[0] ?? ''));
}

/** The most frequent number of cells in a row, and the fraction of the rows that have it. */
function findModalWidth(rows: Row[]): { width: number; fraction: number } {
  const rowCounts = new Map<number, number>();
  for (const { cells } of rows) rowCounts.set(cells.length, (rowCounts.get(cells.length) ?? 0) + 1);
  const [[width, count] = [0, 0]] = [...rowCounts].sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  return { width, fraction: count / rows.length };
}

/** The delimiter that gives the most rows one width of two or more cells. */
function detectDelimiter(text: string): string {
  // d3-dsv takes any character after a closing quote for the delimiter, so quoted cells are masked.
  const sample = text.slice(0, sampleSize).replace(/"[^"]*"/g, 'x');
  const scores = delimiters.map((delimiter) => {
    const { width, fraction } = findModalWidth(parseRows(sample, delimiter));
    return { delimiter, score: width < 2 ? 0 : delimiter === ' ' ? Number.MIN_VALUE : fraction };
  });
  return scores.reduce((best, candidate) => (candidate.score > best.score ? candidate : best)).delimiter;
}

/** Whether `cells` name groups of columns: they have gaps where the next row, which is all text, has names. */
function isGroupHeader(cells: string[], nextCells: string[]): boolean {
  const hasGap = cells.some((cell, index) => index > 0 && !cell && nextCells[index]);
  return hasGap && nextCells.every((cell) => parseDecimal(cell.replace(',', '.')) === undefined);
}

/** Skips title rows, and returns the rest with the header first. R's `write.table` omits the row names' header cell. */
function skipTitleRows(rows: Row[], text: string): Row[] {
  const { width } = findModalWidth(rows);
  const headerIndex = rows.findIndex(({ number, cells }, index) => {
    if (cells.length === width - 1) {
      const isAboveData = rows[index + 1]?.number === number + 1;
      return isAboveData && (width > 2 || (index === 0 && /^"[^\s"]+"[\r\n]/.test(text)));
    }
    if (isGroupHeader(cells, rows[index + 1]?.cells ?? [])) return false;
    const isRowNameHeader = cells[0] === '' && cells.at(-1) !== '';
    return cells.length >= width && (countFilledCells(cells) >= Math.min(2, width) || isRowNameHeader);
  });
  const [header, ...body] = rows.slice(Math.max(headerIndex, 0));
  if (!header) return [];
  return [header.cells.length === width - 1 ? { ...header, cells: ['', ...header.cells] } : header, ...body];
}

/** Replaces decimal commas, unless the column has text too, or every comma could separate thousands. */
function normalizeDecimals(values: (string | null)[]): (string | null)[] {
  const hasDecimalComma = values.some(
    (value) => value && decimalCommaPattern.test(value) && !thousandsPattern.test(value),
  );
  if (!hasDecimalComma) return values;
  const converted = values.map((value) => value?.replace(',', '.') ?? null);
  return converted.every((value) => value === null || parseDecimal(value) !== undefined) ? converted : values;
}

function buildTable(header: Row, body: Row[]): Table {
  for (const { number, cells } of body) {
    if (countFilledCells(cells.slice(header.cells.length)) === 0) continue;
    const counts = `It has ${cells.length} cells, and the header ${header.cells.length}.`;
    failAtRow(number, `${counts} Quote a cell that contains the delimiter, and write numbers with a decimal point.`);
  }
  const columns = header.cells
    .map((name, index) => {
      const cells = body.map((row) => row.cells[index] ?? '');
      return { name, values: normalizeDecimals(cells.map((cell) => (missingPattern.test(cell) ? null : cell))) };
    })
    .filter(({ name, values }) => name || values.some((value) => value !== null));
  // R and pandas number the rows in a first column without a name.
  const [first] = columns;
  if (columns.length > 2 && first?.name === '' && first.values.every((value) => /^\d+$/.test(value ?? '')))
    columns.shift();
  const names = columns.map(({ name }, index) => name || (index === 0 ? 'name' : `column${index + 1}`));
  const duplicate = names.find((name, index) => names.indexOf(name) !== index);
  if (duplicate) failAtRow(header.number, `Two columns are named ${quoteExcerpt(duplicate)}. Rename one.`);
  return {
    columns: names,
    rows: body.map((_, row) => Object.fromEntries(columns.map(({ values }, index) => [names[index], values[row]]))),
  };
}

/** Reads a table whose cells are separated by commas, semicolons, tabs or spaces. Its first row names the columns. */
export function* readTable(source: TreeText, options?: Control): Plan<Table> {
  parseOptions(noOptions, options);
  // Excel's first line sep=; is replaced by an empty one, which keeps the rows' numbers.
  const text = decodeText(source)
    .normalize()
    .replace(/^"?sep=."?(?=[\r\n])/i, '');
  if (/^\s*(#nexus|\(.*\).*;)/i.test(text.slice(0, sampleSize)) || /^\s*\(\(/.test(text)) {
    throw new CladenceError('unsupported-format', 'The file is Newick or NEXUS, and not a table. Give CSV or TSV.');
  }
  const rows = parseRows(text, detectDelimiter(text));
  const unclosed = rows.find(({ cells }) => cells.some((cell) => splitLines(cell).length > 1));
  if (unclosed && text.split('"').length % 2 === 0)
    failAtRow(unclosed.number, 'A quote is never closed. Close it or remove it.');
  const [header, ...body] = skipTitleRows(rows, text);
  if (!header || body.length === 0)
    return failAtRow(header?.number ?? 1, 'A table needs a header and at least one row of data.');
  if (header.cells.length > maxColumnCount) {
    throw new CladenceError(
      'limit',
      `A table may have ${maxColumnCount} columns, and this one has ${header.cells.length}.`,
    );
  }
  const isHeaderless = header.cells.every((cell) => parseDecimal(cell.replace(',', '.')) !== undefined);
  if (!isHeaderless) return buildTable(header, body);
  return buildTable({ ...header, cells: header.cells.map((_, index) => `column${index + 1}`) }, [header, ...body]);
}
