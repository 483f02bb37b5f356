import type { ComponentChildren } from 'preact';
import type { JobFailure } from '../../analysis/jobs.js';
import { Field, SeedField } from '../../components/fields.js';
import { Form } from '../../components/form.js';
import type { FormValues } from '../../components/form-values.js';

export const defaultReplicateCount = 1000;

interface ReplicateFormProps {
  id: string;
  action: string;
  busy: boolean;
  lastOptions: { replicates?: number | undefined } | undefined;
  onSubmit(options: { replicates: number; seed: number }, values: FormValues): Promise<JobFailure | undefined>;
  children?: ComponentChildren;
}

export function ReplicateForm({ lastOptions, onSubmit, children, ...formProps }: ReplicateFormProps) {
  const submit = (values: FormValues) =>
    onSubmit({ replicates: values.getRequiredNumber('replicates'), seed: values.getSeed() }, values);
  return (
    <Form {...formProps} inline onSubmit={submit}>
      {children}
      <Field label="Replicates" name="replicates" initial={lastOptions?.replicates ?? defaultReplicateCount} />
      <SeedField />
    </Form>
  );
}
