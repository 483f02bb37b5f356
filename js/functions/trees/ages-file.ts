import { CladenceError } from '../../errors.js';
import { normalizeTypography } from '../../options/outgroup.js';
import { type Control, noOptions, parseOptions } from '../../options/parse.js';
import { decodeText, parseDecimal, quoteExcerpt, splitLines, type TreeText } from '../../options/text.js';
import type { Plan } from '../../runtime/plan.js';

export interface BranchingTimesFile {
  /** In file order. */
  branchingTimes: number[];
}

interface Line {
  number: number;
  fields: string[];
}

const advice = 'Give the ages alone, one a line.';
const isNumber = (field: string) => parseDecimal(field) !== undefined;
const isInteger = (field: string) => /^\d+$/.test(field);

function failAtLine(line: number, message: string): never {
  throw new CladenceError('syntax', `Line ${line}: ${message}`, { line, column: 1 });
}

/** Whether `fields` are the integers from `first` on, in any order. */
function isSequence(fields: string[], first: number): boolean {
  const isInRange = (field: string) => isInteger(field) && +field >= first && +field < first + fields.length;
  return fields.every(isInRange) && new Set(fields).size === fields.length;
}

/** Whether `fields` name nodes: ape numbers the n splits of a binary tree from n + 2, and a table its rows from 1. */
const areNodeNames = (fields: string[]) =>
  !fields.some(isNumber) || isSequence(fields, fields.length + 2) || isSequence(fields, 1);

function splitFields(text: string): Line[] {
  const lines = splitLines(text.replace(/^\s*c\((.*)\)\s*$/s, '$1')).map((line, index) => ({
    number: index + 1,
    // R prints the index of a line's first element in square brackets.
    fields: line.replace(/^\s*(#.*|\[\d+\])/, '').match(/[^\s,;"]+/g) ?? [],
  }));
  return lines.filter(({ fields }) => fields.length > 0);
}

/** R prints a named vector as alternating lines of names and values. Returns the lines of values, if it is one. */
function findPrintedValues(lines: Line[]): Line[] | undefined {
  const nameLines = lines.filter((_, index) => index % 2 === 0);
  const valueLines = lines.filter((_, index) => index % 2 === 1);
  const isPaired = nameLines.every(({ fields }, index) => fields.length === valueLines[index]?.fields.length);
  if (!isPaired || (lines[0]?.fields.length ?? 0) < 2) return undefined;
  const names = nameLines.flatMap(({ fields }) => fields);
  if (areNodeNames(names)) return valueLines;
  if (names.every(isInteger) && !valueLines.some(({ fields }) => fields.every(isInteger))) {
    failAtLine(lines[0]?.number ?? 1, `These look like node labels above their ages. ${advice}`);
  }
  return undefined;
}

/** Returns the lines without their header, and without a first column of node names. */
function selectAgeColumn(lines: Line[]): Line[] {
  const headerCount = lines.findIndex(({ fields }) => isNumber(fields.at(-1) ?? ''));
  const rows = lines.slice(Math.max(headerCount, 0));
  const width = rows[0]?.fields.length ?? 0;
  if (width < 2 || rows.length < 2 || rows.some(({ fields }) => fields.length !== width)) return rows;
  const firstColumn = rows.map(({ fields }) => fields[0] ?? '');
  const hasNodeNames = areNodeNames(firstColumn);
  if (width === 2 && hasNodeNames) return rows.map(({ number, fields }) => ({ number, fields: fields.slice(1) }));
  // R's write gives rows of five ages.
  if (width === 5 && !hasNodeNames && headerCount === 0) return rows;
  return failAtLine(rows[0]?.number ?? 1, `The file has ${width} columns, and some may not be ages. ${advice}`);
}

/** Reads a list of the ages of splits, with or without the node numbers of R's `branching.times`. */
export function* readBranchingTimes(source: TreeText, options?: Control): Plan<BranchingTimesFile> {
  parseOptions(noOptions, options);
  const text = normalizeTypography(decodeText(source));
  if (/^\s*(#nexus|(\[[^\]]*\]\s*)*\()/i.test(text)) {
    throw new CladenceError('unsupported-format', 'The file holds a tree, and not a list of ages. Read it as a tree.');
  }
  const lines = splitFields(text);
  if (!/\d\.\d|"/.test(text) && /\d,\d/.test(text) && /\d[\s;]+\d/.test(text)) {
    const line = splitLines(text).findIndex((content) => /\d,\d/.test(content)) + 1;
    failAtLine(line, 'This looks like a decimal comma. Write numbers with a decimal point, one a line.');
  }
  const ageLines = /^\s*\[1\]/.test(text) ? lines : (findPrintedValues(lines) ?? selectAgeColumn(lines));
  const branchingTimes = ageLines.flatMap(({ number, fields }) =>
    fields.map((field) => {
      const age = parseDecimal(field) ?? -1;
      return age >= 0
        ? age
        : failAtLine(number, `${quoteExcerpt(field)} is not an age, which is a number of 0 or more.`);
    }),
  );
  return branchingTimes.length > 0 ? { branchingTimes } : failAtLine(1, 'The file has no ages.');
}
