// The comparison of models on each tree of a set.

import {
  type ComparedFit,
  type Comparison,
  type Criterion,
  describeFit,
  type FitOptions,
  type PerTreeResults,
} from 'cladence';
import { useMemo } from 'preact/hooks';
import { listSettingValues } from '../../analysis/catalog.js';
import { describeSearchPenalty, formatFitTitle, formatModelTitle, getLabelsByName } from '../../analysis/fits.js';
import { describeTallies } from '../../analysis/hypotheses.js';
import { createPerTreeInputs } from '../../analysis/inputs.js';
import {
  combinedFitKind,
  describePerTreeAssumptions,
  findRequestedSampling,
  type PerTreeComparisonRun,
  type perTreeComparisonKind,
} from '../../analysis/kinds/comparison.js';
import { type Tally, tallyHypotheses, tallyModels } from '../../analysis/tally.js';
import { useAutomaticRun } from '../../components/automatic-run.js';
import { Card, DownloadButton, RunButton, Warnings } from '../../components/card.js';
import { omitUndefined } from '../../components/form-values.js';
import { useIsReport } from '../../components/hooks.js';
import { type Column, downloadTable, Table } from '../../components/table.js';
import { criterionNames, formatFixed, formatInteger, joinText } from '../../format.js';
import { CombinedTable, spreadColumns, summarizeByCode, TreeWarnings, treeColumns } from '../per-tree.js';
import { TreeSamplePosteriorCards } from '../posterior/cards.js';
import type { ResultProps } from '../result-props.js';
import {
  CriterionSelect,
  createFitColumns,
  describeLeftOut,
  getHypothesisTitle,
  LeftOutList,
  RowLabel,
  WeightBar,
} from './comparison.js';
import { RawParameters, useQuantities } from './fit.js';
import { selectedRowKey } from './selection.js';
import { ConclusionList, createHypothesisColumn } from './summary.js';

type Props = ResultProps<typeof perTreeComparisonKind>;

/** Intervals over a sample start unasked for models with at most this many parameters. */
const maxAutomaticParameterCount = 4;

function downloadEveryFit({ rows }: PerTreeResults<Comparison>, criterion: Criterion): void {
  type Row = { index: number; name: string; fit: ComparedFit };
  const columns: Column<Row>[] = [
    ...treeColumns,
    { name: 'Model', getValue: ({ fit }) => fit.model },
    { name: 'Title', getValue: ({ fit }) => formatModelTitle(fit) },
    ...createFitColumns<Row>(({ fit }) => fit, criterion),
  ];
  downloadTable(
    'Fits of each tree',
    columns,
    rows.flatMap(({ index, name, result }) => (result?.rows ?? []).map((fit) => ({ index, name, fit }))),
  );
}

/** Returns the options with which `fit` repeats the row `example` on every tree. */
function createFitOptions({ options }: PerTreeComparisonRun, example: ComparedFit): FitOptions {
  return omitUndefined({
    model: example.model,
    ...Object.fromEntries(listSettingValues(example).map(({ name, value }) => [name, value])),
    fixed: example.fixed,
    sampling: findRequestedSampling(options, example),
    condition: options.condition,
    stemAge: options.stemAge,
  });
}

/** `forEachTree` names a row briefly in its summary, unless two rows would share that name. */
function findSummaryPath(run: PerTreeComparisonRun, example: ComparedFit): string | undefined {
  const { model, sampling } = example;
  const counts = listSettingValues(example).flatMap(({ kind, value }) => (kind === 'integer' ? String(value) : []));
  const names = [
    describeFit({ ...example, sampling: findRequestedSampling(run.options, example) ?? sampling }),
    joinText([model, ...counts, sampling.scheme !== 'complete' && sampling.scheme]),
  ];
  return names.map((name) => `rows[${name}]`).find((path) => `${path}.logLikelihood` in run.result.summary);
}

function EstimatesCard({
  analysis,
  run,
  tally,
  title,
  isBest,
}: Props & { tally: Tally; title: string; isBest: boolean }) {
  const { example, firstWarning } = tally;
  const { isPosteriorSample } = analysis.dataset;
  const quantities = useQuantities({ fit: example });
  const request = {
    kind: combinedFitKind,
    inputs: createPerTreeInputs('fit'),
    options: createFitOptions(run, example),
    reported: isBest,
  };
  const combined = useAutomaticRun(
    analysis,
    request,
    isPosteriorSample && example.parameterCount <= maxAutomaticParameterCount,
  );
  const summaryPath = findSummaryPath(run, example);
  const listSpreads = (isRaw: boolean) =>
    quantities.flatMap((quantity) => {
      const spread =
        run.result.summary[`${summaryPath}.${quantity.isDerived ? 'derived' : 'parameters'}.${quantity.name}`];
      return spread && quantity.isRaw === isRaw ? { name: quantity.label, ...spread } : [];
    });
  const labels = getLabelsByName(quantities);
  const rawNames = quantities.filter(({ isRaw }) => isRaw).map(({ name }) => name);
  const warningCount = `On ${formatInteger(tally.warnedCount)} of ${formatInteger(tally.fittedCount)} trees the fit has warnings, such as:`;
  return (
    <Card title="Estimates" subject={title}>
      {isPosteriorSample && <RunButton label="Compute intervals over the sample" state={combined} />}
      {combined.run && (
        <CombinedTable
          title="Estimates over the sample"
          subject={title}
          result={combined.run.result}
          labels={labels}
          isShown={(name) => !rawNames.includes(name)}
        />
      )}
      <Warnings
        warnings={firstWarning ? [{ ...firstWarning, message: `${warningCount} ${firstWarning.message}` }] : []}
        labels={labels}
      />
      <Table
        title="Estimates from single trees"
        subject={title}
        columns={spreadColumns}
        rows={listSpreads(false)}
        note="A range shows how the trees differ, and is not a confidence interval. For plots and checks, analyse one tree from the Tree view."
      />
      {rawNames.length > 0 && (
        <RawParameters>
          {combined.run && (
            <CombinedTable
              title="Raw parameters over the sample"
              subject={title}
              result={{ ...combined.run.result, warnings: [] }}
              labels={labels}
              isShown={(name) => rawNames.includes(name)}
            />
          )}
          <Table
            title="Raw parameters from single trees"
            subject={title}
            columns={spreadColumns}
            rows={listSpreads(true)}
          />
        </RawParameters>
      )}
    </Card>
  );
}

