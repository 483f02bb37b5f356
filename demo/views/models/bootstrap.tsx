import type { BootstrapEstimate } from 'cladence';
import type { Quantity } from '../../analysis/fits.js';
import { getLabelsByName } from '../../analysis/fits.js';
import { bootstrapKind, hasBootstrapIntervals } from '../../analysis/kinds/checks.js';
import { formatReplicates } from '../../analysis/kinds/phrases.js';
import { findRun, isRunPending, startRun } from '../../analysis/runs.js';
import { createHistogramChart } from '../../charts/chart.js';
import { Card, Warnings } from '../../components/card.js';
import { Figure } from '../../components/figure.js';
import { type Column, Table } from '../../components/table.js';
import { conditioningNames, type Interval } from '../../format.js';
import { Term } from '../../help/term.js';
import { createIntervalColumns } from '../per-tree.js';
import { useQuantities } from './fit.js';
import type { FitContext } from './fit-context.js';
import { ReplicateForm } from './replicates.js';

type Row = Omit<BootstrapEstimate, 'interval'> & Quantity & { interval: Interval | null };

const columns: Column<Row>[] = [
  { name: 'Quantity', isText: true, getValue: ({ label }) => label },
  { name: 'Estimate', getValue: ({ estimate }) => estimate },
  ...createIntervalColumns<Row>({ name: '95% interval', term: 'bootstrap' }, ({ interval }) => interval),
  { name: 'Standard error', hideOnPhone: true, getValue: ({ standardError }) => standardError },
  { name: 'Bias', hideOnPhone: true, getValue: ({ bias }) => bias },
  { name: 'Bias-corrected', hideOnPhone: true, getValue: ({ biasCorrected }) => biasCorrected },
];

export function BootstrapCard(context: FitContext) {
  const { analysis, title, inputs, reference } = context;
  const run = findRun(analysis, bootstrapKind, ...inputs);
  const estimates = { ...run?.result.parameters, ...run?.result.derived };
  const hasIntervals = run !== undefined && hasBootstrapIntervals(run.result);
  const rows = useQuantities(context).flatMap((quantity) => {
    const estimate = estimates[quantity.name];
    return estimate ? { ...quantity, ...estimate, interval: hasIntervals ? estimate.interval : null } : [];
  });
  const [mainRows, rawRows] = [rows.filter(({ isRaw }) => !isRaw), rows.filter(({ isRaw }) => isRaw)];
  const intervalNote = hasIntervals ? '' : ' They are too few for an interval.';
  return (
    <Card title="Bootstrap" subject={title}>
      <p class="quiet">
        Simulates trees from this fit and refits them, for intervals and the bias of each estimate.{' '}
        <Term name="bootstrap">Explain</Term>
      </p>
      <ReplicateForm
        id={`bootstrap ${reference.key}`}
        action="Run the bootstrap"
        busy={isRunPending(bootstrapKind, inputs)}
        lastOptions={run?.options}
        onSubmit={(options) => startRun({ kind: bootstrapKind, inputs, options })}
      />
      {run && (
        <>
          <Warnings warnings={run.result.warnings} labels={getLabelsByName(rows)} />
          <Table
            title="Bootstrap estimates"
            subject={title}
            columns={columns}
            rows={mainRows}
            note={`${formatReplicates(run)}.${intervalNote} Simulated trees keep ${conditioningNames[run.result.conditionOn]}.`}
          />
          {rawRows.length > 0 && (
            <details>
              <summary>Bootstrap of the raw parameters</summary>
              <Table title="Bootstrap of the raw parameters" subject={title} columns={columns} rows={rawRows} />
            </details>
          )}
          <div class="figures small">
            {mainRows.map(({ name, label, replicates, estimate }) => (
              <Figure
                key={name}
                title={`Replicates: ${label}`}
                heading={label}
                subject={title}
                small
                createChart={() =>
                  createHistogramChart(label, 'Replicates', replicates, { name: 'Estimate', at: estimate })
                }
                dependencies={[replicates, label]}
              />
            ))}
          </div>
        </>
      )}
    </Card>
  );
}
