import { drafts, updateDraft } from '../../analysis/store.js';
import { useIsReport } from '../../components/hooks.js';
import type { Column } from '../../components/table.js';
import type { Cell } from '../../export/files.js';

export type SortableColumn<Row> = Column<Row> & {
  /** Default: `getValue`. */
  getSortValue?(row: Row): Cell;
  /** Identifies the column if its name changes. Default: `name`. */
  sortKey?: string;
};

/** Created at first use, because loading the collation data would delay the page's start. */
let collator: Intl.Collator | undefined;

const isMissing = (value: Cell) => value === null || value === undefined || Number.isNaN(value);

/** Missing values come last in either direction. */
function compareCells(first: Cell, second: Cell, direction: number): number {
  if (isMissing(first) || isMissing(second)) return Number(isMissing(first)) - Number(isMissing(second));
  if (typeof first === 'number' && typeof second === 'number')
    return direction * (Number(first > second) - Number(first < second));
  collator ??= new Intl.Collator('en', { numeric: true });
  return direction * collator.compare(String(first), String(second));
}

/** Sorts `rows` by the heading that was last clicked, which the draft `draftId` records. */
export function useSortedTable<Row>(
  draftId: string,
  columns: SortableColumn<Row>[],
  rows: readonly Row[],
): { columns: Column<Row>[]; rows: readonly Row[] } {
  const isReport = useIsReport();
  const { sortBy, sortOrder } = drafts.value[draftId] ?? {};
  const isDescending = sortOrder === 'descending';
  const getKey = ({ sortKey, name }: SortableColumn<Row>) => sortKey ?? name;
  const sorted = columns.find((column) => !column.csvOnly && getKey(column) === sortBy);
  const getSortValue = (row: Row) => (sorted?.getSortValue ? sorted.getSortValue(row) : sorted?.getValue(row, 0));
  const addButton = (column: SortableColumn<Row>): Column<Row> => {
    const isSorted = column === sorted;
    const sort = () =>
      updateDraft(draftId, {
        sortBy: getKey(column),
        sortOrder: isSorted && !isDescending ? 'descending' : 'ascending',
      });
    const arrow = isDescending ? '↓' : '↑';
    const heading = (
      <button type="button" class="inline-text" aria-label={`Sort by ${column.name}`} onClick={sort}>
        {column.name}&nbsp;{isSorted ? arrow : '↕'}
      </button>
    );
    return { ...column, heading, sortOrder: isSorted ? (isDescending ? 'descending' : 'ascending') : undefined };
  };
  return {
    columns: isReport ? columns : columns.map(addButton),
    rows: sorted
      ? rows.toSorted((a, b) => compareCells(getSortValue(a), getSortValue(b), isDescending ? -1 : 1))
      : rows,
  };
}
