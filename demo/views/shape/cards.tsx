import type { BetaEstimate, TreeRow } from 'cladence';
import {
  betaKind,
  type combinedBetaKind,
  type perTreeBetaKind,
  type perTreeSummaryKind,
} from '../../analysis/kinds/shape.js';
import { findRun } from '../../analysis/runs.js';
import type { Dataset } from '../../analysis/types.js';
import { createHistogramChart } from '../../charts/chart.js';
import { createBetaChart, createLineageChart, createPooledBetaChart, maxCurveCount } from '../../charts/shape.js';
import { Card, DownloadButton, Facts, Warnings } from '../../components/card.js';
import { Figure } from '../../components/figure.js';
import { useIsReport } from '../../components/hooks.js';
import { type Column, downloadTable, Table } from '../../components/table.js';
import { formatBeta, formatFixed, formatInteger, formatInterval, formatNumber } from '../../format.js';
import { CombinedTable, createIntervalColumns, spreadColumns, TreeWarnings, treeColumns } from '../per-tree.js';
import type { ResultProps } from '../result-props.js';

function createBetaColumns<Row>(getEstimate: (row: Row) => BetaEstimate | null): Column<Row>[] {
  return [
    {
      name: 'β',
      getValue: (row) => getEstimate(row)?.beta,
      render: (row) => formatBeta(getEstimate(row)?.beta ?? NaN),
    },
    ...createIntervalColumns<Row>(
      { name: '95% interval', term: 'profile-interval' },
      (row) => getEstimate(row)?.interval,
    ),
    { name: 'Standard error', csvOnly: true, getValue: (row) => getEstimate(row)?.standardError },
    { name: 'Splits', csvOnly: true, getValue: (row) => getEstimate(row)?.splits },
  ];
}

function interpretBeta([lower, upper]: readonly [number, number]): string {
  if (upper < 0) return 'Less balanced than if all lineages had the same rates (β = 0).';
  if (lower > 0) return 'More balanced than if all lineages had the same rates (β = 0).';
  return 'The interval includes 0, the value when all lineages have the same rates.';
}

function interpretGamma(gamma: number): string {
  if (gamma < -1.96) return 'Splits lie nearer the root than under pure birth: a slowdown, or missing species.';
  if (gamma > 1.96) return 'Splits lie nearer the tips than under pure birth, as with extinction or a speed-up.';
  return 'γ is within ±1.96, as it is for 95% of complete pure-birth trees.';
}

export function BalanceCard({ analysis: { dataset }, run: { result } }: ResultProps<typeof betaKind>) {
  const { colless, sackin } = dataset.summary;
  const download = () =>
    downloadTable(
      'Balance',
      createBetaColumns<BetaEstimate>((row) => row),
      [result],
    );
  return (
    <Card title="Balance" actions={<DownloadButton format="CSV" subject="Balance" onClick={download} />}>
      <Facts
        tiles
        facts={[
          [dataset.pooled ? 'Pooled β' : 'Aldous’ β', formatBeta(result.beta, 3), 'beta'],
          ['95% interval', formatInterval(result.interval, formatBeta), 'profile-interval'],
          ['Splits used', formatInteger(result.splits)],
        ]}
      />
      <p>
        {interpretBeta(result.interval)}
        {colless !== null &&
          !dataset.pooled &&
          ` Colless’ index is ${formatNumber(colless)}, and Sackin’s ${formatNumber(sackin)}.`}
      </p>
      <Warnings warnings={result.warnings} />
      <Figure title="Likelihood of β" createChart={() => createBetaChart(result)} dependencies={[result]} />
    </Card>
  );
}

export function TempoCard({ dataset: { trees, summary } }: { dataset: Dataset }) {
  const { gamma, height, ultrametric } = summary;
  const isSingle = trees.length === 1;
  if (isSingle && !ultrametric) {
    return (
      <Card title="Tempo">
        <p class="quiet">γ and lineages through time need a dated tree, whose tips all reach the present.</p>
      </Card>
    );
  }
  return (
    <Card title="Tempo">
      {isSingle && (
        <Facts
          tiles
          facts={[
            ['Pybus and Harvey’s γ', formatFixed(gamma, 3), 'gamma'],
            ['Height', formatNumber(height)],
          ]}
        />
      )}
      {isSingle && gamma !== null && <p>{interpretGamma(gamma)}</p>}
      <Figure
        title="Lineages through time"
        note={trees.length > maxCurveCount ? `At most ${maxCurveCount} evenly spaced trees are drawn.` : ''}
        createChart={() => createLineageChart(trees)}
        dependencies={[trees]}
      />
    </Card>
  );
}

export function CombinedBetaCard({ run: { result } }: ResultProps<typeof combinedBetaKind>) {
  const estimate = result.estimates.beta;
  return (
    <Card title="Balance over the sample">
      <CombinedTable title="β over the sample" result={result} labels={{ beta: 'β' }} />
      {estimate && <p>{interpretBeta(estimate.interval)}</p>}
    </Card>
  );
}

export function PerTreeBetaCard({ analysis, run: { result } }: ResultProps<typeof perTreeBetaKind>) {
  const pooledRun = findRun(analysis, betaKind);
  const pooled = !useIsReport() || pooledRun?.reported ? pooledRun?.result : undefined;
  const listBetas = () => result.rows.flatMap((row) => row.result?.beta ?? []);
  type Row = TreeRow<BetaEstimate>;
  const columns: Column<Row>[] = [
    ...treeColumns,
    ...createBetaColumns<Row>((row) => row.result),
    { name: 'Error', csvOnly: true, getValue: ({ error }) => error?.message },
  ];
  const { beta: spread } = result.summary;
  return (
    <Card title="β tree by tree">
      {spread && (
        <Facts
          tiles
          facts={[
            ['Median', formatBeta(spread.median)],
            ['Range of 95% of trees', formatInterval(spread.range, formatBeta), 'range'],
          ]}
        />
      )}
      <TreeWarnings results={result} />
      {spread && pooled && (
        <Figure
          title="Pooled against single-tree β"
          note="Estimates from small trees scatter widely and are biased upwards. Pooling avoids both."
          createChart={() => createPooledBetaChart(pooled, result.rows, analysis.dataset.trees)}
          dependencies={[pooled, result]}
        />
      )}
      {spread && !pooled && (
        <Figure
          title="Distribution of β"
          small
          createChart={() => createHistogramChart('β', 'Trees', listBetas())}
          dependencies={[result]}
        />
      )}
      <Table title="β of each tree" columns={columns} rows={result.rows} maxRowCount={8} />
    </Card>
  );
}

export function PerTreeSummaryCard({ run: { result } }: ResultProps<typeof perTreeSummaryKind>) {
  const measures = { tips: 'Tips', height: 'Height', gamma: 'γ', colless: 'Colless’ index' } as const;
  const keys = Object.keys(measures) as (keyof typeof measures)[];
  type Row = (typeof result.rows)[number];
  const columns = keys.map((key): Column<Row> => ({ name: measures[key], getValue: (row) => row.result?.[key] }));
  const spreads = keys.flatMap((key) => {
    const spread = result.summary[key];
    return spread ? { name: measures[key], ...spread } : [];
  });
  return (
    <Card title="Size and tempo tree by tree">
      <Table title="Summary over all trees" columns={spreadColumns} rows={spreads} />
      <Table<Row>
        title="Summary of each tree"
        columns={[...treeColumns, ...columns]}
        rows={result.rows}
        maxRowCount={8}
      />
    </Card>
  );
}
