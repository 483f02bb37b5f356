import { signal } from '@preact/signals';
import type { ComparedFit, CompareOptions, Condition, Criterion, ModelName } from 'cladence';
import { useMemo, useState } from 'preact/hooks';
import { catalog, findModel, listSettings } from '../../analysis/catalog.js';
import { getPoolingOptions, isPerTree } from '../../analysis/dataset.js';
import { hypothesisTexts } from '../../analysis/hypotheses.js';
import { allTrees, createPerTreeInputs } from '../../analysis/inputs.js';
import { comparisonKind, perTreeComparisonKind } from '../../analysis/kinds/comparison.js';
import { modelsFormId } from '../../analysis/models-draft.js';
import { isRunPending, startRun } from '../../analysis/runs.js';
import { drafts } from '../../analysis/store.js';
import type { Dataset, Draft } from '../../analysis/types.js';
import { Card } from '../../components/card.js';
import { Checkbox, Field, RadioGroup, Select } from '../../components/fields.js';
import { Form, useForm } from '../../components/form.js';
import { createDraft, FieldError, type FormValues, omitUndefined } from '../../components/form-values.js';
import { conditionNames, criterionNames, formatList } from '../../format.js';
import { formatSamplingDraft, parseSampling, SamplingQuestions } from './sampling.js';
import { formatSettings, isDataSetting, parseSettings, SettingFields } from './settings.js';

/** The table so far, while a comparison runs. */
export const partialTable = signal<{ rows: ComparedFit[]; criterion: Criterion }>({ rows: [], criterion: 'aicc' });

const perTreeInputs = createPerTreeInputs('compareModels');

export const isComparisonPending = () =>
  isRunPending(comparisonKind, [allTrees]) || isRunPending(perTreeComparisonKind, perTreeInputs);

function startComparison(dataset: Dataset, options: CompareOptions) {
  const { criterion = 'aicc' } = options;
  partialTable.value = { rows: [], criterion };
  if (isPerTree(dataset)) return startRun({ kind: perTreeComparisonKind, inputs: perTreeInputs, options });
  const onRows = (rows: ComparedFit[]) => {
    partialTable.value = { rows, criterion };
  };
  return startRun({ kind: comparisonKind, inputs: [allTrees], options, callbacks: { onRows } });
}

function parseModels(values: FormValues, settings: object): ModelName[] | undefined {
  if (values.getText('selection') !== 'custom') return undefined;
  const models = values.listSuffixes('model.') as ModelName[];
  if (models.length === 0) throw new FieldError('selection', 'needs at least one ticked model.');
  for (const { title, settingDescriptions } of models.flatMap((model) => findModel(model) ?? [])) {
    const required = settingDescriptions.filter(isDataSetting);
    const [first, ...alternatives] = required;
    if (!first || required.some(({ name }) => name in settings)) continue;
    const others =
      alternatives.length > 0
        ? `, unless you give ${formatList(
            alternatives.map(({ label }) => `“${label}”`),
            'or',
          )}`
        : '';
    throw new FieldError(first.name, `is needed for the model “${title}”${others}.`);
  }
  return models;
}

async function parseOptions(
  values: FormValues,
  dataset: Dataset,
  lastOptions: CompareOptions | undefined,
): Promise<CompareOptions> {
  const sampling = parseSampling(values, dataset);
  const settings = await parseSettings(values, listSettings(), dataset);
  const condition = values.getText('condition') as Condition;
  return omitUndefined({
    models: parseModels(values, settings),
    ...settings,
    sampling,
    criterion: lastOptions?.criterion ?? (values.getText('criterion') as Criterion),
    condition: condition === 'survival' ? undefined : condition,
    stemAge: values.getPerTree('stemAge'),
    resolution: values.getNumber('resolution'),
    ...getPoolingOptions(dataset),
  });
}

function formatOptions(options: CompareOptions, dataset: Dataset): Draft {
  const { models, sampling = [], condition, stemAge, resolution } = options;
  return {
    ...createDraft({ selection: models && 'custom', condition, stemAge, resolution }),
    ...Object.fromEntries(
      (models ?? []).map((model) => [`model.${typeof model === 'string' ? model : model.model}`, 'on']),
    ),
    ...formatSamplingDraft([sampling].flat(), dataset, options.traits),
    ...formatSettings(options, listSettings()),
  };
}

function ModelChoices() {
  const isCustom = useForm().fields.selection === 'custom';
  const groups = Map.groupBy(catalog.value, ({ hypothesis }) => hypothesis as string);
  return (
    <>
      <RadioGroup
        name="selection"
        label="Models to fit"
        initial="default"
        choices={[
          ['default', 'The default set', 'With any model whose data are given below.'],
          ['custom', 'Only those that I tick'],
        ]}
      />
      {isCustom &&
        Object.entries(hypothesisTexts).map(
          ([hypothesis, { title }]) =>
            groups.has(hypothesis) && (
              <fieldset key={hypothesis}>
                <legend>{title}</legend>
                {groups.get(hypothesis)?.map((entry) => (
                  <Checkbox key={entry.model} name={`model.${entry.model}`} label={entry.title} />
                ))}
              </fieldset>
            ),
        )}
    </>
  );
}

export function ComparisonForm({
  dataset,
  lastOptions,
}: {
  dataset: Dataset;
  lastOptions: CompareOptions | undefined;
}) {
  const settings = listSettings();
  const defaults = useMemo(
    () => lastOptions && formatOptions(lastOptions, dataset),
    [lastOptions, dataset, catalog.value],
  );
  const [dataSettings, otherSettings] = [settings.filter(isDataSetting), settings.filter((one) => !isDataSetting(one))];
  // A section that holds a value starts open, so that no value is used unseen.
  const [initialFields] = useState(() => ({ ...defaults, ...drafts.peek()[modelsFormId] }));
  const hasValue = (section: { name: string }[]) => section.some(({ name }) => initialFields[name]);
  const hasOtherOption =
    hasValue([{ name: 'resolution' }, { name: 'stemAge' }, ...otherSettings]) ||
    (initialFields.condition || 'survival') !== 'survival';
  return (
    <Card title={lastOptions ? 'Settings' : 'Before fitting'}>
      <Form
        id={modelsFormId}
        defaults={defaults}
        action="Fit the models"
        busy={isComparisonPending()}
        onSubmit={async (values) => startComparison(dataset, await parseOptions(values, dataset, lastOptions))}
      >
        <SamplingQuestions dataset={dataset} />
        <div>
          <details open={initialFields.selection === 'custom'}>
            <summary>Choose models</summary>
            <ModelChoices />
          </details>
          <details open={hasValue(dataSettings)}>
            <summary>Add data</summary>
            <SettingFields settings={dataSettings} dataset={dataset} />
          </details>
          <details open={hasOtherOption}>
            <summary>More options</summary>
            {!lastOptions && (
              <Select label="Rank by" name="criterion" choices={Object.entries(criterionNames)} initial="aicc" />
            )}
            <Field
              label="Resolution"
              name="resolution"
              placeholder="automatic"
              hint="A branch length. 0 ranks by the whole likelihood."
              term="resolution"
            />
            <Select
              label="Take as given"
              name="condition"
              choices={Object.entries(conditionNames)}
              hint="The same for every model."
              term="condition"
            />
            <Field label="Stem age" name="stemAge" hint="Leave blank to start at the crown." />
            <SettingFields settings={otherSettings} dataset={dataset} />
          </details>
        </div>
      </Form>
    </Card>
  );
}
