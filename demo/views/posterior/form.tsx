import { type PosteriorOptions, type Prior, priorParameterNames } from 'cladence';
import type { Quantity } from '../../analysis/fits.js';
import type { JobFailure } from '../../analysis/jobs.js';
import { type Choices, Field, SeedField, Select } from '../../components/fields.js';
import { Form, useForm } from '../../components/form.js';
import { type FormValues, omitUndefined } from '../../components/form-values.js';

export type SamplerOptions = Pick<PosteriorOptions, 'priors' | 'samples' | 'maxEvaluations' | 'seed'>;

const distributionChoices: Choices = [
  ['', 'default'],
  ...Object.keys(priorParameterNames).map((distribution) => [distribution, distribution] as const),
];

const listPriorFields = (distribution = ''): readonly string[] =>
  Object.hasOwn(priorParameterNames, distribution) ? priorParameterNames[distribution as Prior['distribution']] : [];

/** Field names are the library's option paths, so that its errors are shown at their fields. */
const getFieldName = (parameter: string, field?: string) => `priors.${parameter}${field ? `.${field}` : ''}`;

function PriorFields({ parameter: { name, label } }: { parameter: Quantity }) {
  const distribution = useForm().fields[getFieldName(name)];
  return (
    <div class="prior">
      <Select label={`Prior of ${label}`} name={getFieldName(name)} choices={distributionChoices} />
      {listPriorFields(distribution).map((field) => (
        <Field key={field} label={`${field} for ${label}`} name={getFieldName(name, field)} />
      ))}
    </div>
  );
}

function parseSamplerOptions(values: FormValues, parameters: readonly Quantity[]): SamplerOptions {
  const priors = parameters.flatMap(({ name }) => {
    const distribution = values.getText(getFieldName(name));
    const fields = listPriorFields(distribution).map((field) => [
      field,
      values.getRequiredNumber(getFieldName(name, field)),
    ]);
    return distribution ? [[name, { distribution, ...Object.fromEntries(fields) } as Prior] as const] : [];
  });
  return omitUndefined({
    priors: priors.length > 0 ? Object.fromEntries(priors) : undefined,
    samples: values.getNumber('samples'),
    maxEvaluations: values.getNumber('maxEvaluations'),
    seed: values.getSeed(),
  });
}

interface PosteriorFormProps {
  id: string;
  /** The free parameters. */
  parameters: readonly Quantity[];
  busy: boolean;
  onSubmit(options: SamplerOptions): Promise<JobFailure | undefined>;
}

export function PosteriorForm({ id, parameters, busy, onSubmit }: PosteriorFormProps) {
  const submit = (values: FormValues) => onSubmit(parseSamplerOptions(values, parameters));
  return (
    <Form id={id} action="Sample the posterior" busy={busy} inline onSubmit={submit}>
      <details class="priors">
        <summary>Priors and sampler options</summary>
        {parameters.map((parameter) => (
          <PriorFields key={parameter.name} parameter={parameter} />
        ))}
        <div class="prior">
          <Field label="Effective sample size" name="samples" placeholder="2000" />
          <Field label="Max evaluations" name="maxEvaluations" placeholder="1000000" />
          <SeedField />
        </div>
      </details>
    </Form>
  );
}
