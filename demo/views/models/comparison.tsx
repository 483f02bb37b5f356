import type { ComparedFit, Comparison, Criterion, Fit } from 'cladence';
import type { ComponentChildren } from 'preact';
import { findModel } from '../../analysis/catalog.js';
import {
  describeAssumptions,
  describeSearchPenalty,
  formatFitTitle,
  formatModelTitle,
  formatParameters,
  getFitKey,
  hasMixedSampling,
} from '../../analysis/fits.js';
import { hypothesisTexts } from '../../analysis/hypotheses.js';
import type { ComparisonRun, comparisonKind, PerTreeComparisonRun } from '../../analysis/kinds/comparison.js';
import { getRunKind } from '../../analysis/kinds/index.js';
import { startRanking } from '../../analysis/ranking.js';
import type { TreeAnalysis } from '../../analysis/types.js';
import { createDensityChart, maxDensityCount } from '../../charts/densities.js';
import { hasObservableWaitingTimes } from '../../charts/fit.js';
import { Card } from '../../components/card.js';
import { Choice } from '../../components/fields.js';
import { Figure } from '../../components/figure.js';
import { useIsReport } from '../../components/hooks.js';
import { formatMessage } from '../../components/messages.js';
import { type Column, Table } from '../../components/table.js';
import {
  criterionNames,
  formatCount,
  formatFixed,
  formatNumber,
  formatSampling,
  removeDuplicates,
} from '../../format.js';
import { Term } from '../../help/term.js';
import type { ResultProps } from '../result-props.js';
import { getExaminedFit } from './fit-context.js';

export function WeightBar({ weight }: { weight: number }) {
  return (
    <span class="share">
      <span class="bar">
        <span style={{ width: `${100 * weight}%` }} />
      </span>
      {formatFixed(weight, 3)}
    </span>
  );
}

export interface RowSelection<Row> {
  selected: Row;
  select(row: Row): void;
}

export function RowLabel<Row>({
  row,
  label,
  selection,
}: {
  row: Row;
  label: string;
  selection: RowSelection<Row> | undefined;
}) {
  if (!selection) return label;
  return (
    <Choice
      type="radio"
      name="row"
      label={label}
      checked={row === selection.selected}
      onChange={() => selection.select(row)}
    />
  );
}

export const getHypothesisTitle = ({ hypothesis }: ComparedFit) => hypothesisTexts[hypothesis].title;

export function createFitColumns<Row>(getFit: (row: Row) => ComparedFit, criterion: Criterion): Column<Row>[] {
  const createColumn = (
    name: string,
    key: 'logLikelihood' | 'unresolvedSupport' | 'delta' | Criterion,
    extra: Partial<Column<Row>>,
  ): Column<Row> => ({
    name,
    hideOnPhone: key !== 'delta',
    getValue: (row) => getFit(row)[key],
    render: (row) => formatFixed(getFit(row)[key]),
    ...extra,
  });
  return [
    { name: 'Hypothesis', csvOnly: true, getValue: (row) => getFit(row).hypothesis },
    { name: 'Sampling', csvOnly: true, getValue: (row) => formatSampling(getFit(row).sampling) },
    { name: 'Parameters', hideOnPhone: true, getValue: (row) => getFit(row).parameterCount },
    createColumn('Log-likelihood', 'logLikelihood', { term: 'log-likelihood' }),
    createColumn('Unresolved', 'unresolvedSupport', { term: 'unresolved-support' }),
    ...Object.entries(criterionNames).map(([key, name]) =>
      createColumn(name, key as Criterion, { csvOnly: key !== criterion }),
    ),
    createColumn(`Δ${criterionNames[criterion]}`, 'delta', { term: 'criterion' }),
    {
      name: 'Weight',
      term: 'weight',
      getValue: (row) => getFit(row).weight,
      render: (row) => <WeightBar weight={getFit(row).weight} />,
    },
    { name: 'Estimates', csvOnly: true, getValue: (row) => formatParameters(getFit(row).parameters, 17) },
    {
      name: 'Warnings',
      csvOnly: true,
      getValue: (row) =>
        getFit(row)
          .warnings.map(({ message }) => message)
          .join(' '),
    },
  ];
}

interface FitTableProps {
  title: string;
  rows: ComparedFit[];
  criterion: Criterion;
  note: ComponentChildren;
  selection?: RowSelection<ComparedFit> | undefined;
  listTags?(fit: Fit): string[];
}

export function FitTable({ title, rows, criterion, note, selection, listTags }: FitTableProps) {
  const renderModel = (fit: ComparedFit) => (
    <div class="tagged">
      <RowLabel row={fit} label={formatFitTitle(fit, rows)} selection={selection} />
      {listTags?.(fit).map((tag) => (
        <span key={tag} class="tag">
          {tag}
        </span>
      ))}
    </div>
  );
  const columns: Column<ComparedFit>[] = [
    { name: 'Model', isText: true, getValue: (fit) => fit.model, render: renderModel },
    { name: 'Title', csvOnly: true, getValue: formatModelTitle },
    ...createFitColumns<ComparedFit>((fit) => fit, criterion),
  ];
  return <Table {...{ title, columns, rows, note }} highlighted={selection?.selected} getGroup={getHypothesisTitle} />;
}

