// Inputs for model settings, generated from the library's declarations.
import { describeModels, type ModelSettings, type ParameterDescription } from 'cladence';
import type { ComponentType } from 'preact';
import { useRef } from 'preact/hooks';
import { findModel, listSettingValues, type SettingDescription } from '../../analysis/catalog.js';
import type { Dataset, Draft } from '../../analysis/types.js';
import { Checkbox, Field } from '../../components/fields.js';
import { type FormValues, formatFieldValue, omitUndefined } from '../../components/form-values.js';
import { useAsyncValue } from '../../components/hooks.js';
import { formatMessage } from '../../components/messages.js';
import { cladesInput, covariateInput, traitsInput } from './table-inputs.js';

/** The input for every setting of one kind. Its fields are named `setting.name`, or start with it. */
export interface SettingInput {
  Control: ComponentType<{ setting: SettingDescription; dataset: Dataset | undefined }>;
  /** Returns `undefined` for a blank input, and throws a `FieldError` for an invalid one. It may return a promise. */
  parse(values: FormValues, name: string, dataset: Dataset | undefined): unknown;
  /** The inverse of `parse`. Default: `formatFieldValue` in the field `name`. */
  format?(value: unknown, name: string): Draft;
  /** Whether a model with settings of this kind needs at least one of them. */
  isData?: boolean;
}

const NumberControl: SettingInput['Control'] = ({ setting: { name, label, description } }) => (
  <Field name={name} label={label} hint={formatMessage(description)} />
);

const numberInput: SettingInput = { Control: NumberControl, parse: (values, name) => values.getNumber(name) };

const settingInputs: Record<SettingDescription['kind'], SettingInput> = {
  boolean: {
    Control: ({ setting: { name, label, description } }) => (
      <Checkbox name={name} label={label} hint={formatMessage(description)} />
    ),
    parse: (values, name) => values.isChecked(name) || undefined,
  },
  integer: numberInput,
  number: numberInput,
  ages: {
    Control: ({ setting: { name, label } }) => (
      <Field name={name} label={label} hint="In the tree’s unit of time, with spaces between." />
    ),
    parse: (values, name) => values.getNumbers(name)?.sort((a, b) => a - b),
    isData: true,
  },
  traits: traitsInput,
  covariate: covariateInput,
  clades: cladesInput,
};

export const isDataSetting = ({ kind }: SettingDescription) => settingInputs[kind].isData === true;

export function SettingFields({
  settings,
  dataset,
}: {
  settings: readonly SettingDescription[];
  dataset?: Dataset | undefined;
}) {
  return settings.map((setting) => {
    const { Control } = settingInputs[setting.kind];
    return <Control key={setting.name} setting={setting} dataset={dataset} />;
  });
}

export async function parseSettings(
  values: FormValues,
  settings: readonly SettingDescription[],
  dataset?: Dataset,
): Promise<ModelSettings> {
  const entries = [];
  // In sequence, so that the error is that of the first invalid field.
  for (const { name, kind } of settings) entries.push([name, await settingInputs[kind].parse(values, name, dataset)]);
  return omitUndefined(Object.fromEntries(entries));
}

export function formatSettings(options: object, settings: readonly SettingDescription[]): Draft {
  const drafts = settings.map(({ name, kind }) => {
    const value = (options as Record<string, unknown>)[name];
    if (value === undefined) return {};
    return settingInputs[kind].format?.(value, name) ?? { [name]: formatFieldValue(value) };
  });
  return Object.assign({}, ...drafts);
}

/** Returns a model's parameters under its settings, which may add some. The previous ones stay until the library answers. */
export function useParameterDescriptions(choice: { model: string }): ParameterDescription[] {
  const defaults = findModel(choice.model);
  const settings = Object.fromEntries(listSettingValues(choice).map(({ name, value }) => [name, value]));
  const describe = () =>
    defaults && Object.keys(settings).length > 0 ? describeModels({ model: defaults.model, ...settings }) : [];
  const { value } = useAsyncValue(describe, [defaults, JSON.stringify(settings)]);
  const latest = useRef(defaults);
  if (value || latest.current?.model !== choice.model) latest.current = value?.[0] ?? defaults;
  return latest.current?.parameters ?? [];
}
