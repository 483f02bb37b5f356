// The flags of model settings, generated from the core's declarations. Only the kinds of setting are named here.
import type { ModelDescription, SettingDescription, Table, Tree, Warning } from '../entries/shared.js';
import { extractCovariate, extractTraits } from '../functions/plain.js';
import { settingDescriptions } from '../generated/models.js';
import { createOptionError } from '../options/parse.js';
import { formatFileName, parseTableFile } from './files.js';
import {
  createBooleanFlag,
  createListFlag,
  createNumberFlag,
  createTextFlag,
  type Flag,
  type Flags,
  type FlagValues,
  formatFlag,
  requireWith,
} from './flags.js';
import { writeDiagnostic } from './terminal.js';
import { parseCladeFractions, parseNumberList, parseNumberPerTree, parseSampling, samplingSyntax } from './values.js';

interface TableRequest {
  column: string | undefined;
  trees: Tree[];
  file: string;
}

interface SettingKind {
  createFlag(setting: SettingDescription): Flag;
  /** For a setting whose flag names a table: returns the option's value. */
  extract?(table: Table, request: TableRequest): unknown;
}

/** Matches the table to every tree that has tips which no earlier tree has. */
function extractTipStates(table: Table, { column, trees, file }: TableRequest) {
  if (trees.length === 0)
    throw createOptionError('A table of tip states needs trees, and --branching-times has no tips.');
  const matchedLabels = new Set<string>();
  const matches = trees.flatMap((tree) => {
    if (tree.tipLabels.every((label) => matchedLabels.has(label))) return [];
    for (const label of tree.tipLabels) matchedLabels.add(label);
    return extractTraits(table, { tree, column });
  });
  const [first, ...others] = matches.map(({ unmatched }) => new Set(unmatched.map(({ name }) => name)));
  const unmatched = [...others.reduce((names, other) => names.intersection(other), first ?? new Set())];
  const message =
    others.length === 0
      ? matches[0]?.warnings[0]?.message
      : `${unmatched.length} names, such as "${unmatched[0]}", match no tip.`;
  if (unmatched.length > 0) writeDiagnostic(`warning: ${formatFileName(file)}: ${message}`);
  return Object.fromEntries(matches.flatMap((match) => Object.entries(match.traits)));
}

const getHelp = ({ description }: SettingDescription) => description.replace(/\.$/, '');

const settingKinds: Record<SettingDescription['kind'], SettingKind> = {
  boolean: { createFlag: (setting) => createBooleanFlag(getHelp(setting)) },
  integer: {
    createFlag: (setting) =>
      createNumberFlag('N', `${getHelp(setting)}. Range: ${setting.minimum} to ${setting.maximum}`),
  },
  number: { createFlag: (setting) => createNumberFlag('X', getHelp(setting)) },
  ages: { createFlag: (setting) => createListFlag('AGE', parseNumberList, getHelp(setting)) },
  clades: { createFlag: (setting) => createListFlag('TIP:TIP=FRACTION', parseCladeFractions, getHelp(setting)) },
  covariate: {
    createFlag: ({ label }) => createTextFlag('FILE', `${label}: a table of ages and values that spans the tree`),
    extract: (table, { column }) => extractCovariate(table, { column }),
  },
  traits: {
    createFlag: ({ label }) => createTextFlag('FILE', `${label}: a table of tip names and discrete states`),
    extract: extractTipStates,
  },
};

const getColumnKey = (name: string) => `${name}Column`;

/** Returns the flags of the declared settings, without those of `excludedKinds`. */
export function createDeclaredFlags(...excludedKinds: SettingDescription['kind'][]): Flags {
  const flags: Flags = {};
  for (const setting of settingDescriptions.filter(({ kind }) => !excludedKinds.includes(kind))) {
    const { createFlag, extract } = settingKinds[setting.kind];
    flags[setting.name] = createFlag(setting);
    if (extract) flags[getColumnKey(setting.name)] = createTextFlag('NAME', 'Its column, if the table has several');
  }
  return flags;
}

/** The flags that say how the trees were observed. */
export const observationFlags = {
  sampling: createListFlag('SCHEME', parseSampling, samplingSyntax),
  condition: createTextFlag('NAME', 'survival (default), none, taxa or three-tips'),
  stemAge: createListFlag('AGE', parseNumberPerTree, 'Start from the stem: one age, or one for each tree'),
};

export const settingFlags: Flags = { ...observationFlags, ...createDeclaredFlags() };

/** Returns `values` as the library's options: each table that a setting names is read, and matched to `trees`. */
export async function loadSettings(values: FlagValues, trees: Tree[]): Promise<FlagValues> {
  const options = { ...values };
  for (const { name, kind } of settingDescriptions) {
    const { extract } = settingKinds[kind];
    const columnKey = getColumnKey(name);
    requireWith(values, columnKey, name);
    if (!extract || !(name in values)) continue;
    const request = { file: values[name] as string, column: values[columnKey] as string | undefined, trees };
    options[name] = await parseTableFile(request.file, (table) => extract(table, request), columnKey);
    delete options[columnKey];
  }
  return options;
}

/** Returns `options` without the declared settings that `model` does not take. */
export function omitForeignSettings(options: FlagValues, model: ModelDescription): FlagValues {
  const isForeign = (key: string) =>
    settingDescriptions.some(({ name }) => name === key && !model.settings.includes(name));
  return Object.fromEntries(Object.entries(options).filter(([key]) => !isForeign(key)));
}

/** Returns a warning for each declared setting in `values` that none of `models` takes. */
export const listUnusedSettings = (values: FlagValues, models: ModelDescription[]): Warning[] =>
  settingDescriptions
    .filter(({ name }) => name in values && !models.some(({ settings }) => settings.includes(name)))
    .map(({ name }) => ({ code: 'unused-setting', message: `None of the models takes ${formatFlag(name)}.` }));
