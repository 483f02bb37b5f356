import { type CorrTestOptions, parseNames } from 'cladence';
import { createPerTreeInputs, createTreeInput } from '../../analysis/inputs.js';
import { corrTestKind, perTreeCorrTestKind } from '../../analysis/kinds/corrtest.js';
import { formatNameLines } from '../../analysis/outgroup.js';
import { isRunPending, startRun } from '../../analysis/runs.js';
import type { Dataset } from '../../analysis/types.js';
import { Card } from '../../components/card.js';
import { type Choices, Field, LoadButton, SeedField, Select, TextArea } from '../../components/fields.js';
import { Form } from '../../components/form.js';
import { createDraft, FieldError, type FormValues, omitUndefined } from '../../components/form-values.js';
import { corrTestFormId } from './draft.js';

export const formatOutgroupField = (outgroup: CorrTestOptions['outgroup'] = '') =>
  typeof outgroup === 'string' ? outgroup : formatNameLines(outgroup);

export function OutgroupField({ isRooted, hint }: { isRooted: boolean; hint: string }) {
  const requirement = isRooted ? 'Optional, as the tree is rooted.' : 'Needed, as the tree is unrooted.';
  return (
    <div class="stack tight">
      <TextArea label="Outgroup" name="outgroup" hint={`${requirement} ${hint} It is dropped after rooting.`} />
      <LoadButton
        name="outgroup"
        label="Load a list or MEGA groups file"
        decode={(bytes) => formatNameLines(parseNames(bytes))}
      />
    </div>
  );
}

export function parseOutgroup(values: FormValues, isRooted: boolean): string | undefined {
  const outgroup = values.getText('outgroup');
  if (!isRooted && !outgroup) throw new FieldError('outgroup', 'needs a name, as the tree is unrooted.');
  return outgroup || undefined;
}

const sisterChoices: Choices = [
  ['symmetric', 'Both ways round'],
  ['as-written', 'As in the file, like the authors’ script'],
  ['resampled', 'In random orders'],
];

/** Runs in full on the shown tree. In a set, every tree also gets its score. */
function runCorrTest({ trees, shownIndex, summary }: Dataset, values: FormValues) {
  const shared = omitUndefined({
    outgroup: parseOutgroup(values, summary.rooted),
    sisters: values.getText('sisters') as CorrTestOptions['sisters'],
    seed: values.getSeed(),
  });
  const options = omitUndefined({
    ...shared,
    replicates: values.getNumber('replicates'),
    minCladeTips: values.getNumber('minCladeTips'),
  });
  if (trees.length > 1)
    startRun({ kind: perTreeCorrTestKind, inputs: createPerTreeInputs('corrTest'), options: shared });
  return startRun({ kind: corrTestKind, inputs: [createTreeInput(shownIndex)], options });
}

export function CorrTestForm({ dataset, lastOptions }: { dataset: Dataset; lastOptions: CorrTestOptions | undefined }) {
  const { outgroup, sisters, replicates = lastOptions ? 0 : 1000, minCladeTips } = lastOptions ?? {};
  return (
    <Card title="Settings">
      <Form
        id={corrTestFormId}
        defaults={createDraft({ outgroup: formatOutgroupField(outgroup), sisters, replicates, minCladeTips })}
        action="Run CorrTest"
        errorFields={{ 'unknown-tip': 'outgroup', unrooted: 'outgroup' }}
        busy={isRunPending(corrTestKind, [createTreeInput(dataset.shownIndex)])}
        onSubmit={(values) => runCorrTest(dataset, values)}
      >
        <OutgroupField isRooted={dataset.summary.rooted} hint="Type tip names, or choose a clade in the Tree view." />
        <Field
          label="Simulations for a P-value"
          name="replicates"
          hint="Of this tree with independent rates. 0 for none."
        />
        <details>
          <summary>More options</summary>
          <Select label="Take sister pairs" name="sisters" choices={sisterChoices} />
          <Field
            label="Smallest clade to score"
            name="minCladeTips"
            hint="In tips. Leave blank to score only the whole tree."
          />
          <SeedField />
        </details>
      </Form>
    </Card>
  );
}
