import type { CladeRow } from 'cladence';
import { formatMessage } from '../../components/messages.js';
import type { Column } from '../../components/table.js';
import { formatFixed, formatIdentifier, formatInterval, joinText, removeDuplicates } from '../../format.js';
import { findExplanation } from '../../help/explanations.js';
import { Term } from '../../help/term.js';
import { CladeButton } from './controls.js';
import type { SortableColumn } from './sorting.js';

/** Returns the library's name of each parameter and derived quantity of `rows`. */
export const listQuantityNames = (rows: readonly CladeRow[]) =>
  removeDuplicates(rows.flatMap(({ estimates }) => Object.keys(estimates)));

/** Parameters keep the library's names, as in the Models view. */
export const formatQuantityName = (rows: readonly CladeRow[], name: string) =>
  rows.some(({ fit }) => fit && name in fit.derived) ? formatIdentifier(name) : name;

export function listCsvColumns(rows: readonly CladeRow[]): Column<CladeRow>[] {
  const columns: Column<CladeRow>[] = [
    { name: 'Clade', getValue: ({ clade }) => clade },
    { name: 'Model', getValue: ({ model }) => model },
    { name: 'Tips', getValue: ({ tipCount }) => tipCount },
    { name: 'Species', getValue: ({ totalSpecies }) => totalSpecies },
    { name: 'Crown age', getValue: ({ crownAge }) => crownAge },
    { name: 'Stem age', getValue: ({ stemAge }) => stemAge },
    { name: 'Log-likelihood', getValue: ({ fit }) => fit?.logLikelihood },
    { name: 'ΔAICc', getValue: ({ fit }) => fit?.delta },
    { name: 'Weight', getValue: ({ fit }) => fit?.weight },
    ...listQuantityNames(rows).flatMap((name): Column<CladeRow>[] => [
      { name, getValue: ({ estimates }) => estimates[name]?.estimate },
      { name: `${name}, lower 95%`, getValue: ({ estimates }) => estimates[name]?.interval?.[0] },
      { name: `${name}, upper 95%`, getValue: ({ estimates }) => estimates[name]?.interval?.[1] },
    ]),
    { name: 'Warnings', getValue: ({ warnings }) => joinText(warnings.map(({ message }) => message)) },
    { name: 'Error', getValue: ({ error }) => error?.message },
  ];
  return columns.map((column) => ({ ...column, csvOnly: true }));
}

function RowNotes({ error, warnings }: CladeRow) {
  if (error) return <span class="wraps">No fit. {formatMessage(error.message)}</span>;
  return (
    <span class="tagged">
      {[...Map.groupBy(warnings, ({ code }) => code)].map(([code, group]) => (
        <span key={code} class="quiet" title={joinText(group.map(({ message }) => formatMessage(message)))}>
          <Term name={code}>{findExplanation(code)?.title ?? code}</Term>
        </span>
      ))}
    </span>
  );
}

interface PageColumnOptions {
  quantity: string;
  label: string;
  hasTotals: boolean;
  hasWeights: boolean;
  hasWarnings: boolean;
  openRow(row: CladeRow): void;
}

export function listPageColumns({
  quantity,
  label,
  hasTotals,
  hasWeights,
  hasWarnings,
  openRow,
}: PageColumnOptions): SortableColumn<CladeRow>[] {
  const getInterval = ({ estimates }: CladeRow) => estimates[quantity]?.interval;
  const columns: (SortableColumn<CladeRow> | false)[] = [
    {
      name: 'Clade',
      isText: true,
      getValue: ({ clade }) => clade,
      render: (row) => <CladeButton name={row.clade} onClick={() => openRow(row)} />,
    },
    { name: 'Tips', hideOnPhone: true, getValue: ({ tipCount }) => tipCount },
    hasTotals && { name: 'Species', hideOnPhone: true, getValue: ({ totalSpecies }) => totalSpecies },
    { name: 'Crown age', hideOnPhone: true, getValue: ({ crownAge }) => crownAge },
    hasWeights && {
      name: 'Weight',
      hideOnPhone: true,
      getValue: ({ fit }) => fit?.weight,
      render: ({ fit }) => formatFixed(fit?.weight),
    },
    { name: label, sortKey: 'estimate', getValue: ({ estimates }) => estimates[quantity]?.estimate },
    {
      name: '95% interval',
      getSortValue: (row) => getInterval(row)?.[0],
      getValue(row) {
        const interval = getInterval(row);
        return interval && formatInterval(interval);
      },
    },
    hasWarnings && {
      name: 'Warnings',
      isText: true,
      getValue: ({ error, warnings }) => error?.code ?? warnings[0]?.code,
      render: (row) => <RowNotes {...row} />,
    },
  ];
  return columns.flatMap((column) => (column ? { ...column, pageOnly: true } : []));
}
