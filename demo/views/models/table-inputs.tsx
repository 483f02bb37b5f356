// Inputs for the model settings that are tables: a trait, a covariate and sampling by clade.
import {
  type CladeFraction,
  CladenceError,
  extractCovariate,
  type ModelSettings,
  readTable,
  type Table,
  type Traits,
} from 'cladence';
import type { ComponentChildren } from 'preact';
import { listStates } from '../../analysis/fits.js';
import {
  extractCladeFractions,
  extractDatasetTraits,
  formatCladeTable,
  formatTable,
  formatTraitTable,
} from '../../analysis/tables.js';
import type { Dataset, Draft } from '../../analysis/types.js';
import { Warnings } from '../../components/card.js';
import { LoadButton, loadFile, Select, TextArea } from '../../components/fields.js';
import { useForm } from '../../components/form.js';
import { FieldError, FormValues } from '../../components/form-values.js';
import { useAsyncValue } from '../../components/hooks.js';
import { formatError, formatMessage } from '../../components/messages.js';
import { formatCount, formatInterval, formatNames } from '../../format.js';
import type { SettingInput } from './settings.js';

type Extractor<Value> = (table: Table, column: string | undefined) => Value;
type Covariate = NonNullable<ModelSettings['covariate']>;

const getColumnField = (name: string) => `${name}.column`;
const getStatesField = (name: string) => `${name}.states`;

/** With two columns, one holds the names or ages and the other the values. */
const needsColumn = ({ columns }: Table) => columns.length > 2;

/** Returns `undefined` if the field `name` is blank. */
async function parseTable<Value>(values: FormValues, name: string, extract: Extractor<Value>) {
  if (!values.getText(name)) return undefined;
  try {
    const table = await readTable(values.getRawText(name));
    const column = values.getText(getColumnField(name));
    return extract(table, needsColumn(table) && table.columns.includes(column) ? column : undefined);
  } catch (error) {
    if (error instanceof CladenceError && error.option === 'column' && error.reason) {
      throw new FieldError(getColumnField(name), formatMessage(error.reason));
    }
    throw new FieldError(name, `cannot be used. ${formatError(error)}`);
  }
}

/** Returns the value of the table as it is typed, or `undefined` while it is invalid. The form reports that on submit. */
function useTableValue<Value>(fields: Draft, name: string, extract: Extractor<Value>, dataset?: Dataset) {
  const dependencies = [fields[name], fields[getColumnField(name)], dataset?.trees];
  return useAsyncValue(() => parseTable(new FormValues(fields), name, extract), dependencies).value;
}

export const useTraitTable = (fields: Draft, dataset: Dataset) =>
  useTableValue(fields, 'traits', (table, column) => extractDatasetTraits(table, dataset, column), dataset);

/** Converts a file in any encoding and dialect to tab-separated text. */
async function decodeTable(bytes: Uint8Array): Promise<string> {
  const { columns, rows } = await readTable(bytes);
  return formatTable(
    columns,
    rows.map((row) => columns.map((column) => row[column])),
  );
}

interface TableFieldProps {
  name: string;
  label: string;
  hint: string;
  placeholder: string;
  loadLabel: string;
  /** Without it, no column is chosen. */
  columnLabel?: string;
  children?: ComponentChildren;
}

function TableField({ loadLabel, columnLabel, children, ...field }: TableFieldProps) {
  const { name } = field;
  const { fields, setFields } = useForm();
  const table = useTableValue({ [name]: fields[name] ?? '' }, name, (value) => value);
  const loadDroppedFile = (event: DragEvent) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    loadFile(file, decodeTable, (text) => setFields({ [name]: text }));
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the load button is the keyboard's equivalent of a drop
    <div class="table-field" onDrop={loadDroppedFile}>
      <TextArea {...field} />
      <LoadButton name={name} label={loadLabel} decode={decodeTable} />
      {columnLabel && table && needsColumn(table) && (
        <Select
          name={getColumnField(name)}
          label={columnLabel}
          choices={[['', 'Choose a column'], ...table.columns.map((column) => [column, column] as const)]}
        />
      )}
      {children}
    </div>
  );
}

