import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';
import { reportFailure } from '../analysis/jobs.js';
import { joinText } from '../format.js';
import { Term } from '../help/term.js';
import { useFilePicker } from './file-picker.js';
import { ErrorText, useForm } from './form.js';
import { formatFieldValue } from './form-values.js';

interface FieldProps {
  label: string;
  name: string;
  /** The path of the library's option whose errors belong here. Default: `name`. */
  option?: string;
  hint?: string | undefined;
  /** The glossary entry that the hint links to. */
  term?: string;
  /** The value until the form's draft or defaults give one. */
  initial?: number | string | readonly number[] | undefined;
  placeholder?: string;
}

type InputEvent = { currentTarget: { value: string } };

function LabelledControl({
  label,
  name,
  option,
  hint,
  term,
  initial,
  placeholder,
  render,
}: FieldProps & { render(attributes: object): ComponentChildren }) {
  const id = useId();
  const { fields, setFields, error } = useForm();
  const message = error?.field === name ? error.message : undefined;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {render({
        id,
        name,
        placeholder,
        value: fields[name] ?? formatFieldValue(initial),
        onInput: ({ currentTarget }: InputEvent) => setFields({ [name]: currentTarget.value }),
        'data-option': option,
        'aria-invalid': message ? true : undefined,
        'aria-describedby': joinText([message && `${id}-error`, hint && `${id}-hint`]) || undefined,
      })}
      {message && <ErrorText id={`${id}-error`} message={message} />}
      {hint && (
        <small id={`${id}-hint`}>
          {hint} {term && <Term name={term}>Explain</Term>}
        </small>
      )}
    </div>
  );
}

/** A text input even for numbers, because a number input silently drops a decimal comma. */
export function Field(props: FieldProps) {
  return (
    <LabelledControl {...props} render={(attributes) => <input type="text" autocomplete="off" {...attributes} />} />
  );
}

export function TextArea(props: FieldProps) {
  return (
    <LabelledControl
      {...props}
      render={(attributes) => <textarea rows={3} spellcheck={false} wrap="off" {...attributes} />}
    />
  );
}

export type Choices = readonly (readonly [value: string, label: string, hint?: string])[];

export function Select({ choices, initial = choices[0]?.[0], ...props }: FieldProps & { choices: Choices }) {
  const render = (attributes: object) => (
    <select {...attributes}>
      {choices.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
  return <LabelledControl {...props} initial={initial} render={render} />;
}

interface ChoiceProps {
  type: 'checkbox' | 'radio';
  name: string;
  value?: string;
  label: ComponentChildren;
  hint?: string | undefined;
  checked: boolean;
  onChange(checked: boolean): void;
}

/** A checkbox or radio button whose state is held by the caller. */
export function Choice({ type, label, hint, onChange, ...attributes }: ChoiceProps) {
  return (
    <label class="choice">
      <input
        type={type as 'checkbox'}
        {...attributes}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      <span>
        {label} {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

function ChoiceError({ name }: { name: string }) {
  const { error } = useForm();
  return error?.field === name ? <ErrorText message={error.message} /> : null;
}

export function Checkbox({
  name,
  label,
  hint,
  initial = false,
}: Pick<FieldProps, 'name' | 'label' | 'hint'> & { initial?: boolean }) {
  const { fields, setFields } = useForm();
  const checked = fields[name] === undefined ? initial : fields[name] !== '';
  return (
    <>
      <Choice
        type="checkbox"
        {...{ name, label, hint, checked }}
        onChange={(isChecked) => setFields({ [name]: isChecked ? 'on' : '' })}
      />
      <ChoiceError name={name} />
    </>
  );
}

/** With no `initial`, nothing is selected until the user answers. */
export function RadioGroup({ name, label, choices, initial }: FieldProps & { choices: Choices }) {
  const { fields, setFields } = useForm();
  return (
    <fieldset>
      <legend>{label}</legend>
      {choices.map(([value, text, hint]) => (
        <Choice
          key={value}
          type="radio"
          {...{ name, value, hint }}
          label={text}
          checked={(fields[name] ?? initial) === value}
          onChange={() => setFields({ [name]: value })}
        />
      ))}
      <ChoiceError name={name} />
    </fieldset>
  );
}

export const SeedField = () => <Field label="Seed" name="seed" placeholder="random" />;

const maxLoadedBytes = 5e6;

/** Passes the decoded text of `file` to `onText`, or reports the failure. */
export async function loadFile(file: File, decode: LoadButtonProps['decode'], onText: (text: string) => void) {
  try {
    if (file.size > maxLoadedBytes) throw new Error(`The file is larger than ${maxLoadedBytes / 1e6} MB.`);
    onText(await decode(new Uint8Array(await file.arrayBuffer())));
  } catch (error) {
    reportFailure(`Loading ${file.name}`, error);
  }
}

interface LoadButtonProps {
  /** The field that is filled. */
  name: string;
  label: string;
  /** Converts the file to the field's text. */
  decode(bytes: Uint8Array): string | Promise<string>;
}

/** Fills a field from a file. The text becomes part of the form's draft, and so is saved. */
export function LoadButton({ name, label, decode }: LoadButtonProps) {
  const { setFields } = useForm();
  const [fileInput, pickFile] = useFilePicker();
  const load = (file: File) => loadFile(file, decode, (text) => setFields({ [name]: text }));
  return (
    <div class="actions">
      <button type="button" class="small" onClick={() => pickFile(load)}>
        {label}
      </button>
      {fileInput}
    </div>
  );
}
