import type { ComponentChildren } from 'preact';
import { type Cell, downloadCsv, generateRows } from '../export/files.js';
import { formatInteger, formatNumber } from '../format.js';
import { Term } from '../help/term.js';
import { DownloadButton } from './card.js';
import { useIsReport } from './hooks.js';

export interface Column<Row> {
  name: string;
  /** The glossary entry that the heading links to. */
  term?: string;
  /** Replaces the heading on the page, as with a button that sorts. */
  heading?: ComponentChildren;
  sortOrder?: 'ascending' | 'descending' | undefined;
  /** What the CSV holds, at full precision. */
  getValue(row: Row, index: number): Cell;
  /** What the page shows. Default: text as it is, and numbers to four digits. */
  render?(row: Row, index: number): ComponentChildren;
  isText?: boolean;
  hideOnPhone?: boolean;
  csvOnly?: boolean;
  pageOnly?: boolean;
}

interface TableProps<Row> {
  title: string;
  /** Completes the name of the CSV file, as with the title of a fit. */
  subject?: string | undefined;
  columns: Column<Row>[];
  rows: readonly Row[];
  note?: ComponentChildren;
  highlighted?: Row | undefined;
  /** Groups the rows on the page under headings, in order of first appearance. */
  getGroup?(row: Row): string;
  /** How many rows the page shows. */
  maxRowCount?: number;
}

export function downloadTable<Row>(title: string, columns: Column<Row>[], rows: readonly Row[]): void {
  const csvColumns = columns.filter(({ pageOnly }) => !pageOnly);
  const cells = generateRows(rows.length, (index) =>
    csvColumns.map((column) => column.getValue(rows[index] as Row, index)),
  );
  downloadCsv(
    title,
    csvColumns.map(({ name }) => name),
    cells,
  );
}

function renderCell<Row>(column: Column<Row>, row: Row, index: number): ComponentChildren {
  if (column.render) return column.render(row, index);
  const value = column.getValue(row, index);
  return typeof value === 'string' ? value : formatNumber(value);
}

export function Table<Row>({
  title,
  subject,
  columns,
  rows,
  note,
  highlighted,
  getGroup,
  maxRowCount = 100,
}: TableProps<Row>) {
  const isReport = useIsReport();
  const pageColumns = columns.filter(({ csvOnly }) => !csvOnly);
  const getClass = ({ isText, hideOnPhone }: Column<Row>) =>
    `${isText ? 'text' : 'number'}${hideOnPhone ? ' minor' : ''}`;
  const groups = Map.groupBy(rows.slice(0, maxRowCount).entries(), ([, row]) => getGroup?.(row) ?? '');
  const download = () => downloadTable(subject ? `${title}, ${subject}` : title, columns, rows);
  return (
    <div class="table">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll a wide table */}
      <section class="scroller" tabIndex={0} aria-label={`Table: ${title}`}>
        <table aria-label={title}>
          <thead>
            <tr>
              {pageColumns.map((column) => (
                <th key={column.name} scope="col" class={getClass(column)} aria-sort={column.sortOrder}>
                  {column.heading ?? (column.term ? <Term name={column.term}>{column.name}</Term> : column.name)}
                </th>
              ))}
            </tr>
          </thead>
          {[...groups].map(([heading, entries]) => (
            <tbody key={heading}>
              {heading && (
                <tr class="group">
                  <th scope="rowgroup" colSpan={pageColumns.length}>
                    {heading}
                  </th>
                </tr>
              )}
              {entries.map(([index, row]) => (
                <tr key={index} class={row === highlighted ? 'highlighted' : undefined}>
                  {pageColumns.map((column) => (
                    <td key={column.name} class={getClass(column)}>
                      {renderCell(column, row, index)}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          ))}
        </table>
      </section>
      <div class="caption">
        <p>
          {rows.length > maxRowCount &&
            `The first ${maxRowCount} of ${formatInteger(rows.length)} rows${isReport ? '' : '; the CSV has all'}. `}
          {note}
        </p>
        <DownloadButton format="CSV" subject={title} onClick={download} />
      </div>
    </div>
  );
}
