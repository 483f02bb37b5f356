import { csvFormatRow } from 'd3-dsv';
import { createBlob, splitText } from '../blob.js';
import { yieldToEventLoop } from '../scheduling.js';

export type Cell = string | number | null | undefined;

export function downloadBlob(name: string, file: Blob): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function downloadText(name: string, text: string, type = 'text/plain'): Promise<void> {
  downloadBlob(name, await createBlob(splitText(text), type));
}

/** Converts a title to a file name without an extension. */
export const createFileStem = (title: string) =>
  title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');

function formatCell(cell: Cell): string {
  if (typeof cell === 'number') return Number.isNaN(cell) ? '' : String(cell);
  // A spreadsheet runs text that starts like a formula, unless an apostrophe comes first.
  return (cell ?? '').replace(/^(?=\s*[=+\-@]|[\t\r])/, "'");
}

function* generateCsvLines(header: string[], rows: Iterable<Cell[]>): Generator<string> {
  // Without the byte-order mark, Excel misreads accents and Greek letters.
  yield `\uFEFF${csvFormatRow(header.map(formatCell))}\n`;
  for (const row of rows) yield `${csvFormatRow(header.map((_, column) => formatCell(row[column])))}\n`;
}

export async function downloadCsv(title: string, header: string[], rows: Iterable<Cell[]>): Promise<void> {
  downloadBlob(`${createFileStem(title)}.csv`, await createBlob(generateCsvLines(header, rows), 'text/csv'));
}

/** Produces rows lazily, as they are written. */
export function* generateRows(count: number, createRow: (index: number) => Cell[]): Generator<Cell[]> {
  for (let index = 0; index < count; index++) yield createRow(index);
}

export function createSvgElement(tag: string, attributes: Record<string, string | number>, text?: string): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  if (text !== undefined) element.textContent = text;
  return element;
}

/** Saves a drawing in black on white, whatever the page's theme. */
export async function downloadSvg(title: string, svg: SVGElement): Promise<void> {
  svg.prepend(
    createSvgElement('title', {}, title),
    createSvgElement('rect', { width: '100%', height: '100%', fill: 'white' }),
  );
  svg.setAttribute('font-family', 'Helvetica, Arial, sans-serif');
  svg.setAttribute('color', 'black');
  await yieldToEventLoop();
  // XML cannot hold most control characters, even escaped.
  const text = new XMLSerializer().serializeToString(svg).replace(/(?![\t\n\r])[\p{Cc}\uFFFE\uFFFF]/gu, '\uFFFD');
  downloadText(`${createFileStem(title)}.svg`, text, 'image/svg+xml');
}
