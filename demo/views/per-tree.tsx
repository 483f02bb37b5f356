// Tables and warnings shared by the results of sets of trees.
import type { CombinedEstimates, PerTreeResults, Spread, Warning } from 'cladence';
import { Warnings } from '../components/card.js';
import type { QuantityLabels } from '../components/messages.js';
import { type Column, Table } from '../components/table.js';
import { formatInteger, formatInterval, formatNames, formatPercent, type Interval } from '../format.js';

export const treeColumns: Column<{ index: number; name: string }>[] = [
  { name: 'Tree', getValue: ({ index }) => index + 1 },
  { name: 'Name', isText: true, hideOnPhone: true, getValue: ({ name }) => name },
];

/** Returns one column for the page, and one for each end in the CSV. */
export function createIntervalColumns<Row>(
  { name, term, ends = ['Lower 95%', 'Upper 95%'] }: { name: string; term: string; ends?: [string, string] },
  getInterval: (row: Row) => Interval | null | undefined,
): Column<Row>[] {
  const formatCell = (interval: Interval | null | undefined) => interval && formatInterval(interval);
  return [
    { name, term, pageOnly: true, getValue: (row) => formatCell(getInterval(row)) },
    ...ends.map(
      (end, index): Column<Row> => ({ name: end, csvOnly: true, getValue: (row) => getInterval(row)?.[index] }),
    ),
  ];
}

export type NamedSpread = Spread & { name: string };

export const spreadColumns: Column<NamedSpread>[] = [
  { name: 'Value', isText: true, getValue: ({ name }) => name },
  { name: 'Median', getValue: ({ median }) => median },
  ...createIntervalColumns<NamedSpread>(
    { name: 'Range of 95% of trees', term: 'range', ends: ['Range from', 'Range to'] },
    ({ range }) => range,
  ),
  { name: 'Trees', hideOnPhone: true, getValue: ({ count }) => count },
];

/** Groups `entries` by code, and says for each code which trees have it and what the first one's message is. */
export function summarizeByCode(
  entries: (Warning & { index: number })[],
  treeCount: number,
  verbPhrase: string,
): Warning[] {
  return [...Map.groupBy(entries, ({ code }) => code)].map(([code, group]) => {
    const numbers = [...new Set(group.map(({ index }) => String(index + 1)))];
    const count = `${formatInteger(numbers.length)} of ${formatInteger(treeCount)} trees ${verbPhrase}`;
    const list = numbers.length > 1 && numbers.length < treeCount ? ` (${formatNames(numbers)})` : '';
    return { code, message: `${count}${list}. Tree ${numbers[0]}: ${group[0]?.message}` };
  });
}

/** Shows the failures and the warnings of the trees of a set. */
export function TreeWarnings({ results: { rows } }: { results: PerTreeResults<object> }) {
  const failures = rows.flatMap(({ index, error }) => (error ? { index, ...error } : []));
  const warnings = rows.flatMap(({ index, result }) =>
    ((result as { warnings?: Warning[] } | null)?.warnings ?? []).map((warning) => ({ index, ...warning })),
  );
  return (
    <Warnings
      warnings={[
        ...summarizeByCode(failures, rows.length, 'gave no result'),
        ...summarizeByCode(warnings, rows.length, 'had a warning'),
      ]}
    />
  );
}

interface CombinedTableProps {
  title: string;
  subject?: string;
  result: CombinedEstimates;
  /** Default: the library's names. */
  labels?: QuantityLabels;
  /** Selects the rows by the library's name. Default: all. */
  isShown?(name: string): boolean;
}

export function CombinedTable({ title, subject, result, labels = {}, isShown = () => true }: CombinedTableProps) {
  const rows = Object.entries(result.estimates)
    .filter(([name]) => isShown(name))
    .map(([name, estimate]) => ({
      ...estimate,
      label: labels[name] ?? name,
    }));
  type Row = (typeof rows)[number];
  const columns: Column<Row>[] = [
    { name: 'Quantity', isText: true, getValue: ({ label }) => label },
    { name: 'Estimate', getValue: ({ estimate }) => estimate },
    ...createIntervalColumns<Row>({ name: '95% interval', term: 'combined-interval' }, ({ interval }) => interval),
    {
      name: 'Due to the tree',
      term: 'between-tree-share',
      hideOnPhone: true,
      getValue: ({ betweenTreeShare }) => betweenTreeShare,
      render: ({ betweenTreeShare: share }) =>
        typeof share === 'number' && share >= 0 ? formatPercent(Number(share.toFixed(2))) : '–',
    },
  ];
  const note = `Combined over ${formatInteger(result.treeCount)} trees. The intervals include the uncertainty of the tree.`;
  return (
    <>
      <Warnings warnings={result.warnings} labels={labels} />
      <Table {...{ title, subject, columns, rows, note }} />
    </>
  );
}
