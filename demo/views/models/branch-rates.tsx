import {
  annotateBranchRates,
  type BranchRates,
  computeTipRates,
  type RateShift,
  type Tree,
  writeTrees,
} from 'cladence';
import { useId, useMemo, useState } from 'preact/hooks';
import { findModel } from '../../analysis/catalog.js';
import { createTreeInput } from '../../analysis/inputs.js';
import { runJob } from '../../analysis/jobs.js';
import { branchRatesKind } from '../../analysis/kinds/branch-rates.js';
import { useAutomaticRun } from '../../components/automatic-run.js';
import { Card, DownloadButton, RunButton, Warnings } from '../../components/card.js';
import { Choice } from '../../components/fields.js';
import { useAsyncValue } from '../../components/hooks.js';
import { type Column, Table } from '../../components/table.js';
import { createFileStem, downloadText } from '../../export/files.js';
import { capitalize, formatList, formatNumber, formatPercent, joinText } from '../../format.js';
import { createCategoricalColoring, createNumericColoring } from '../../tree/coloring.js';
import type { Coloring } from '../../tree/drawing.js';
import { TreeViewer } from '../../tree/viewer.js';
import { NodeDescription } from '../tree/selection.js';
import type { FitContext } from './fit-context.js';

interface RatesProps {
  tree: Tree;
  rates: BranchRates;
  /** The title of the fit. */
  subject: string;
}

const findMaxIndex = (values: readonly number[]) => values.indexOf(Math.max(...values));

/** Returns the most probable state of `node`, or `undefined` without a trait. */
function findBestState({ states, stateProbabilities }: BranchRates, node: number) {
  const probabilities = stateProbabilities?.[node];
  if (!states || !probabilities) return undefined;
  const index = findMaxIndex(probabilities);
  return { state: states[index], probability: probabilities[index] ?? NaN };
}

/** The first is the default. A rate that is the same on every branch has no coloring, unless nothing else varies. */
function createColorings({ speciation, extinction, shifts, states, stateProbabilities }: BranchRates): Coloring[] {
  const isVariable = (values: Float64Array) => values.some((value) => Math.abs(value / (values[0] ?? 0) - 1) > 1e-6);
  const shiftNodes = shifts.map(({ node }) => node);
  return [
    states && stateProbabilities && createCategoricalColoring('State', states, stateProbabilities.map(findMaxIndex)),
    (!states || isVariable(speciation)) && createNumericColoring('Speciation rate', speciation),
    isVariable(extinction) && createNumericColoring('Extinction rate', extinction),
  ].flatMap((coloring) => (coloring ? { ...coloring, shiftNodes } : []));
}

function describeNode(rates: BranchRates, node: number): string {
  const best = findBestState(rates, node);
  const details = [
    best && `state ${best.state} (${formatPercent(best.probability)})`,
    `speciation ${formatNumber(rates.speciation[node], 3)}`,
    `extinction ${formatNumber(rates.extinction[node], 3)}`,
  ];
  return joinText(details, ' · ');
}

function RateTree({ tree, rates, subject }: RatesProps) {
  const colorings = useMemo(() => createColorings(rates), [rates]);
  const [selectedIndex, setSelectedIndex] = useState(0);
  const groupName = useId();
  return (
    <>
      {colorings.length > 1 && (
        <div class="actions" role="radiogroup" aria-label="Colour by">
          {colorings.map(({ label }, index) => (
            <Choice
              key={label}
              type="radio"
              name={groupName}
              label={label}
              checked={index === selectedIndex}
              onChange={() => setSelectedIndex(index)}
            />
          ))}
        </div>
      )}
      <TreeViewer title={`Branch rates, ${subject}`} tree={tree} dated coloring={colorings[selectedIndex]}>
        {(layout, node) => (
          <NodeDescription layout={layout} node={node} detail={node === undefined ? '' : describeNode(rates, node)} />
        )}
      </TreeViewer>
    </>
  );
}

const shiftColumns: Column<RateShift>[] = [
  { name: 'Shift', getValue: (_, index) => index + 1 },
  { name: 'Clade of', isText: true, getValue: ({ tips }) => formatList(tips) },
  { name: 'Tips', getValue: ({ tipCount }) => tipCount },
  { name: 'Direction', isText: true, getValue: ({ direction }) => capitalize(direction) },
  { name: 'Speciation before', getValue: ({ parentSpeciation }) => parentSpeciation },
  { name: 'Speciation after', getValue: ({ speciation }) => speciation },
  { name: 'Extinction before', csvOnly: true, getValue: ({ parentExtinction }) => parentExtinction },
  { name: 'Extinction after', csvOnly: true, getValue: ({ extinction }) => extinction },
  { name: 'Probability', getValue: ({ probability }) => probability },
  { name: 'Bayes factor', hideOnPhone: true, getValue: ({ bayesFactor }) => bayesFactor },
];

