import type { Hypothesis } from 'cladence';
import type { ComponentChildren } from 'preact';
import { formatFitTitle } from '../../analysis/fits.js';
import { type Conclusions, describeAdequacy, describeComparison, hypothesisTexts } from '../../analysis/hypotheses.js';
import { allTrees, createFitInput } from '../../analysis/inputs.js';
import { adequacyKind } from '../../analysis/kinds/checks.js';
import type { comparisonKind } from '../../analysis/kinds/comparison.js';
import { findRun, isRunPending, startRun } from '../../analysis/runs.js';
import { Card, RunButton, Warnings } from '../../components/card.js';
import { createRandomSeed } from '../../components/form-values.js';
import { useIsReport } from '../../components/hooks.js';
import { type Column, Table } from '../../components/table.js';
import { criterionNames, formatFixed, formatList, formatSampling, removeDuplicates } from '../../format.js';
import { Term } from '../../help/term.js';
import type { ResultProps } from '../result-props.js';
import { WeightBar } from './comparison.js';
import { defaultReplicateCount } from './replicates.js';

/** `children` answers whether the best model is adequate. */
export function ConclusionList({ conclusions, children }: { conclusions: Conclusions; children: ComponentChildren }) {
  const { supported, shares, indistinguishable, caveats } = conclusions;
  return (
    <dl class="conclusions">
      <div>
        <dt>What is supported</dt>
        <dd>
          <p class="verdict">{supported}</p>
          {shares && <p>{shares}</p>}
        </dd>
      </div>
      {indistinguishable && (
        <div>
          <dt>What cannot be told apart</dt>
          <dd>{indistinguishable}</dd>
        </div>
      )}
      <div>
        <dt>
          Is the best model <Term name="adequacy">adequate</Term>?
        </dt>
        <dd>{children}</dd>
      </div>
      <div>
        <dt>What may not be claimed</dt>
        <dd>
          <ul>
            {caveats.map((caveat) => (
              <li key={caveat}>{caveat}</li>
            ))}
          </ul>
        </dd>
      </div>
    </dl>
  );
}

export const createHypothesisColumn = <Row,>(getHypothesis: (row: Row) => string): Column<Row> => ({
  name: 'Hypothesis',
  term: 'hypothesis',
  isText: true,
  getValue: (row) => hypothesisTexts[getHypothesis(row) as Hypothesis].title,
});

export function SummaryCard({ analysis, run: { id, result } }: ResultProps<typeof comparisonKind>) {
  const { rows, hypotheses, criterion } = result;
  const isReport = useIsReport();
  const [best] = rows;
  if (!best) return null;
  const inputs = [allTrees, createFitInput(id, best)];
  const adequacyRun = findRun(analysis, adequacyKind, ...inputs);
  const adequacyState = {
    run: adequacyRun,
    isPending: isRunPending(adequacyKind, inputs),
    start: () =>
      startRun({
        kind: adequacyKind,
        inputs,
        options: { replicates: defaultReplicateCount, seed: createRandomSeed() },
      }),
  };
  type Row = (typeof hypotheses)[number];
  const columns: Column<Row>[] = [
    createHypothesisColumn(({ hypothesis }) => hypothesis),
    {
      name: 'Its best model',
      isText: true,
      hideOnPhone: true,
      getValue: ({ row }) => rows[row] && formatFitTitle(rows[row], rows),
    },
    {
      name: `Δ${criterionNames[criterion]}`,
      term: 'criterion',
      getValue: ({ delta }) => delta,
      render: ({ delta }) => formatFixed(delta, 1),
    },
    {
      name: 'Weight',
      term: 'weight',
      getValue: ({ weight }) => weight,
      render: ({ weight }) => <WeightBar weight={weight} />,
    },
  ];
  const samplings = formatList(removeDuplicates(rows.map(({ sampling }) => formatSampling(sampling))), 'or');
  return (
    <Card title="What the data support">
      <Warnings warnings={result.warnings} />
      <ConclusionList conclusions={describeComparison(result)}>
        {isReport && !adequacyRun?.reported
          ? 'No test of adequacy is reported.'
          : describeAdequacy(formatFitTitle(best, rows), adequacyRun?.result)}
        <RunButton label="Test the best model" state={adequacyState} />
      </ConclusionList>
      <Table title="Hypotheses" columns={columns} rows={hypotheses} note={`All of this assumes ${samplings}.`} />
    </Card>
  );
}
