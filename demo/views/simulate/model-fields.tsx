import type { ModelDescription, ModelSettings } from 'cladence';
import { useRef } from 'preact/hooks';
import { findModel, type SettingDescription } from '../../analysis/catalog.js';
import type { Draft } from '../../analysis/types.js';
import { Field, Select } from '../../components/fields.js';
import { useForm } from '../../components/form.js';
import { FormValues } from '../../components/form-values.js';
import { useAsyncValue } from '../../components/hooks.js';
import { listSchemes } from '../models/sampling.js';
import { parseSettings, SettingFields, useParameterDescriptions } from '../models/settings.js';
import { getParameterField, type ModelPart } from './options.js';

/** Keeps the last valid settings while text is being typed. The form reports invalid text when it is submitted. */
function useValidSettings(fields: Draft, settings: readonly SettingDescription[]): ModelSettings {
  const texts = Object.entries(fields).filter(([field]) => settings.some(({ name }) => field.startsWith(name)));
  const dependencies = [settings.map(({ name }) => name).join(), JSON.stringify(texts)];
  const { value } = useAsyncValue(() => parseSettings(new FormValues(fields), settings), dependencies);
  const latest = useRef<ModelSettings>({});
  if (value) latest.current = value;
  return latest.current;
}

interface ModelFieldsProps {
  part: ModelPart;
  label: string;
  models: ModelDescription[];
  /** `''` for none, which is then offered as `noneLabel`. */
  initial: string;
  noneLabel?: string;
}

/** A choice of model, with a field for each of its parameters and, for the simulated model itself, its settings. */
export function ModelFields({ part, label, models, initial, noneLabel }: ModelFieldsProps) {
  const { fields } = useForm();
  const model = fields[part] ?? initial;
  const description = findModel(model);
  // `allowDecline` constrains only a fit.
  const settings = ((part === 'model' && description?.settingDescriptions) || []).filter(
    ({ name }) => name !== 'allowDecline',
  );
  const parameters = useParameterDescriptions({ model, ...useValidSettings(fields, settings) });
  const choices = models.map((entry) => [entry.model, entry.title] as const);
  // Descriptions speak of speciation, since that is what the models are fitted to.
  const adaptText = (text: string | undefined) =>
    part === 'extinction'
      ? text
          ?.replace(/speciation/g, 'extinction')
          .replace(/Speciation/g, 'Extinction')
          .replace(/splitting/g, 'dying')
          .replace(/have split/g, 'have died')
          .replace(/\bsplit(s?)\b/g, 'die$1')
      : text;
  return (
    <>
      <Select
        label={label}
        name={part}
        choices={noneLabel ? [['', noneLabel], ...choices] : choices}
        initial={initial}
        hint={adaptText(description?.description)}
      />
      {parameters.map(({ name, description: hint, example }) => (
        <Field
          key={`${model} ${name}`}
          label={name}
          name={getParameterField(part, model, name, Array.isArray(example))}
          option={part === 'model' ? name : `${part}.parameters.${name}`}
          hint={adaptText(hint)}
          initial={example}
        />
      ))}
      <SettingFields settings={settings} />
    </>
  );
}

export function SamplingFields({ model }: { model: ModelDescription }) {
  const supported: readonly string[] = model.samplingSchemes;
  const choices = listSchemes()
    .filter(({ scheme }) => supported.includes(scheme))
    .map(({ scheme, label }) => [scheme, label] as const);
  const { fields } = useForm();
  const scheme = choices.find(([value]) => value === fields.scheme)?.[0];
  const hasTraits = model.settingDescriptions.some(({ kind }) => kind === 'traits');
  if (choices.length === 0) return null;
  return (
    <>
      <Select label="Species in the tree" name="scheme" choices={[['complete', 'Every living species'], ...choices]} />
      {scheme === 'uniform' && (
        <Field
          label="Chance of each"
          name="fraction"
          initial={0.5}
          hint={hasTraits ? 'One number, or one for each state.' : undefined}
        />
      )}
      {scheme && scheme !== 'uniform' && <Field label="Living species in the clade" name="totalSpecies" />}
      {scheme === 'stratified' && <Field label="Cutoff age" name="cutoffAge" />}
    </>
  );
}
