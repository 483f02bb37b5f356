import {
  type CladeScore,
  type CorrScore,
  type CorrTest,
  corrTest,
  dropOutgroup,
  type Tree,
  type TreeRow,
} from 'cladence';
import { startEdit } from '../../analysis/edits.js';
import { formatTreeSubject, resolveInput } from '../../analysis/inputs.js';
import { corrTestKind, type perTreeCorrTestKind } from '../../analysis/kinds/corrtest.js';
import type { RunOfKind } from '../../analysis/kinds/kind.js';
import { formatOutgroup } from '../../analysis/outgroup.js';
import type { RunInput } from '../../analysis/types.js';
import { createHistogramChart } from '../../charts/chart.js';
import { Card, DownloadButton, type Fact, Facts, Warnings } from '../../components/card.js';
import { Figure } from '../../components/figure.js';
import { useAsyncValue } from '../../components/hooks.js';
import { type Column, Table } from '../../components/table.js';
import { downloadCsv, generateRows } from '../../export/files.js';
import { formatShortCitation } from '../../export/methods.js';
import { formatFixed, formatInteger, formatInterval, formatNumber, formatPBand, formatPValue } from '../../format.js';
import { createNumericColoring } from '../../tree/coloring.js';
import { TreeViewer } from '../../tree/viewer.js';
import { TreeWarnings, treeColumns } from '../per-tree.js';
import type { ResultProps } from '../result-props.js';
import { createOutgroupEdit } from '../tree/edits.js';
import { NodeDescription } from '../tree/selection.js';

function interpretResult({ pValueBelow, pValue }: CorrTest): string {
  const isSignificant = pValueBelow < 1;
  if (pValue !== undefined && pValue < 0.05 !== isSignificant) {
    return 'The published band and the simulations of this tree disagree, so the evidence is weak. Try both clocks.';
  }
  return isSignificant
    ? 'Rates are autocorrelated: an autocorrelated clock suits these data better than an independent one.'
    : 'Independent rates are not rejected. With few tips or short sequences, the test can miss autocorrelation.';
}

const measureColumns: Column<[string, number]>[] = [
  { name: 'Measure', isText: true, getValue: ([name]) => name },
  { name: 'Value', getValue: ([, value]) => value, render: ([, value]) => formatNumber(value, 3) },
];

const scoreColumns: Column<{ result: CorrScore | null }>[] = [
  { name: 'Score', getValue: ({ result }) => result?.score, render: ({ result }) => formatFixed(result?.score, 3) },
  { name: 'Published P', getValue: ({ result }) => (result ? formatPBand(result.pValueBelow) : undefined) },
];

const cladeColumns: Column<CladeScore>[] = [
  { name: 'Clade of', isText: true, getValue: ({ tips }) => tips.join(' and ') },
  { name: 'Label', csvOnly: true, getValue: ({ label }) => label },
  { name: 'Tips', getValue: ({ tipCount }) => tipCount },
  ...scoreColumns,
];

/** Returns the ingroup as the outgroup roots it. A result's rates are by node of the given tree, so they are recomputed. */
async function getIngroupRates(tree: Tree, { options: { outgroup }, result }: RunOfKind<typeof corrTestKind>) {
  const ingroup = outgroup ? await dropOutgroup(tree, { outgroup }) : tree;
  const { rates } = outgroup ? await corrTest(ingroup) : result;
  return { ingroup, rates, coloring: createNumericColoring('Relative rate', rates, { center: 1 }) };
}

function RateTreeCard({ analysis, run }: ResultProps<typeof corrTestKind>) {
  const tree = resolveInput(analysis, run.inputs[0] as RunInput) as Tree;
  const { value, error } = useAsyncValue(() => getIngroupRates(tree, run), [tree, run.result]);
  if (!value)
    return (
      <p class="quiet" aria-busy={!error}>
        {error ?? 'Drawing…'}
      </p>
    );
  const { ingroup, rates, coloring } = value;
  const download = () =>
    downloadCsv(
      'Lineage rates',
      ['Node', 'Parent', 'Label', 'Branch length', 'Relative rate'],
      generateRows(rates.length, (node) => [
        node,
        ingroup.parents[node],
        ingroup.labels[node],
        ingroup.lengths[node],
        rates[node],
      ]),
    );
  return (
    <Card
      title="Rates on the tree"
      actions={<DownloadButton format="CSV" subject="Lineage rates" onClick={download} />}
    >
      <TreeViewer title="Tree coloured by rate" tree={ingroup} dated={false} coloring={coloring}>
        {(layout, node) => (
          <NodeDescription layout={layout} node={node} detail={`relative rate ${formatNumber(rates[node ?? 0], 3)}`} />
        )}
      </TreeViewer>
    </Card>
  );
}

