// The schema and the encoding of each kind of model setting. The core's declarations name the settings themselves.
import * as v from 'valibot';
import { type DeclaredSettings, settingDescriptions } from '../generated/models.js';
import type { CladeFraction, SettingDescription, Traits } from '../models.js';
import {
  createIntegerSchema,
  createNumberListSchema,
  createNumberSchema,
  createStrictSchema,
  finite,
  positive,
} from './parse.js';
import { createTraitsSchema, listStates } from './traits.js';

export interface CoreCurve {
  ages: number[];
  values: number[];
}

/** Holds the one field that the setting's kind selects. */
export interface SettingValue {
  flag?: boolean | null;
  number?: number | null;
  ages?: number[] | null;
  covariate?: CoreCurve | null;
  states?: string[] | null;
  clades?: CladeFraction[] | null;
}

export const fraction = createNumberSchema('above 0 and at most 1', (value) => value > 0 && value <= 1);

export const createIncreasingSchema = (item: v.GenericSchema<number>) =>
  v.pipe(
    createNumberListSchema(item),
    v.check((values) => values.every((value, i) => value > (values[i - 1] ?? -1)), 'must be in increasing order'),
  );

const maxCovariatePoints = 1e6;

/** Sorts by age, and averages the values of a repeated age. */
function sortCovariate({ ages, values }: CoreCurve): CoreCurve {
  if (ages.every((age, index) => age > (ages[index - 1] ?? -Infinity))) return { ages, values };
  const rows = values.map((value, index) => ({ age: ages[index] as number, value }));
  const groups = [...Map.groupBy(rows, ({ age }) => age)].sort(([one], [other]) => one - other);
  return {
    ages: groups.map(([age]) => age),
    values: groups.map(([, group]) => group.reduce((sum, { value }) => sum + value, 0) / group.length),
  };
}

export const covariate = v.pipe(
  createStrictSchema({ ages: createNumberListSchema(finite), values: createNumberListSchema(finite) }),
  v.check(({ ages, values }) => ages.length === values.length, 'must have one value for each age'),
  v.check(({ ages }) => ages.length >= 2 && ages.length <= maxCovariatePoints, 'must have from 2 to 1,000,000 ages'),
  v.transform(sortCovariate),
);

const clade = createStrictSchema({
  tips: v.pipe(v.array(v.string()), v.minLength(1, 'must name at least one tip')),
  fraction,
});

type Kind = SettingDescription['kind'];

const schemaFactories: Record<Kind, (setting: SettingDescription) => v.GenericSchema> = {
  boolean: () => v.boolean(),
  integer: ({ minimum, maximum }) => createIntegerSchema(minimum, maximum),
  number: ({ minimum, maximum }) =>
    createNumberSchema(
      maximum > minimum && maximum < Number.MAX_VALUE ? `from ${minimum} to ${maximum}` : `${minimum} or more`,
      (value) => value >= minimum && !(maximum > minimum && value > maximum),
    ),
  ages: ({ maximum }) =>
    v.pipe(createIncreasingSchema(positive), v.maxLength(maximum, `must have at most ${maximum} ages`)),
  covariate: () => covariate,
  traits: createTraitsSchema,
  clades: ({ maximum }) => v.pipe(v.array(clade), v.maxLength(maximum, `must have at most ${maximum} clades`)),
};

const fieldsByKind: Record<Kind, keyof SettingValue> = {
  boolean: 'flag',
  integer: 'number',
  number: 'number',
  ages: 'ages',
  covariate: 'covariate',
  traits: 'states',
  clades: 'clades',
};

export const declaredSettingEntries = Object.fromEntries(
  settingDescriptions.map((setting) => [setting.name, v.optional(schemaFactories[setting.kind](setting))]),
) as {
  [Name in keyof DeclaredSettings]-?: v.OptionalSchema<v.GenericSchema<NonNullable<DeclaredSettings[Name]>>, undefined>;
};

/** Returns the declared settings among `options`, as the core takes them. */
export function encodeSettings(options: DeclaredSettings): Record<string, SettingValue> {
  const settings: Record<string, SettingValue> = {};
  for (const { name, kind } of settingDescriptions) {
    const value = (options as Record<string, unknown>)[name];
    if (value === undefined) continue;
    settings[name] = { [fieldsByKind[kind]]: kind === 'traits' ? listStates(value as Traits) : value };
  }
  return settings;
}

/** Returns the flags and numbers among `settings`: the only kinds that the core fills in. */
export function decodeScalarSettings(settings: Record<string, SettingValue>): DeclaredSettings {
  const entries = Object.entries(settings).map(([name, { flag, number }]) => [name, flag ?? number ?? null]);
  return Object.fromEntries(entries.filter(([, value]) => value !== null));
}

/** Returns the trait among `options`, if a setting of that kind is given. */
export function findTraits(options: DeclaredSettings): Traits | undefined {
  const setting = settingDescriptions.find(({ kind }) => kind === 'traits');
  return setting && (options as Record<string, Traits | undefined>)[setting.name];
}
