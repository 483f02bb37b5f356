import { CladenceError, dropOutgroup } from 'cladence';
import { getShownTree } from '../../analysis/dataset.js';
import { createTreeInput } from '../../analysis/inputs.js';
import { datingKind } from '../../analysis/kinds/dating.js';
import { isRunPending, startRun } from '../../analysis/runs.js';
import type { Dataset, Draft } from '../../analysis/types.js';
import { Card } from '../../components/card.js';
import { Field, LoadButton, SeedField, TextArea } from '../../components/fields.js';
import { Form } from '../../components/form.js';
import { FieldError, type FormValues, omitUndefined } from '../../components/form-values.js';
import { formatError } from '../../components/messages.js';
import { OutgroupField, parseOutgroup } from '../corrtest/form.js';
import { formatCalibrations, parseCalibrations, readCalibrations } from './calibration-text.js';

export const datingFormId = 'dating';

/** Counts calibrations from 1, as their table on the page does. */
const formatCalibrationError = (error: unknown) =>
  formatError(error).replace(
    /“?(?:options\.)?calibrations\[(\d+)\](\.tips)?”?\.?/g,
    (_, index) => `calibration ${Number(index) + 1}`,
  );

const isCalibrationError = (error: unknown) =>
  error instanceof CladenceError && (error.code === 'unknown-tip' || error.option?.startsWith('calibrations'));

async function startDating(dataset: Dataset, values: FormValues) {
  const { shownIndex, summary } = dataset;
  const outgroup = parseOutgroup(values, summary.rooted);
  // An unknown tip's error names no option, so the outgroup is checked on its own.
  if (outgroup) {
    await dropOutgroup(getShownTree(dataset), { outgroup }).catch((error) => {
      throw new FieldError('outgroup', `cannot be used. ${formatError(error)}`);
    });
  }
  const calibrations = await parseCalibrations(values.getText('calibrations')).catch((error) => {
    throw new FieldError('calibrations', `cannot be read. ${formatError(error)}`);
  });
  const options = omitUndefined({
    outgroup,
    calibrations,
    sites: values.getNumber('sites'),
    replicates: values.getNumber('replicates'),
    seed: values.getSeed(),
  });
  const failure = await startRun({ kind: datingKind, inputs: [createTreeInput(shownIndex)], options });
  if (failure && isCalibrationError(failure.error))
    failure.error = new FieldError('calibrations', `cannot be used: ${formatCalibrationError(failure.error)}`);
  return failure;
}

export function DatingForm({ dataset, defaults }: { dataset: Dataset; defaults: Draft }) {
  return (
    <Card title="Settings">
      <Form
        id={datingFormId}
        defaults={defaults}
        action="Date the tree"
        busy={isRunPending(datingKind, [createTreeInput(dataset.shownIndex)])}
        onSubmit={(values) => startDating(dataset, values)}
      >
        <OutgroupField isRooted={dataset.summary.rooted} hint="Type tip names, or choose a clade on the tree." />
        <div class="stack tight">
          <TextArea
            label="Calibrations"
            name="calibrations"
            placeholder="tip, tip, minimum, maximum"
            hint="Choose them on the tree, or type one a line: two tips and the bounds on the age of their common ancestor. One bound may be blank. With none, the root’s age is 1."
          />
          <LoadButton
            name="calibrations"
            label="Load a table of calibrations"
            decode={async (bytes) => formatCalibrations(await readCalibrations(bytes))}
          />
        </div>
        <details>
          <summary>More options</summary>
          <Field
            label="Sites in the alignment"
            name="sites"
            hint="Leave blank to estimate the sampling noise from the tree."
          />
          <Field label="Simulations for the intervals" name="replicates" placeholder="399" />
          <SeedField />
        </details>
      </Form>
    </Card>
  );
}