function listFacts({ score, pValueBelow, pValue, pValueIsUpperBound, tipCount, rateVariation }: CorrTest): Fact[] {
  // `rateVariation` is absent from the results of release 0.1.0.
  const variation: Fact[] = rateVariation
    ? [
        [
          'ν (95% interval)',
          `${formatNumber(rateVariation.nu, 3)} (${formatInterval(rateVariation.interval)})`,
          'rate-variation',
        ],
      ]
    : [];
  const simulated: Fact[] =
    pValue === undefined ? [] : [['P for this tree', formatPValue(pValue, pValueIsUpperBound), 'p-value']];
  return [
    ['Score', formatFixed(score, 3), 'corrtest-score'],
    ...variation,
    ['Published P', formatPBand(pValueBelow), 'published-p'],
    ...simulated,
    ['Ingroup tips', formatInteger(tipCount)],
  ];
}

export function CorrTestResult({ analysis, run }: ResultProps<typeof corrTestKind>) {
  const {
    result,
    options: { outgroup },
  } = run;
  const { score, logit, pValue, features, simulated, clades } = result;
  // Absent from the results of release 0.1.0.
  const variation = result.rateVariation as CorrTest['rateVariation'] | undefined;
  const measures = Object.entries({
    Score: score,
    'Correlation of sisters': features.sisters,
    'Correlation of parent and child': features.ancestorDescendant,
    'Its decay over two generations': features.decay1,
    'Its decay over three generations': features.decay2,
    ...(variation && { 'Kishino’s ν per root age': variation.nu }),
    ...(pValue !== undefined && {
      [result.pValueIsUpperBound ? 'P for this tree, at most' : 'P for this tree']: pValue,
    }),
  });
  const isUndated = run.inputs[0]?.type === 'tree';
  const dropButton = outgroup && isUndated && (
    <button
      type="button"
      class="small"
      onClick={() =>
        startEdit(createOutgroupEdit(typeof outgroup === 'string' ? outgroup : [...outgroup], formatOutgroup(outgroup)))
      }
    >
      Drop the outgroup from every analysis
    </button>
  );
  const cite = (...references: string[]) => `(${references.map(formatShortCitation).join('; ')})`;
  return (
    <>
      <Card title="CorrTest result" subject={formatTreeSubject(analysis, run.inputs)} actions={dropButton}>
        <Facts tiles facts={listFacts(result)} />
        <p>{interpretResult(result)}</p>
        <Warnings warnings={result.warnings} />
        {isUndated && (
          <p class="actions">
            <a href="#dating">Next, date this tree</a>
          </p>
        )}
        <div class="figures">
          <Table title="CorrTest" columns={measureColumns} rows={measures} />
          {simulated && (
            <Figure
              title="Scores under independent rates"
              small
              createChart={() =>
                createHistogramChart('Log odds of the score', 'Simulations', simulated.logits, {
                  name: 'Observed',
                  at: logit,
                })
              }
              dependencies={[simulated]}
            />
          )}
        </div>
        <small>{corrTestKind.describe(run, { analysis, cite })}</small>
      </Card>
      <RateTreeCard analysis={analysis} run={run} />
      {clades && (
        <Card title="Clade by clade">
          <Table title="CorrTest of each clade" columns={cladeColumns} rows={clades} />
        </Card>
      )}
    </>
  );
}

export function PerTreeCorrTestCard({ run: { result } }: ResultProps<typeof perTreeCorrTestKind>) {
  const { score } = result.summary;
  const significantCount = result.rows.filter((row) => row.result && row.result.pValueBelow < 1).length;
  const formatScore = (value: number) => formatFixed(value, 3);
  return (
    <Card title="Over all trees">
      {score && (
        <Facts
          tiles
          facts={[
            ['Median score', formatScore(score.median), 'corrtest-score'],
            ['Range of 95% of trees', formatInterval(score.range, formatScore), 'range'],
            ['Trees with P < 0.05', `${formatInteger(significantCount)} of ${formatInteger(score.count)}`],
          ]}
        />
      )}
      <TreeWarnings results={result} />
      <Table<TreeRow<CorrScore>>
        title="CorrTest of each tree"
        columns={[...treeColumns, ...scoreColumns]}
        rows={result.rows}
        maxRowCount={5}
      />
    </Card>
  );
}
