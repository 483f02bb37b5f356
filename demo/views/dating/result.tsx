import type { Calibration, Dating } from 'cladence';
import { applyDating } from '../../analysis/dating.js';
import { formatTreeSubject } from '../../analysis/inputs.js';
import type { datingKind } from '../../analysis/kinds/dating.js';
import { Card, DownloadButton, Facts, Warnings } from '../../components/card.js';
import { Field } from '../../components/fields.js';
import { Form } from '../../components/form.js';
import { FieldError, type FormValues } from '../../components/form-values.js';
import { type Column, Table } from '../../components/table.js';
import { TreeDownloads } from '../../components/tree-downloads.js';
import { downloadCsv, generateRows } from '../../export/files.js';
import { formatInteger, formatInterval, formatNumber, type Interval } from '../../format.js';
import { computeLayout, getEntry } from '../../tree/layout.js';
import { TreeViewer } from '../../tree/viewer.js';
import { createIntervalColumns } from '../per-tree.js';
import type { ResultProps } from '../result-props.js';
import { navigateTo } from '../route.js';
import { NodeDescription } from '../tree/selection.js';
import { formatCalibrations } from './calibration-text.js';
import { CalibrationForm, CalibrationList, calibrationColumns, useCalibrationDraft } from './calibrations.js';

type Props = ResultProps<typeof datingKind>;

const [minSampleCount, maxSampleCount] = [2, 10_000];

const formatAge = ({ ages, intervals }: Dating, node: number) =>
  `${formatNumber(ages[node], 3)} (${formatInterval(intervals[node] as Interval)})`;

async function downloadAges({ tree, ages, intervals, rates }: Dating): Promise<void> {
  const { firstRow, tips } = await computeLayout(tree);
  const { tipLabels, labels, parents } = tree;
  const header = ['Node', 'Parent', 'Label', 'First tip', 'Last tip', 'Age', 'Lower 95%', 'Upper 95%', 'Rate'];
  const rows = generateRows(ages.length, (node) => {
    const first = getEntry(firstRow, node);
    const cladeTips = [tipLabels[first], tipLabels[first + getEntry(tips, node) - 1]];
    return [node, parents[node], labels[node], ...cladeTips, ages[node], ...(intervals[node] ?? []), rates[node]];
  });
  await downloadCsv('Node ages', header, rows);
}

function ContinueForms({ analysis: { dataset }, run }: Props) {
  const continueWith = (samples?: number) => applyDating(dataset, run, samples, () => navigateTo('models'));
  const continueWithSample = (values: FormValues) => {
    const samples = values.getRequiredNumber('samples');
    if (samples < minSampleCount || samples > maxSampleCount)
      throw new FieldError('samples', `must be from ${minSampleCount} to ${formatInteger(maxSampleCount)}.`);
    return continueWith(samples);
  };
  return (
    <div class="actions next-steps">
      <Form action="Go on to Models with this tree" onSubmit={() => continueWith()} />
      <Form action="Go on with a sample" inline onSubmit={continueWithSample}>
        <Field label="Dated trees" name="samples" initial={100} />
      </Form>
      <small>A sample of dated trees carries the dating error into the intervals of rates.</small>
    </div>
  );
}

/** With `calibrationText`, the form's current text, calibrations can be chosen on the dated tree. */
export function DatingResult({ analysis, run, calibrationText }: Props & { calibrationText?: string }) {
  const { result } = run;
  const { tree, ages, intervals, rates, calibratedNodes } = result;
  const { calibrations = [] } = run.options;
  const isEditable = calibrationText !== undefined;
  const usedText = formatCalibrations(calibrations);
  const draft = useCalibrationDraft(tree, calibrationText ?? '');
  const isStale =
    isEditable && Boolean(draft.error ?? (draft.calibrations && formatCalibrations(draft.calibrations) !== usedText));
  const getNode = (calibration: Calibration) => calibratedNodes[calibrations.indexOf(calibration)] ?? -1;
  const columns: Column<Calibration>[] = [
    // On a phone, the estimate and its interval take the room of the bounds.
    ...calibrationColumns.map((column) => ({ ...column, hideOnPhone: !column.isText })),
    { name: 'Estimate', getValue: (calibration) => ages[getNode(calibration)] },
    ...createIntervalColumns<Calibration>(
      { name: '95% interval', term: 'age-interval' },
      (calibration) => intervals[getNode(calibration)],
    ),
  ];
  const describeNode = (node: number) =>
    [!tree.isTip(node) && `age ${formatAge(result, node)}`, node > 0 && `rate ${formatNumber(rates[node], 3)}`]
      .filter(Boolean)
      .join(' · ');
  return (
    <>
      <Card
        title="Ages"
        subject={formatTreeSubject(analysis, run.inputs)}
        actions={<TreeDownloads trees={[tree]} fileStem="dated-tree" />}
      >
        <Facts
          tiles
          facts={[
            [
              'Root age (95% interval)',
              calibrations.length > 0 ? formatAge(result, 0) : '1, by definition',
              'age-interval',
            ],
            ['Calibrations', formatInteger(calibrations.length)],
            ['Ingroup tips', formatInteger(tree.tipCount)],
          ]}
        />
        {calibrations.length === 0 && (
          <p>With no calibration, ages are fractions of the root’s age, and rates of models will be per root age.</p>
        )}
        <Warnings warnings={result.warnings} />
        {isEditable && !isStale && <ContinueForms analysis={analysis} run={run} />}
        {isStale && <p role="status">The calibrations have changed. Date the tree again to use them.</p>}
      </Card>
      <Card
        title="Dated tree"
        actions={<DownloadButton format="CSV" subject="Node ages" onClick={() => downloadAges(result)} />}
      >
        <TreeViewer title="Dated tree" tree={tree} dated ageIntervals={intervals} calibratedNodes={calibratedNodes}>
          {(layout, node) => (
            <>
              <NodeDescription layout={layout} node={node} detail={describeNode(node ?? 0)} />
              {isEditable && node !== undefined && !layout.tree.isTip(node) && (
                <CalibrationForm {...{ layout, node, draft }} />
              )}
            </>
          )}
        </TreeViewer>
        <small>
          Bars are 95% intervals of ages; an arrowhead marks one that continues past the axis or has no upper bound.
          Diamonds are calibrated nodes. In a large tree, small clades get their bars when you zoom in.
        </small>
        {isStale ? (
          <CalibrationList draft={draft} />
        ) : (
          calibrations.length > 0 && <Table title="Calibrated nodes" columns={columns} rows={calibrations} />
        )}
      </Card>
    </>
  );
}
