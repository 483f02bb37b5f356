// The one reader of lists of names, and the schemas of the options that take such a list.
import * as v from 'valibot';
import { createOptionError } from './parse.js';
import { decodeText, findEncodingProblem, quoteExcerpt, splitLines, type TreeText } from './text.js';

/** Tip names: an array, or the text of a MEGA groups file (`name=outgroup`) or of a list. */
export type Outgroup = string | readonly string[];

const quotedPattern = /^(['"])(.*)\1$/;
// A quoted name may also end at a space before the next quoted name, as R prints them.
const fieldPattern = /\s*('(?:[^']|'')*'|"(?:[^"]|"")*")(?=\s*(?:[,;\t]|$)|\s+["'])|[^,;\t]+/g;
const outgroupSuffix = /[=,;\t]\s*(['"]?)out[ _-]?group\1[\s,;]*$/i;
const anyGroupPattern = /[=,;\t]\s*[^\s,;]/;
const columnHeaderPattern = /^("x"|"?(species|tax(on|a)|tips?|tip[._ ]?labels?|labels?|names?)"?)[,;]*$/i;
const rowNamePattern = /^("[^"]*"|\d*)[,;\t ]/;

function unquote(field: string): string {
  const [, quote, name] = quotedPattern.exec(field.trim()) ?? [];
  return quote && name !== undefined ? name.replaceAll(quote + quote, quote) : field.trim();
}

/** Replaces the characters that word processors and web pages substitute for quotes and spaces. @internal */
export function normalizeTypography(text: string): string {
  return text
    .replace(/[\u00A0\u2007\u202F]/g, ' ')
    .replace(/[\u200B\uFEFF]/g, '')
    .replace(/[‘’‚]/g, "'")
    .replace(/[“”„]/g, '"');
}

/** Blanks the header, and removes the row names, that R's `write.csv` and `write.table` add. */
function removeTableMarkup(lines: string[]): string[] {
  const headerIndex = lines.findIndex(Boolean);
  const header = lines[headerIndex] ?? '';
  const rows = lines.slice(headerIndex + 1).filter(Boolean);
  const hasRowNameColumn = /^(""[,;\t]|,[^,]+$)/.test(header);
  if (rows.length === 0 || !(hasRowNameColumn || columnHeaderPattern.test(header))) return lines;
  const hasRowNames = hasRowNameColumn || rows.every((row) => /^"\d+"[ \t]/.test(row));
  return lines.map((line, index) =>
    index === headerIndex ? '' : hasRowNames ? line.replace(rowNamePattern, '') : line,
  );
}

/** `reject` receives a predicate whose subject is the list. */
function splitNames(text: string, reject: (reason: string) => void): string[] {
  const encodingProblem = findEncodingProblem(text);
  if (encodingProblem) reject(encodingProblem);
  const lines = removeTableMarkup(
    splitLines(normalizeTypography(text).replace(/^\s*c\((["'].*["'])\s*\)\s*$/s, '$1')).map((line) =>
      line.trim().replace(/^#.*|^\[\d+\]\s+/, ''),
    ),
  );
  const contentLines = lines.filter(Boolean);
  // "A, Outgroup" alone is two tips.
  if (!lines.some((line) => outgroupSuffix.test(line) && (contentLines.length > 1 || line.includes('=')))) {
    if (contentLines.length > 1 && contentLines.every((line) => line.includes('='))) {
      reject('has no group called outgroup; write name=outgroup for each of its tips');
    }
    return contentLines
      .flatMap((line) => line.match(fieldPattern) ?? [])
      .map(unquote)
      .filter(Boolean);
  }
  // A line without a group may be a title, or a tip that was meant to be in the outgroup.
  const index = lines.findIndex((line) => /[^\s,;]/.test(line) && !anyGroupPattern.test(line));
  if (index >= 0) {
    reject(`has no group on line ${index + 1}, ${quoteExcerpt(lines[index] ?? '')}; add =outgroup, or remove the line`);
  }
  return lines.map((line) => unquote(line.slice(0, outgroupSuffix.exec(line)?.index ?? 0))).filter(Boolean);
}

/**
 * Reads a list of names, separated by line breaks, commas, semicolons or tabs, or as R writes or prints them. From a
 * MEGA groups file, or a table of names and groups, it returns the outgroup.
 */
export function parseNames(text: TreeText): string[] {
  return splitNames(decodeText(text), (reason) => {
    throw createOptionError(`The list of names ${reason}.`);
  });
}

/** @internal */
export const tipNames = v.pipe(v.array(v.string(), 'must be an array of tip names'), v.readonly());

/** An array of names or the text of a list, as an array. @internal */
export const nameList = v.pipe(
  v.union([v.string(), tipNames], 'must be an array of tip names, or the text of a list or a MEGA groups file'),
  v.rawTransform(({ dataset: { value }, addIssue }) =>
    typeof value === 'string' ? splitNames(value, (message) => addIssue({ message })) : value,
  ),
);

/** A `nameList` that is not empty. @internal */
export const outgroup = v.pipe(
  nameList,
  v.check((names) => names.length > 0, 'must name at least one tip'),
);
