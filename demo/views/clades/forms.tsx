import {
  CladenceError,
  extractGroups,
  extractSpeciesTotals,
  type FitCladesOptions,
  type ModelName,
  readTable,
  type SplitCladesOptions,
  type Table,
} from 'cladence';
import { csvFormat } from 'd3-dsv';
import { catalog } from '../../analysis/catalog.js';
import { createCladesInput, createTreeInput } from '../../analysis/inputs.js';
import { type CladeSplitRun, cladeFitsKind, cladeSplitKind } from '../../analysis/kinds/clades.js';
import { isRunPending, startRun } from '../../analysis/runs.js';
import type { Dataset } from '../../analysis/types.js';
import { Card } from '../../components/card.js';
import { Checkbox, Field, LoadButton, RadioGroup, Select, TextArea } from '../../components/fields.js';
import { Form, useForm } from '../../components/form.js';
import { FieldError, type FormValues } from '../../components/form-values.js';
import { formatError } from '../../components/messages.js';
import { formatNumber } from '../../format.js';
import { listSchemes } from '../models/sampling.js';
import { isDataSetting } from '../models/settings.js';

interface TableFieldProps {
  name: string;
  label: string;
  hint: string;
  placeholder: string;
}

async function decodeTable(bytes: Uint8Array): Promise<string> {
  const { rows, columns } = await readTable(bytes);
  return csvFormat(rows, columns);
}

/** The text of a table, and the choice of its column once the table proves to have several. */
function TableField({ name, label, hint, placeholder }: TableFieldProps) {
  const { fields, error } = useForm();
  const columnField = `${name}Column`;
  const hasManyColumns = /^[^\n]*[,;\t][^\n]*[,;\t]/.test(fields[name] ?? '');
  return (
    <div class="stack tight">
      <TextArea {...{ name, label, hint, placeholder }} />
      <LoadButton name={name} label={`Load the ${label.toLowerCase()}`} decode={decodeTable} />
      {(hasManyColumns || fields[columnField] || error?.field === columnField) && (
        <Field name={columnField} label={`Column of the ${label.toLowerCase()}`} />
      )}
    </div>
  );
}

async function parseTableField<Value>(
  values: FormValues,
  name: string,
  extract: (table: Table, options: { column: string | undefined }) => Value,
): Promise<Value> {
  if (!values.getText(name)) throw new FieldError(name, 'needs a table.');
  try {
    return extract(await readTable(values.getText(name)), { column: values.getText(`${name}Column`) || undefined });
  } catch (error) {
    if (error instanceof CladenceError && error.option === 'column' && error.reason)
      throw new FieldError(`${name}Column`, error.reason);
    throw new FieldError(name, `cannot be read. ${formatError(error)}`);
  }
}

async function parseSplitOptions(values: FormValues): Promise<SplitCladesOptions> {
  const minTips = values.getRequiredNumber('minTips');
  const method = values.getText('method');
  if (method === 'age') return { age: values.getRequiredNumber('age'), minTips };
  if (method === 'groups') return { groups: await parseTableField(values, 'groups', extractGroups), minTips };
  return { genus: true, minTips };
}

function SplitFields({ dataset: { summary } }: { dataset: Dataset }) {
  const { method } = useForm().fields;
  return (
    <>
      <RadioGroup
        name="method"
        label="Cut by"
        initial="genus"
        choices={[
          ['genus', 'Genus', 'The first word of each tip’s name.'],
          ['age', 'Age', 'Each lineage alive then becomes a clade.'],
          ['groups', 'A table of groups'],
        ]}
      />
      {method === 'age' && (
        <Field label="Age of the cut" name="age" hint={`The root’s age is ${formatNumber(summary.height)}.`} />
      )}
      {method === 'groups' && (
        <TableField
          name="groups"
          label="Groups"
          placeholder="tip, group"
          hint="A header, then a row for each tip: its name and its group."
        />
      )}
      <Field label="Fewest tips in a clade" name="minTips" initial={10} />
    </>
  );
}

export function SplitForm({ dataset }: { dataset: Dataset }) {
  const inputs = [createTreeInput(dataset.shownIndex)];
  return (
    <Card title="1. Cut the tree">
      <Form
        id="cladeSplit"
        action="Cut the tree"
        errorFields={{ 'unknown-tip': 'groups' }}
        busy={isRunPending(cladeSplitKind, inputs)}
        onSubmit={async (values) =>
          startRun({ kind: cladeSplitKind, inputs, options: await parseSplitOptions(values) })
        }
      >
        <SplitFields dataset={dataset} />
      </Form>
    </Card>
  );
}

async function parseFitOptions(values: FormValues): Promise<FitCladesOptions> {
  const coverage = values.getText('coverage');
  if (!coverage) throw new FieldError('coverage', 'needs an answer, because missing species bias every estimate.');
  const models = values.listSuffixes('model.') as ModelName[];
  if (models.length === 0) throw new FieldError('model.birth-death', 'needs at least one ticked model.');
  const options = { models, fromStem: values.isChecked('fromStem') };
  if (coverage === 'complete') return options;
  const totalSpecies = await parseTableField(values, 'totalSpecies', extractSpeciesTotals);
  return { ...options, totalSpecies, scheme: values.getText('scheme') as FitCladesOptions['scheme'] };
}

function FitFields() {
  const { coverage } = useForm().fields;
  // Stratified sampling needs a cutoff age for each clade.
  const schemes = listSchemes().filter(({ scheme }) => scheme !== 'stratified');
  const models = catalog.value.filter(({ settingDescriptions }) => !settingDescriptions.some(isDataSetting));
  return (
    <>
      <RadioGroup
        name="coverage"
        label="How many living species do the clades have?"
        choices={[
          ['complete', 'Only those in the tree'],
          ['partial', 'More: some are missing'],
        ]}
      />
      {coverage === 'partial' && (
        <>
          <TableField
            name="totalSpecies"
            label="Species totals"
            placeholder="clade, species"
            hint="A header, then a row for each clade: its name and its number of living species. A clade with no row is not fitted."
          />
          <Select
            label="How were the tips chosen?"
            name="scheme"
            choices={schemes.map(({ scheme, label }) => [scheme, label] as const)}
          />
        </>
      )}
      <div>
        <details>
          <summary>Choose models</summary>
          <fieldset>
            <legend>Models to fit</legend>
            {models.map(({ model, title }) => (
              <Checkbox key={model} name={`model.${model}`} label={title} initial={model === 'birth-death'} />
            ))}
          </fieldset>
        </details>
        <details>
          <summary>More options</summary>
          <Checkbox name="fromStem" label="Start each clade at its stem" hint="Otherwise it starts at its crown." />
        </details>
      </div>
    </>
  );
}

export function FitForm({ split }: { split: CladeSplitRun }) {
  const inputs = [createCladesInput(split.id, split.result.clades)];
  return (
    <Card title="2. Fit each clade">
      <Form
        id="cladeFits"
        action="Fit the clades"
        busy={isRunPending(cladeFitsKind, inputs)}
        onSubmit={async (values) => startRun({ kind: cladeFitsKind, inputs, options: await parseFitOptions(values) })}
      >
        <FitFields />
      </Form>
    </Card>
  );
}
