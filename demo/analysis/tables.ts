// Converts between the text of a table and the model settings that it holds.
import { type CladeFraction, extractTraits, type Table, type Traits, type TraitTable, type Tree } from 'cladence';
import { tsvFormatRows } from 'd3-dsv';
import { formatNames } from '../format.js';
import { getShownTree } from './dataset.js';
import type { Dataset } from './types.js';

type Cell = string | number | null | undefined;

export const formatTable = (header: readonly string[], rows: readonly Cell[][]) =>
  tsvFormatRows([header, ...rows].map((cells) => cells.map((cell) => String(cell ?? ''))));

export const formatTraitTable = (traits: Traits) => formatTable(['tip', 'state'], Object.entries(traits));

/** Matches `table` to the tips of every tree. A name is unmatched only if no tree has it. */
export function extractDatasetTraits(
  table: Table,
  dataset: Dataset,
  column: string | undefined,
): Pick<TraitTable, 'traits' | 'warnings'> {
  const trees: Tree[] = dataset.isPosteriorSample ? [getShownTree(dataset)] : dataset.trees;
  const results = trees.map((tree) => extractTraits(table, { tree, column }));
  const [first, ...others] = results as [TraitTable, ...TraitTable[]];
  if (others.length === 0) return first;
  const otherNames = others.map(({ unmatched }) => new Set(unmatched.map(({ name }) => name)));
  const names = first.unmatched.map(({ name }) => name).filter((name) => otherNames.every((set) => set.has(name)));
  const message = `These names match no tip of any tree: ${formatNames(names)}.`;
  return {
    traits: Object.fromEntries(results.flatMap(({ traits }) => Object.entries(traits))),
    warnings: first.warnings.filter(() => names.length > 0).map((warning) => ({ ...warning, message })),
  };
}

/** Returns one clade for each row, from the column `fraction` and the columns whose names start with `tip`. */
export function extractCladeFractions({ columns, rows }: Table): CladeFraction[] {
  const tipColumns = columns.filter((name) => /^tip/i.test(name));
  const fractionColumn = columns.find((name) => /^fraction/i.test(name));
  if (tipColumns.length === 0 || !fractionColumn) {
    throw new Error(`The header must be tip1, tip2 and fraction, not ${formatNames(columns)}.`);
  }
  return rows.map((row, index) => {
    const fraction = Number(row[fractionColumn]);
    if (!(fraction > 0 && fraction <= 1)) {
      const received = row[fractionColumn] ?? '';
      throw new Error(`The fraction of clade ${index + 1} must be above 0 and at most 1, not “${received}”.`);
    }
    return { tips: tipColumns.flatMap((name) => row[name] ?? []), fraction };
  });
}

export function formatCladeTable(clades: readonly CladeFraction[]): string {
  const length = Math.max(...clades.map(({ tips }) => tips.length));
  const tipColumns = Array.from({ length }, (_, index) => `tip${index + 1}`);
  return formatTable(
    [...tipColumns, 'fraction'],
    clades.map(({ tips, fraction }) => [...tipColumns.map((_, index) => tips[index]), fraction]),
  );
}