function ShiftTable({ rates: { shifts }, subject }: RatesProps) {
  if (shifts.length === 0) {
    return <p>No single shift is supported. Rates may still differ among lineages by many small steps.</p>;
  }
  return (
    <Table
      title="Rate shifts"
      subject={subject}
      columns={shiftColumns}
      rows={shifts}
      note="The probability is that of the marked branch. The rest lies on the branches that adjoin it."
    />
  );
}

const shownTipCount = 10;

function TipTable({ tree, rates, subject }: RatesProps) {
  const { value: tipRates, error } = useAsyncValue(() => computeTipRates(tree), [tree]);
  const { tipSpeciation, tipExtinction, states } = rates;
  const rows = useMemo(
    () =>
      Array.from(tree.parents.keys())
        .filter((node) => tree.isTip(node))
        .map((node, tipIndex) => ({ node, tipIndex }))
        .sort((a, b) => (tipSpeciation[b.tipIndex] ?? 0) - (tipSpeciation[a.tipIndex] ?? 0)),
    [tree, tipSpeciation],
  );
  type TipColumn = Column<(typeof rows)[number]>;
  const stateColumns: TipColumn[] = [
    { name: 'State', isText: true, getValue: ({ node }) => findBestState(rates, node)?.state },
    {
      name: 'Probability of state',
      hideOnPhone: true,
      getValue: ({ node }) => findBestState(rates, node)?.probability,
    },
  ];
  const columns: TipColumn[] = [
    { name: 'Tip', isText: true, getValue: ({ node }) => tree.labels[node] },
    ...(states ? stateColumns : []),
    { name: 'Speciation', getValue: ({ tipIndex }) => tipSpeciation[tipIndex] },
    { name: 'Extinction', getValue: ({ tipIndex }) => tipExtinction[tipIndex] },
    { name: 'DR', getValue: ({ tipIndex }) => tipRates?.dr[tipIndex] },
  ];
  if (!tipRates) return <p aria-busy={!error}>{error}</p>;
  return (
    <Table
      title="Tip rates"
      subject={subject}
      columns={columns}
      rows={rows}
      maxRowCount={shownTipCount}
      note="Fastest first. DR is a speciation rate that needs no model, and ignores missing species."
    />
  );
}

function downloadAnnotatedTree({ tree, rates, subject }: RatesProps): void {
  runJob({
    label: 'Writing NEXUS',
    execute: async (control) => writeTrees(await annotateBranchRates(tree, rates), { format: 'nexus', ...control }),
    commit: (text) => downloadText(`${createFileStem(`Branch rates, ${subject}`)}.nex`, text),
  });
}

function SingleTreeCard({ analysis, reference, fit, rows, title }: FitContext) {
  const inputs = [createTreeInput(0), reference];
  const state = useAutomaticRun(analysis, { kind: branchRatesKind, inputs, options: {}, reported: fit === rows[0] });
  const props = state.run && { tree: analysis.dataset.trees[0] as Tree, rates: state.run.result, subject: title };
  const download = props && (
    <DownloadButton format="NEXUS" subject="the tree with its rates" onClick={() => downloadAnnotatedTree(props)} />
  );
  return (
    <Card title="Branch rates" subject={title} actions={download}>
      <p>
        Each branch has its mean rate{fit.traits && ' and the most probable state at its younger end'}, given the
        estimates above. Their own uncertainty is left out.
      </p>
      <RunButton label="Estimate the branch rates" state={state} />
      {props && (
        <>
          <Warnings warnings={props.rates.warnings} />
          <RateTree {...props} />
          {'sigma' in fit.parameters && <ShiftTable {...props} />}
          <TipTable {...props} />
        </>
      )}
    </Card>
  );
}

export function BranchRatesCard(context: FitContext) {
  if (findModel(context.fit.model)?.family !== 'lineage') return null;
  if (context.analysis.dataset.trees.length === 1) return <SingleTreeCard {...context} />;
  return (
    <Card title="Branch rates" subject={context.title}>
      <p>Branch rates need a fit to one tree. Choose a single tree in the Tree view, and fit the models again.</p>
    </Card>
  );
}
