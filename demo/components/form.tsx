import { CladenceError } from 'cladence';
import { type ComponentChildren, createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { failure, type JobFailure } from '../analysis/jobs.js';
import { drafts, updateDraft } from '../analysis/store.js';
import type { Draft } from '../analysis/types.js';
import { FieldError, FormValues } from './form-values.js';
import { useIsReport } from './hooks.js';
import { formatError, formatMessage } from './messages.js';

interface FormError {
  /** The name of the field at which it is shown. Without one, it is shown at the button. */
  field?: string | undefined;
  message: string;
}

interface FormState {
  /** The draft over the defaults. A field that is in neither has its own `initial`. */
  fields: Draft;
  setFields(fields: Draft): void;
  error: FormError | undefined;
}

const FormContext = createContext<FormState>({ fields: {}, setFields() {}, error: undefined });

/** For a component inside a `Form` that depends on other fields, or sets them. */
export const useForm = () => useContext(FormContext);

interface FormProps {
  /** With an id, what is typed outlives the view and is saved with the analysis. */
  id?: string;
  /** Usually the options of the last run. */
  defaults?: Draft | undefined;
  /** If it returns a job's promise, the form shows the job's failure. */
  onSubmit(values: FormValues): Promise<JobFailure | undefined> | undefined;
  /** The submit button's text. */
  action: string;
  /** The field for each error code that names no option. */
  errorFields?: Record<string, string>;
  busy?: boolean;
  /** Sets the fields and the button in one row. */
  inline?: boolean;
  children?: ComponentChildren;
}

const listControls = (form: HTMLFormElement) => [...form.querySelectorAll<HTMLInputElement>('[name]')];

/** Finds the control for an option path such as `sampling[0].totalSpecies`: by its indexed name, or else by the longest matching suffix. */
function findOptionControl(form: HTMLFormElement, option: string): HTMLInputElement | undefined {
  const exactMatch = listControls(form).find(({ name }) => name === option && name.includes('['));
  if (exactMatch) return exactMatch;
  const path = `.${option.replace(/\[\d+\]/g, '')}`;
  const getOption = (control: HTMLInputElement) => control.dataset.option ?? control.name;
  return listControls(form)
    .filter((control) => path.endsWith(`.${getOption(control)}`))
    .sort((a, b) => getOption(b).length - getOption(a).length)[0];
}

function locateError(form: HTMLFormElement, error: unknown, errorFields: Record<string, string>): FormError {
  const findControl = (name: string | undefined) => listControls(form).find((control) => control.name === name);
  const createError = (control: HTMLInputElement | undefined, reason: string) => {
    const label = control?.matches('.choice *')
      ? control.closest('fieldset')?.querySelector('legend')
      : control?.labels?.[0];
    return { field: control?.name, message: label ? `“${label.textContent}” ${reason}` : reason };
  };
  if (error instanceof FieldError) return createError(findControl(error.field), error.message);
  if (!(error instanceof CladenceError)) return { message: formatError(error) };
  const control = error.option ? findOptionControl(form, error.option) : undefined;
  if (control && error.reason) return createError(control, formatMessage(error.reason));
  return { field: findControl(errorFields[error.code])?.name, message: formatError(error) };
}

export function Form({ id, defaults, onSubmit, action, errorFields = {}, busy, inline, children }: FormProps) {
  const element = useRef<HTMLFormElement>(null);
  const [localDraft, setLocalDraft] = useState<Draft>({});
  const [error, setError] = useState<FormError>();
  useEffect(() => {
    const control = element.current && listControls(element.current).find(({ name }) => name === error?.field);
    control?.closest('details')?.setAttribute('open', '');
    control?.focus();
  }, [error]);
  if (useIsReport()) return null;
  const state: FormState = {
    fields: { ...defaults, ...(id ? drafts.value[id] : localDraft) },
    setFields: (fields) => (id ? updateDraft(id, fields) : setLocalDraft((draft) => ({ ...draft, ...fields }))),
    error,
  };
  const submit = async (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    setError(undefined);
    try {
      const jobFailure = await onSubmit(new FormValues(Object.fromEntries(new FormData(form)) as Draft));
      // If the user has left the view, the failure stays in the dock.
      if (!jobFailure || !form.isConnected) return;
      if (failure.peek() === jobFailure) failure.value = undefined;
      setError(locateError(form, jobFailure.error, errorFields));
    } catch (cause) {
      setError(locateError(form, cause, errorFields));
    }
  };
  return (
    <form ref={element} class={inline ? 'inline' : undefined} onSubmit={submit}>
      <FormContext.Provider value={state}>{children}</FormContext.Provider>
      <button type="submit" class={inline ? undefined : 'primary'} aria-busy={busy}>
        {action}
      </button>
      {error && !error.field && <ErrorText message={error.message} />}
    </form>
  );
}

export function ErrorText({ id, message }: { id?: string; message: string }) {
  return (
    <p id={id} class="error" role="alert">
      {message}
    </p>
  );
}
