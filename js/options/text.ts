import { CladenceError } from '../errors.js';
import { createOptionError } from './parse.js';

/** A file's text, or its bytes in UTF-8. */
export type TreeText = string | ArrayBuffer | ArrayBufferView;

const maxTextSize = 100e6;
const maxExcerptLength = 60;

/** Returns `undefined` for a value that is not a `TreeText`. @internal */
export function toBytes(source: unknown): Uint8Array | undefined {
  if (typeof source === 'string') return new TextEncoder().encode(source);
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  return source instanceof ArrayBuffer ? new Uint8Array(source) : undefined;
}

/** @internal */
export function requireTextSize(size: number): void {
  if (size > maxTextSize) throw new CladenceError('limit', 'A table or list may have 100 MB, and this one has more.');
}

/** Returns why decoded text is not what the file holds, as a predicate; `undefined` if it is valid. @internal */
export function findEncodingProblem(text: string): string | undefined {
  if (text.startsWith('PK\x03\x04')) return 'is a spreadsheet or a zip archive; save it as CSV or plain text in UTF-8';
  if (text.startsWith('\x1f\uFFFD\x08')) return 'is compressed with gzip; decompress it first';
  if (text.includes('\0')) return 'is UTF-16 text or binary data; save it as UTF-8 text';
  return text.includes('\uFFFD') ? 'has characters that are not UTF-8; save it as UTF-8 text' : undefined;
}

/** The text of a table or a list, without a byte order mark. @internal */
export function decodeText(source: TreeText): string {
  const content = typeof source === 'string' ? source : toBytes(source);
  if (content === undefined) throw createOptionError("Expected a file's text or bytes.");
  requireTextSize(content.length);
  const text = typeof content === 'string' ? content : new TextDecoder().decode(content);
  const problem = findEncodingProblem(text);
  if (problem) throw new CladenceError('unsupported-format', `The file ${problem}.`);
  return text.replace(/^\uFEFF/, '');
}

/** The start of a user's text in double quotes, for a message. @internal */
export function quoteExcerpt(text: string): string {
  return `"${text.length > maxExcerptLength ? `${text.slice(0, maxExcerptLength)}...` : text}"`;
}

/** @internal */
export const splitLines = (text: string): string[] => text.split(/\r\n?|\n/);

/** Parses a finite number in decimal or scientific notation; `undefined` for any other text. @internal */
export function parseDecimal(text: string): number | undefined {
  const value = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : Number.NaN;
  return Number.isFinite(value) ? value : undefined;
}
