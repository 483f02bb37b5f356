import { parseNames } from 'cladence';
import type { Draft } from '../analysis/types.js';

const decimalPattern = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export const createRandomSeed = () => Math.floor(Math.random() * 1e6);

/** An error that is shown at the field `field`. `reason` completes a sentence whose subject is the field's label. */
export class FieldError extends Error {
  readonly field: string;

  constructor(field: string, reason: string) {
    super(reason);
    this.field = field;
  }
}

/** Parses the text of a form's fields. Each getter throws a `FieldError` for text that it cannot parse. */
export class FormValues {
  readonly #fields: Draft;

  constructor(fields: Draft) {
    this.#fields = fields;
  }

  /** Keeps leading and trailing white space, which in a table may delimit an empty cell. */
  getRawText = (name: string) => this.#fields[name] ?? '';

  getText = (name: string) => this.getRawText(name).trim();

  isChecked = (name: string) => this.getText(name) !== '';

  /** Returns the rest of the name of each field that starts with `prefix`. An unchecked checkbox is not a field. */
  listSuffixes = (prefix: string) =>
    Object.keys(this.#fields)
      .filter((name) => name.startsWith(prefix))
      .map((name) => name.slice(prefix.length));

  getRequiredNames(name: string): string[] {
    const names = this.getText(name) ? parseNames(this.getText(name)) : [];
    if (names.length === 0) throw new FieldError(name, 'needs at least one name.');
    return names;
  }

  getNumbers(name: string): number[] | undefined {
    const text = this.getText(name).replaceAll('−', '-');
    // "1,500" could be 1.5, 1500 or a list of two.
    if (/\d,\d/.test(text)) {
      throw new FieldError(name, 'has a comma inside a number. Write 1500 or 1.5, and put spaces between numbers.');
    }
    const tokens = text.split(/[\s,;]+/).filter(Boolean);
    const invalidToken = tokens.find((token) => !decimalPattern.test(token));
    if (invalidToken) throw new FieldError(name, `has “${invalidToken}”, which is not a number.`);
    return tokens.length > 0 ? tokens.map(Number) : undefined;
  }

  getNumber(name: string): number | undefined {
    const values = this.getNumbers(name);
    if (values && values.length > 1) throw new FieldError(name, 'takes one number.');
    return values?.[0];
  }

  getRequiredNumber(name: string): number {
    const value = this.getNumber(name);
    if (value === undefined) throw new FieldError(name, 'needs a number.');
    return value;
  }

  /** Also reads a percentage below 100, such as `25%`, as a fraction. */
  getNumberOrPercent(name: string): number | undefined {
    const [, percentage] = this.getText(name).match(/^(.*?)\s*%$/) ?? [];
    if (percentage === undefined) return this.getNumber(name);
    const value = new FormValues({ [name]: percentage }).getRequiredNumber(name);
    if (value < 0 || value >= 100) throw new FieldError(name, `must be at least 0% and below 100%, not ${value}%.`);
    return value / 100;
  }

  /** Returns one number, or a list with one for each tree. */
  getPerTree(name: string): number | number[] | undefined {
    const values = this.getNumbers(name);
    return values?.length === 1 ? values[0] : values;
  }

  /** Returns the seed that was typed, or a random one. */
  getSeed = () => this.getNumber('seed') ?? createRandomSeed();
}

export const omitUndefined = <Options extends object>(options: Options) =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Options;

/** Formats a number, a list of numbers or a flag as the text of its field. */
export const formatFieldValue = (value: unknown) => (value === false ? '' : [value ?? ''].flat().join(' '));

/** Formats the defined values of `options` as a draft. */
export const createDraft = (options: object): Draft =>
  Object.fromEntries(Object.entries(omitUndefined(options)).map(([name, value]) => [name, formatFieldValue(value)]));
