import * as v from 'valibot';
import { CladenceError } from '../errors.js';
import type { Tree, Trees } from '../tree.js';

export interface Progress {
  done: number;
  total: number;
}

/** Options that every call takes. */
export interface Control {
  /** Aborting rejects the call with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Called as the work advances. */
  onProgress?: ((progress: Progress) => void) | undefined;
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** An object with these keys and no others, so that a misspelt key is an error. @internal */
export function createStrictSchema<const Entries extends v.ObjectEntries>(entries: Entries) {
  return v.strictObject(entries, (issue) => {
    if (issue.expected === 'never') return `is not known here; use ${Object.keys(entries).join(', ') || 'none'}`;
    return issue.expected === 'Object' ? `must be an object, not ${issue.received}` : 'is required';
  });
}

/** @internal */
export const createCallbackSchema = <Argument>() =>
  v.optional(v.custom<(argument: Argument) => void>((value) => typeof value === 'function', 'must be a function'));

const control = {
  signal: v.optional(v.custom<AbortSignal>((value) => value instanceof AbortSignal, 'must be an AbortSignal')),
  onProgress: createCallbackSchema<Progress>(),
};

/** The options of a public function: these keys, and those of `Control`. @internal */
export function createOptionsSchema<const Entries extends v.ObjectEntries>(entries: Entries) {
  return createStrictSchema({ ...entries, ...control });
}

/** @internal */
export const noOptions = createOptionsSchema({});

const describeReceived = (issue: v.BaseIssue<unknown>) =>
  issue.received === 'undefined' ? '' : `, not ${issue.received}`;

/** A finite number that passes `test`; `expected` completes "must be ...". @internal */
export function createNumberSchema(expected: string, test: (value: number) => boolean) {
  return v.custom<number>(
    (value) => typeof value === 'number' && Number.isFinite(value) && test(value),
    (issue) => `must be ${expected}${describeReceived(issue)}`,
  );
}

/** @internal */
export const finite = createNumberSchema('a finite number', () => true);
/** @internal */
export const positive = createNumberSchema('a number above 0', (value) => value > 0);
/** @internal */
export const nonNegative = createNumberSchema('a number of 0 or more', (value) => value >= 0);
/** @internal */
export const probability = createNumberSchema('a number from 0 to 1', (value) => value >= 0 && value <= 1);
/** @internal */
export const confidenceLevel = v.optional(
  createNumberSchema('between 0 and 1', (value) => value > 0 && value < 1),
  0.95,
);

/** @internal */
export function createIntegerSchema(minimum: number, maximum = 2 ** 31 - 1) {
  const expected = maximum < Number.MAX_SAFE_INTEGER ? `from ${minimum} to ${maximum}` : `of ${minimum} or more`;
  return createNumberSchema(
    `a whole number ${expected}`,
    (value) => Number.isInteger(value) && value >= minimum && value <= maximum,
  );
}

/** An array or a Float64Array. @internal */
export function createNumberListSchema(item: v.GenericSchema<number>) {
  return v.pipe(
    v.custom<ArrayLike<number>>((value) => Array.isArray(value) || value instanceof Float64Array, 'must be an array'),
    v.transform((values) => Array.from(values)),
    v.array(item),
  );
}

/** Drawn when it is not given. @internal */
export const seed = v.optional(
  createNumberSchema('a whole number of 0 or more', (value) => Number.isSafeInteger(value) && value >= 0),
  () => Math.floor(Math.random() * 2 ** 32),
);

/** An `invalid-option` error that concerns no single option. */
export function createOptionError(message: string): CladenceError {
  return new CladenceError('invalid-option', message);
}

/** An `invalid-option` error for one option. `reason` completes a sentence whose subject is `option`. */
export function createOptionValueError(option: string, value: unknown, reason: string): CladenceError {
  return new CladenceError('invalid-option', `${option} ${reason}`, { option, value, reason });
}

interface LocatedIssue {
  path: unknown[];
  message: string;
  value: unknown;
}

/** Returns the nested issue with the longest path: of a union's alternatives, that one explains the failure best. */
function findDeepestIssue(issue: v.BaseIssue<unknown>, parentPath: unknown[]): LocatedIssue {
  const path = [...parentPath, ...(issue.path ?? []).map(({ key }) => key)];
  const [deepest] = (issue.issues ?? [])
    .map((inner) => findDeepestIssue(inner, path))
    .sort((a, b) => b.path.length - a.path.length);
  return deepest && deepest.path.length > path.length ? deepest : { path, message: issue.message, value: issue.input };
}

const formatPath = (path: unknown[]) =>
  path.map((key, depth) => (typeof key === 'number' ? `[${key}]` : `${depth > 0 ? '.' : ''}${key}`)).join('');

const formatDefaultMessage = (issue: v.BaseIssue<unknown>) =>
  `must be ${issue.expected ?? 'valid'}${describeReceived(issue)}`;

/** @internal */
export function parse<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  name = 'options',
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value ?? {}, { abortEarly: true, message: formatDefaultMessage });
  if (result.success) return result.output;
  const { path, message, value: invalidValue } = findDeepestIssue(result.issues[0], []);
  const reason = `${message}.`;
  const option = formatPath(name === 'options' ? path : [name, ...path]);
  throw new CladenceError('invalid-option', `${formatPath([name, ...path])} ${reason}`, {
    option,
    value: invalidValue,
    reason,
  });
}

/** Validates a call's options, and leaves out `Control`, which the runner reads and a worker cannot be sent. @internal */
export function parseOptions<Schema extends v.GenericSchema<unknown, Control>>(
  schema: Schema,
  options: unknown,
): Omit<v.InferOutput<Schema>, keyof Control> {
  const { signal: _signal, onProgress: _onProgress, ...rest } = parse(schema, options);
  return rest;
}

/** A tree as the core takes it. */
export function getTreeRecord(tree: Tree): Uint8Array {
  if (isObject(tree) && tree.record instanceof Uint8Array) return tree.record;
  const hint = Array.isArray(tree) ? ' Pick one of the array, or use forEachTree.' : '';
  throw createOptionError(`Expected one tree from readTrees or simulate.${hint}`);
}

export function getTreeRecords(trees: Trees): Uint8Array[] {
  const list: readonly Tree[] = Array.isArray(trees) ? trees : [trees];
  if (list.length === 0) throw createOptionError('Expected at least one tree, and the array is empty.');
  return list.map(getTreeRecord);
}
