import { formatFitTitle, getFitKey, listNullCandidates } from '../../analysis/fits.js';
import { allTrees, resolveFits } from '../../analysis/inputs.js';
import { ratioTestKind } from '../../analysis/kinds/checks.js';
import type { RunOfKind } from '../../analysis/kinds/kind.js';
import { formatReplicates } from '../../analysis/kinds/phrases.js';
import { isRunPending, listRuns, startRun } from '../../analysis/runs.js';
import { Card, Warnings } from '../../components/card.js';
import { Select } from '../../components/fields.js';
import { type Column, Table } from '../../components/table.js';
import { formatFixed, formatPValue } from '../../format.js';
import { Term } from '../../help/term.js';
import { type FitContext, getExaminedFit } from './fit-context.js';
import { ReplicateForm } from './replicates.js';

type RatioTestRun = RunOfKind<typeof ratioTestKind>;

/** Shows `runs`, or by default every test of the fit. */
export function RatioTestCard({ analysis, fit, rows, title, reference, runs }: FitContext & { runs?: RatioTestRun[] }) {
  const tests =
    runs ?? listRuns(analysis, ratioTestKind).filter(({ inputs }) => getExaminedFit(inputs)?.key === reference.key);
  const choices = listNullCandidates(fit, rows).map((row) => [getFitKey(row), formatFitTitle(row, rows)] as const);
  if (choices.length === 0 && tests.length === 0) return null;
  const createInputs = (key: string) => [allTrees, { ...reference, key }, reference];
  const columns: Column<RatioTestRun>[] = [
    {
      name: 'Null model',
      isText: true,
      getValue: ({ inputs }) => resolveFits(analysis, inputs).map((entry) => formatFitTitle(entry.fit, rows))[0],
    },
    {
      name: '2 × log-likelihood ratio',
      getValue: ({ result }) => result.statistic,
      render: ({ result }) => formatFixed(result.statistic),
    },
    {
      name: 'P',
      term: 'p-value',
      getValue: ({ result }) => result.pValue,
      render: ({ result }) => formatPValue(result.pValue, result.pValueIsUpperBound),
    },
    { name: 'P is an upper bound', csvOnly: true, getValue: ({ result }) => String(result.pValueIsUpperBound) },
    { name: 'Simulations', isText: true, getValue: formatReplicates },
  ];
  return (
    <Card title="Test against a simpler model" subject={title}>
      <p class="quiet">
        Simulates from the null model, and asks how often this one would beat it by as much.{' '}
        <Term name="ratio-test">Explain</Term>
      </p>
      {choices.length > 0 && (
        <ReplicateForm
          id={`ratioTest ${reference.key}`}
          action="Test the ratio"
          busy={choices.some(([key]) => isRunPending(ratioTestKind, createInputs(key)))}
          lastOptions={tests.at(-1)?.options}
          onSubmit={(options, values) =>
            startRun({ kind: ratioTestKind, inputs: createInputs(values.getText('null')), options })
          }
        >
          <Select label="Null model" name="null" choices={choices} />
        </ReplicateForm>
      )}
      <Warnings warnings={tests.flatMap(({ result }) => result.warnings)} />
      {tests.length > 0 && <Table title="Ratio tests" subject={title} columns={columns} rows={tests} />}
    </Card>
  );
}
