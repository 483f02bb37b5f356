import { listEditDescriptions } from '../../analysis/dataset.js';
import { startEdit } from '../../analysis/edits.js';
import { formatOutgroup } from '../../analysis/outgroup.js';
import type { Dataset, Edit } from '../../analysis/types.js';
import { Card } from '../../components/card.js';
import { Checkbox, Field, TextArea } from '../../components/fields.js';
import { Form } from '../../components/form.js';
import type { FormValues } from '../../components/form-values.js';
import { formatList, formatNames } from '../../format.js';

const namesHint = 'One name a line, or with commas between.';
const tipErrorFields = { 'unknown-tip': 'tips' };

/** `name` describes the outgroup in the methods text. */
export function createOutgroupEdit(outgroup: string | string[], name: string, keepsOutgroup = false): Edit {
  const description = `rooted the tree on the outgroup (${name})${keepsOutgroup ? ', which we kept' : ' and removed it'}`;
  return { call: keepsOutgroup ? 'reroot' : 'dropOutgroup', options: { outgroup }, description };
}

function RootForms() {
  const rootOnOutgroup = (values: FormValues) => {
    values.getRequiredNames('tips');
    // The library reads the text itself, so that a MEGA groups file works here too.
    const outgroup = values.getText('tips');
    return startEdit(createOutgroupEdit(outgroup, formatOutgroup(outgroup), values.isChecked('keep')));
  };
  const rootAtMidpoint = () =>
    startEdit({ call: 'reroot', options: { midpoint: true }, description: 'rooted the tree at its midpoint' });
  return (
    <>
      <Form action="Root on the outgroup" inline errorFields={tipErrorFields} onSubmit={rootOnOutgroup}>
        <TextArea
          label="Outgroup"
          name="tips"
          option="outgroup"
          hint={`${namesHint} You can also click it on the tree.`}
        />
        <Checkbox name="keep" label="Keep the outgroup in the analyses" />
      </Form>
      <Form action="Root at the midpoint" inline onSubmit={rootAtMidpoint} />
    </>
  );
}

function DropForm() {
  const dropTips = (values: FormValues) => {
    const tips = values.getRequiredNames('tips');
    return startEdit({ call: 'dropTips', options: { tips }, description: `dropped ${formatNames(tips)}` });
  };
  return (
    <Form action="Drop these tips" inline errorFields={tipErrorFields} onSubmit={dropTips}>
      <TextArea label="Tips to drop" name="tips" hint={namesHint} />
    </Form>
  );
}

function DropExtinctForm() {
  const description = 'dropped the tips that do not reach the present';
  return (
    <>
      <p class="quiet">For a dated tree with fossils or sampled ancestors. It leaves the tree of living species.</p>
      <Form
        action="Drop the extinct tips"
        inline
        onSubmit={() => startEdit({ call: 'dropExtinctTips', options: {}, description })}
      />
    </>
  );
}

function RescaleForms() {
  const setHeight = (values: FormValues) => {
    const height = values.getRequiredNumber('height');
    return startEdit({ call: 'rescale', options: { height }, description: `rescaled to a crown age of ${height}` });
  };
  const multiplyLengths = (values: FormValues) => {
    const factor = values.getRequiredNumber('factor');
    return startEdit({ call: 'rescale', options: { factor }, description: `multiplied branch lengths by ${factor}` });
  };
  return (
    <>
      <Form action="Set the age" inline onSubmit={setHeight}>
        <Field label="Crown age" name="height" />
      </Form>
      <Form action="Multiply the lengths" inline onSubmit={multiplyLengths}>
        <Field label="Factor" name="factor" />
      </Form>
    </>
  );
}

function UltrametricForm() {
  const description = 'made the tree ultrametric by placing each node at its mean distance from its tips';
  const levelTips = (values: FormValues) =>
    startEdit({ call: 'makeUltrametric', options: { tolerance: values.getNumberOrPercent('tolerance') }, description });
  return (
    <>
      <p class="quiet">
        This corrects rounding in a dated tree. It is refused if the tips’ depths differ by more than the tolerance, as
        they do with fossils or with lengths in substitutions.
      </p>
      <Form action="Level the tips" inline onSubmit={levelTips}>
        <Field label="Tolerance" name="tolerance" placeholder="5%" />
      </Form>
    </>
  );
}

const editForms = {
  root: ['Root on an outgroup', RootForms],
  drop: ['Drop tips', DropForm],
  dropExtinct: ['Drop extinct tips', DropExtinctForm],
  rescale: ['Rescale', RescaleForms],
  ultrametric: ['Make ultrametric', UltrametricForm],
} as const;

export type EditFormName = keyof typeof editForms;

export function EditForm({ name }: { name: EditFormName }) {
  const [title, Content] = editForms[name];
  return (
    <details>
      <summary>{title}</summary>
      <Content />
    </details>
  );
}

export function EditCard({ dataset }: { dataset: Dataset }) {
  const descriptions = listEditDescriptions(dataset);
  return (
    <Card title={dataset.trees.length > 1 ? 'Edit every tree' : 'Edit'}>
      <div>
        {Object.keys(editForms).map((name) => (
          <EditForm key={name} name={name as EditFormName} />
        ))}
      </div>
      {descriptions.length > 0 && <p class="quiet">So far: we {formatList(descriptions)}.</p>}
    </Card>
  );
}