function describeTraits(traits: Traits): string {
  const groups = Map.groupBy(Object.values(traits), (state) => state);
  const counts = listStates(traits).map((state) => `${state} (${formatCount(groups.get(state)?.length ?? 0, 'tip')})`);
  return `States: ${formatNames(counts)}.`;
}

function TraitControl({ name, label, dataset }: { name: string; label: string; dataset: Dataset }) {
  const result = useTraitTable(useForm().fields, dataset);
  return (
    <TableField
      {...{ name, label }}
      hint="Paste or drop a table of tip names and states, with a header. NA, ? or an empty cell is unknown."
      placeholder={'tip,habit\nAcer_rubrum,tree'}
      loadLabel="Load a trait table"
      columnLabel="Column of states"
    >
      {result && <small role="status">{describeTraits(result.traits)}</small>}
      <Warnings warnings={result?.warnings ?? []} />
    </TableField>
  );
}

/** Without a dataset, as in Simulate, there are no tips, and the input takes only the names of the states. */
export const traitsInput: SettingInput = {
  Control: ({ setting: { name, label }, dataset }) =>
    dataset ? (
      <TraitControl {...{ name, label, dataset }} />
    ) : (
      <TextArea
        name={getStatesField(name)}
        option={name}
        label="State names"
        hint="One on each line. Lists of rates follow their sorted order. Leave blank for 0, 1 and so on."
      />
    ),
  async parse(values, name, dataset) {
    if (dataset)
      return parseTable(values, name, (table, column) => extractDatasetTraits(table, dataset, column).traits);
    const text = values.getText(getStatesField(name));
    return text ? Object.fromEntries(text.split(/\s*\n\s*/).map((state) => [state, state])) : undefined;
  },
  format: (traits, name) => ({
    [name]: formatTraitTable(traits as Traits),
    [getStatesField(name)]: listStates(traits as Traits).join('\n'),
  }),
  isData: true,
};

const extractCovariateColumn: Extractor<Covariate> = (table, column) => extractCovariate(table, { column });

export const covariateInput: SettingInput = {
  Control: function CovariateControl({ setting: { name, label } }) {
    const ages = useTableValue(useForm().fields, name, extractCovariateColumn)?.ages ?? [];
    return (
      <TableField
        {...{ name, label }}
        hint="Paste or drop a table of ages, in the tree’s unit, and values such as temperature. It must span the tree."
        placeholder={'age,temperature\n0,14\n50,27'}
        loadLabel="Load a covariate table"
        columnLabel="Column of values"
      >
        {ages.length > 0 && (
          <small role="status">
            {formatCount(ages.length, 'value')}, at ages {formatInterval([ages[0] ?? 0, ages[ages.length - 1] ?? 0])}.
          </small>
        )}
      </TableField>
    );
  },
  parse: (values, name) => parseTable(values, name, extractCovariateColumn),
  format(value, name) {
    const { ages, values } = value as Covariate;
    const rows = Array.from(ages, (age, index) => [age, values[index]]);
    return { [name]: formatTable(['age', 'value'], rows) };
  },
  isData: true,
};

/** Sampling by clade cannot be simulated, so the input needs a dataset. */
export const cladesInput: SettingInput = {
  Control: ({ setting: { name, label }, dataset }) =>
    dataset && (
      <TableField
        {...{ name, label }}
        hint="A row gives the sampled fraction of the smallest clade that holds its tips. The rest of the tree follows the answer above."
        placeholder={'tip1,tip2,fraction\nAcer_rubrum,Acer_negundo,0.4'}
        loadLabel="Load a table of clades"
      />
    ),
  parse: (values, name) => parseTable(values, name, extractCladeFractions),
  format: (clades, name) => ({ [name]: formatCladeTable(clades as CladeFraction[]) }),
};
