import type { AdequacyStatistic } from 'cladence';
import { adequacyKind } from '../../analysis/kinds/checks.js';
import type { RunOfKind } from '../../analysis/kinds/kind.js';
import { formatReplicates } from '../../analysis/kinds/phrases.js';
import { findRun, isRunPending, startRun } from '../../analysis/runs.js';
import { createHistogramChart } from '../../charts/chart.js';
import { createEnvelopeChart } from '../../charts/fit.js';
import { Card, Warnings } from '../../components/card.js';
import { Figure } from '../../components/figure.js';
import { formatMessage } from '../../components/messages.js';
import { type Column, Table } from '../../components/table.js';
import { conditioningNames, formatNumber, formatPValue, formatStatisticName } from '../../format.js';
import { Term } from '../../help/term.js';
import type { FitContext } from './fit-context.js';
import { ReplicateForm } from './replicates.js';

type Row = AdequacyStatistic & { name: string; label: string };

const formatVerdict = ({ rejected }: Row) =>
  rejected === null ? 'too few replicates' : rejected ? 'rejected' : 'not rejected';

const columns: Column<Row>[] = [
  { name: 'Statistic', isText: true, getValue: ({ label }) => label },
  { name: 'Observed', getValue: ({ observed }) => observed },
  {
    name: 'P',
    term: 'p-value',
    getValue: ({ pValue }) => pValue,
    render: ({ pValue, pValueIsUpperBound }) => formatPValue(pValue, pValueIsUpperBound),
  },
  { name: 'P is an upper bound', csvOnly: true, getValue: ({ pValueIsUpperBound }) => String(pValueIsUpperBound) },
  {
    name: 'The model, at 5%',
    isText: true,
    getValue: formatVerdict,
    render: (row) => <span class={row.rejected ? 'tag bad' : undefined}>{formatVerdict(row)}</span>,
  },
  {
    name: 'Simulations keep',
    isText: true,
    hideOnPhone: true,
    getValue: ({ conditionOn }) => conditioningNames[conditionOn],
  },
];

/** The library stops a simulation at a multiple of the observed size. Returns that size if several replicates reach it. */
function findTipCountCap({ name, simulated, observed }: Row): { cap: number; count: number } | undefined {
  if (name !== 'tipCount') return undefined;
  const cap = simulated.reduce((max, value) => Math.max(max, value), 0);
  const count = simulated.filter((value) => value === cap).length;
  return count > 1 && cap >= 5 * observed ? { cap, count } : undefined;
}

function StatisticFigure({ row, subject }: { row: Row; subject: string }) {
  const { label, simulated, observed } = row;
  const { cap, count } = findTipCountCap(row) ?? {};
  const marks = [{ name: 'Observed', at: observed }, ...(cap ? [{ name: 'Cap', at: cap }] : [])];
  return (
    <Figure
      title={`Simulated: ${label}`}
      heading={label}
      subject={subject}
      note={
        cap ? `${count} simulations were stopped at the cap of ${formatNumber(cap)}, and would have grown larger.` : ''
      }
      small
      createChart={() => createHistogramChart(label, 'Simulations', simulated, ...marks)}
      dependencies={[simulated]}
    />
  );
}

interface AdequacyResultsProps {
  run: RunOfKind<typeof adequacyKind>;
  subject: string;
  /** The first word of the table's title. */
  name: string;
}

export function AdequacyResults({ run, subject, name: testName }: AdequacyResultsProps) {
  const rows = Object.entries(run.result.statistics).map(([name, statistic]) => ({
    ...statistic,
    name,
    label: formatStatisticName(name),
  }));
  const { envelope } = run.result;
  return (
    <>
      <Warnings warnings={run.result.warnings} />
      <Table
        title={`${testName} tests`}
        subject={subject}
        columns={columns}
        rows={rows}
        note={`${formatReplicates(run)}.`}
      />
      {run.result.leftOut.map(({ statistic, message }) => (
        <p key={statistic} class="quiet">
          {formatStatisticName(statistic)} was left out. {formatMessage(message)}
        </p>
      ))}
      {envelope && (
        <Figure
          title="Lineages against the simulations"
          subject={subject}
          createChart={() => createEnvelopeChart(envelope)}
          dependencies={[envelope]}
        />
      )}
      <div class="figures small">
        {rows.map((row) => (
          <StatisticFigure key={row.name} row={row} subject={subject} />
        ))}
      </div>
    </>
  );
}

export function AdequacyCard({ analysis, title, inputs, reference }: FitContext) {
  const run = findRun(analysis, adequacyKind, ...inputs);
  return (
    <Card title="Adequacy" subject={title}>
      <p class="quiet">
        The best of several models can still be poor. This asks whether its trees look like yours.{' '}
        <Term name="adequacy">Explain</Term>
      </p>
      <ReplicateForm
        id={`adequacy ${reference.key}`}
        action="Test adequacy"
        busy={isRunPending(adequacyKind, inputs)}
        lastOptions={run?.options}
        onSubmit={(options) => startRun({ kind: adequacyKind, inputs, options })}
      />
      {run && <AdequacyResults run={run} subject={title} name="Adequacy" />}
    </Card>
  );
}