function listLeftOut({ rows }: PerTreeResults<Comparison>) {
  const entries = rows.flatMap(({ index, result }) =>
    (result?.leftOut ?? []).map((entry) => ({ ...entry, message: describeLeftOut(entry), index })),
  );
  return [...Map.groupBy(entries, formatModelTitle)].flatMap(([title, group]) =>
    summarizeByCode(group, rows.length, 'did not take it').map(({ message }) => ({ title, message })),
  );
}

const createTallyColumns = (criterion: Criterion): Column<Tally>[] => [
  { name: 'Trees fitted', hideOnPhone: true, getValue: ({ fittedCount }) => fittedCount },
  { name: 'Best on', getValue: ({ bestCount }) => bestCount },
  {
    name: `Median Δ${criterionNames[criterion]}`,
    term: 'criterion',
    getValue: ({ medianDelta }) => medianDelta,
    render: ({ medianDelta }) => formatFixed(medianDelta),
  },
  {
    name: 'Mean weight',
    term: 'weight',
    getValue: ({ meanWeight }) => meanWeight,
    render: ({ meanWeight }) => <WeightBar weight={meanWeight} />,
  },
];

export function PerTreeComparison({ analysis, run }: Props) {
  const { result } = run;
  const { trees } = analysis.dataset;
  const isReport = useIsReport();
  const [models, hypotheses, leftOut] = useMemo(
    () => [tallyModels(result.rows, trees), tallyHypotheses(result.rows, trees), listLeftOut(result)] as const,
    [result, trees],
  );
  const criterion = result.rows.find((row) => row.result)?.result?.criterion;
  const selected = models.find(({ name }) => name === selectedRowKey.value) ?? models[0];
  if (!criterion || !selected) return <TreeWarnings results={result} />;
  const select = ({ name }: Tally) => {
    selectedRowKey.value = name;
  };
  const selection = isReport ? undefined : { selected, select };
  const examples = models.map(({ example }) => example);
  const modelColumn: Column<Tally> = {
    name: 'Model',
    isText: true,
    getValue: ({ example }) => formatFitTitle(example, examples),
    render: (tally) => <RowLabel row={tally} label={formatFitTitle(tally.example, examples)} selection={selection} />,
  };
  const actions = (
    <>
      <CriterionSelect run={run} criterion={criterion} />
      <DownloadButton
        format="Every fit as CSV"
        subject="Fits of each tree"
        onClick={() => downloadEveryFit(result, criterion)}
      />
    </>
  );
  return (
    <>
      <Card title="What the data support">
        <TreeWarnings results={result} />
        <ConclusionList conclusions={describeTallies(hypotheses, criterion)}>
          Not tested. Adequacy is tested on one tree or on a pooled set.
        </ConclusionList>
        <Table<Tally>
          title="Hypotheses"
          columns={[createHypothesisColumn(({ name }) => name), ...createTallyColumns(criterion)]}
          rows={hypotheses}
        />
      </Card>
      <Card title="All models, tree by tree" actions={actions}>
        <Table
          title="Model comparison over all trees"
          columns={[modelColumn, ...createTallyColumns(criterion)]}
          rows={models}
          highlighted={selection?.selected}
          getGroup={({ example }) => getHypothesisTitle(example)}
          note={joinText([describePerTreeAssumptions(run.options, examples), describeSearchPenalty(examples)])}
        />
        <LeftOutList entries={leftOut} />
      </Card>
      {selection && (
        <EstimatesCard
          key={selected.name}
          {...{ analysis, run }}
          tally={selected}
          title={formatFitTitle(selected.example, examples)}
          isBest={selected === models[0]}
        />
      )}
      {selection && analysis.dataset.isPosteriorSample && (
        <TreeSamplePosteriorCards
          key={`posterior ${selected.name}`}
          analysis={analysis}
          fit={selected.example}
          title={formatFitTitle(selected.example, examples)}
          options={createFitOptions(run, selected.example)}
        />
      )}
    </>
  );
}

export function CombinedFitCard({ run: { options, result } }: ResultProps<typeof combinedFitKind>) {
  return (
    <Card title="Estimates over the sample" subject={formatModelTitle(options)}>
      <CombinedTable title="Estimates over the sample" result={result} />
    </Card>
  );
}