export function CriterionSelect({
  run,
  criterion,
}: {
  run: ComparisonRun | PerTreeComparisonRun;
  criterion: Criterion;
}) {
  if (useIsReport()) return null;
  return (
    <label class="compact">
      Rank by{' '}
      <select
        aria-label="Rank by"
        value={criterion}
        onChange={({ currentTarget }) => startRanking(run, currentTarget.value as Criterion)}
      >
        {Object.entries(criterionNames).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

/** The library's message for an unsupported scheme names its options, and differs from model to model. */
export function describeLeftOut({ model, sampling: { scheme }, message }: Comparison['leftOut'][number]): string {
  const schemes: readonly string[] | undefined = findModel(model)?.samplingSchemes;
  return schemes && !schemes.includes(scheme) ? `Not available under ${scheme} sampling.` : message;
}

export function LeftOutList({ entries }: { entries: { title: string; message: string }[] }) {
  if (entries.length === 0) return null;
  return (
    <details>
      <summary>{formatCount(new Set(entries.map(({ title }) => title)).size, 'model')} left out</summary>
      {[...Map.groupBy(entries, ({ message }) => message)].map(([message, group]) => (
        <p key={message}>
          <strong>{removeDuplicates(group.map(({ title }) => title)).join('; ')}.</strong> {formatMessage(message)}
        </p>
      ))}
    </details>
  );
}

/** Returns the kinds of the runs that examine `fit`. Intervals are omitted, because every chosen row gets them. */
function listCheckTitles({ runs }: TreeAnalysis, fit: Fit, isReport: boolean): string[] {
  const checks = runs.filter((run) => run.kind !== 'profile' && getExaminedFit(run.inputs)?.key === getFitKey(fit));
  return removeDuplicates(
    checks.filter((run) => run.reported || !isReport).map(({ kind }) => getRunKind(kind).title.toLowerCase()),
  );
}

export function ComparisonCard({
  analysis,
  run,
  selection,
}: ResultProps<typeof comparisonKind> & { selection?: RowSelection<ComparedFit> }) {
  const { rows, criterion, leftOut, resolution } = run.result;
  const isReport = useIsReport();
  const note = (
    <>
      {selection && 'Choose a row for its estimates and checks. '}
      {describeAssumptions(rows)} Ranked at a <Term name="resolution">resolution</Term> of {formatNumber(resolution, 3)}
      {rows.some(({ unresolvedSupport }) => unresolvedSupport > 0) && ', so Δ does not count unresolved support'}.{' '}
      {describeSearchPenalty(rows)}
    </>
  );
  const isMixed = hasMixedSampling(rows);
  return (
    <Card title="All models" actions={<CriterionSelect run={run} criterion={criterion} />}>
      <FitTable
        title="Model comparison"
        {...{ rows, criterion, note, selection }}
        listTags={(fit) => listCheckTitles(analysis, fit, isReport)}
      />
      <LeftOutList
        entries={leftOut.map((entry) => ({
          title: formatModelTitle(entry) + (isMixed ? `, ${entry.sampling.scheme} sampling` : ''),
          message: describeLeftOut(entry),
        }))}
      />
    </Card>
  );
}

/** Returns the fit as a waiting-time model, if it is one or is equivalent to one. */
function findWaitingTimeFit(fit: ComparedFit): Fit | undefined {
  if (!hasObservableWaitingTimes(fit)) return undefined;
  if (findModel(fit.model)?.family === 'waiting-time') return fit;
  const { lambda } = fit.parameters;
  return fit.model === 'yule' && lambda !== undefined
    ? { ...fit, model: 'exponential', parameters: { rate: lambda } }
    : undefined;
}

export function DensityCard({ analysis: { dataset }, run: { result } }: ResultProps<typeof comparisonKind>) {
  const fits = result.rows.flatMap((row) => {
    const fit = findWaitingTimeFit(row);
    return fit ? { name: formatModelTitle(row), fit } : [];
  });
  if (fits.length < 2) return null;
  const isDated = dataset.summary.ultrametric === true;
  const correction = isDated ? ' They allow for long branches being cut short by the present.' : '';
  return (
    <Card title="Branch lengths">
      <Figure
        title="Fitted densities over the branch lengths"
        note={`The best-ranked models without extinction.${correction} The longest 2% of branches are not drawn.`}
        createChart={() => createDensityChart(dataset.trees, fits.slice(0, maxDensityCount), isDated)}
        dependencies={[result]}
      />
    </Card>
  );
}
