import type { Clade, SkippedClade } from 'cladence';
import { formatTreeSubject } from '../../analysis/inputs.js';
import type { cladeSplitKind } from '../../analysis/kinds/clades.js';
import { Card, Facts, Warnings } from '../../components/card.js';
import { formatMessage } from '../../components/messages.js';
import { type Column, Table } from '../../components/table.js';
import { formatInteger } from '../../format.js';
import type { ResultProps } from '../result-props.js';
import { CladeButton, showClade, useRowLimit } from './controls.js';
import { useSortedTable } from './sorting.js';

const skippedColumns: Column<SkippedClade>[] = [
  { name: 'Group', isText: true, getValue: ({ name }) => name },
  { name: 'Tips', getValue: ({ tipCount }) => tipCount },
  {
    name: 'Reason',
    isText: true,
    getValue: ({ reason }) => reason,
    render: ({ reason }) => <span class="wraps">{formatMessage(reason)}</span>,
  },
];

/** With `isCollapsed`, the list of clades is closed, as another card has it too. */
export function CladeSplitCard({
  analysis,
  run,
  isCollapsed = false,
}: ResultProps<typeof cladeSplitKind> & { isCollapsed?: boolean }) {
  const { clades, skipped, warnings } = run.result;
  const { rowCount, button } = useRowLimit(clades.length);
  const table = useSortedTable<Clade>(
    'cladeList',
    [
      {
        name: 'Clade',
        isText: true,
        getValue: ({ name }) => name,
        render: (clade) => <CladeButton name={clade.name} onClick={() => showClade(analysis.dataset, clade)} />,
      },
      { name: 'Tips', getValue: ({ tree }) => tree.tipCount },
      { name: 'Crown age', getValue: ({ crownAge }) => crownAge },
      { name: 'Stem age', getValue: ({ stemAge }) => stemAge },
      { name: 'First tip', isText: true, hideOnPhone: true, getValue: ({ tree }) => tree.tipLabels[0] },
    ],
    clades,
  );
  const countSkipped = (code: SkippedClade['code']) =>
    formatInteger(skipped.filter((group) => group.code === code).length);
  return (
    <Card title="Clades" subject={formatTreeSubject(analysis, run.inputs)}>
      <Facts
        tiles
        facts={[
          ['Clades', formatInteger(clades.length)],
          ['Tips in them', formatInteger(clades.reduce((sum, { tree }) => sum + tree.tipCount, 0))],
          ['Groups too small', countSkipped('too-few-tips')],
          ['Not monophyletic', countSkipped('not-monophyletic')],
        ]}
      />
      <Warnings warnings={warnings} />
      {clades.length === 0 && (
        <p>No group is a clade with enough tips. Allow fewer tips, or cut the tree another way.</p>
      )}
      <div>
        {clades.length > 0 && (
          <details open={!isCollapsed}>
            <summary>The clades</summary>
            <Table title="Clades" {...table} maxRowCount={rowCount} />
            {button}
          </details>
        )}
        {skipped.length > 0 && (
          <details>
            <summary>Groups left out</summary>
            <Table
              title="Groups left out"
              columns={skippedColumns}
              rows={skipped.toSorted((a, b) => b.tipCount - a.tipCount)}
              maxRowCount={25}
            />
          </details>
        )}
      </div>
    </Card>
  );
}
