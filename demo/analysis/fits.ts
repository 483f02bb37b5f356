import {
  type CladeFraction,
  type Fit,
  flattenParameters,
  type ModelChoice,
  type ParameterDescription,
  type Traits,
} from 'cladence';
import {
  conditionNames,
  formatCount,
  formatIdentifier,
  formatList,
  formatNames,
  formatNumber,
  formatSampling,
  joinText,
  removeDuplicates,
  uncapitalize,
} from '../format.js';
import { findModel, listSettingValues, type SettingDescription } from './catalog.js';

/** Identifies a fit within its comparison. Saved analyses hold these keys, so the format must not change. */
export const getFitKey = ({ model, sampling, parameterCount, logLikelihood, fixed }: Fit) =>
  joinText([`${model} ${sampling.scheme} ${parameterCount} ${logLikelihood}`, Object.keys(fixed ?? {}).join(' ')]);

export const hasMixedSampling = (fits: readonly Fit[]) => new Set(fits.map(({ sampling }) => sampling.scheme)).size > 1;

/** Formats the model's title with its counts and fixed parameters, such as "Coxian (4 phases)". */
export function formatModelTitle(choice: Pick<ModelChoice, 'model' | 'fixed'>): string {
  const counts = listSettingValues(choice)
    .filter(({ kind }) => kind === 'integer')
    .map(({ name, value }) => {
      const noun = formatIdentifier(name).toLowerCase();
      return `${value} ${value === 1 ? noun.replace(/(?<=ss)es$|s$/, '') : noun}`;
    });
  const fixedValues = Object.entries(choice.fixed ?? {}).map(([name, value]) => `${name} = ${value}`);
  const qualifiers = [...counts, ...fixedValues].join(', ');
  return (findModel(choice.model)?.title ?? choice.model) + (qualifiers && ` (${qualifiers})`);
}

/** Adds the sampling scheme to the title if the `rows` of the comparison differ in it. */
export const formatFitTitle = (fit: Fit, rows: readonly Fit[]) =>
  formatModelTitle(fit) + (hasMixedSampling(rows) ? `, ${fit.sampling.scheme} sampling` : '');

/** Such as "lambda = 0.5, mu = 0.1". */
export const formatParameters = (parameters: Fit['parameters'], digits = 4) =>
  Object.entries(flattenParameters(parameters))
    .map(([name, value]) => `${name} = ${Number(value?.toPrecision(digits))}`)
    .join(', ');

export const formatAges = (ages: number | readonly number[]) =>
  `age${[ages].flat().length > 1 ? 's' : ''} ${formatNames([ages].flat().map(String))}`;

/** Returns the distinct states in sorted order, which is that of a trait model's lists of rates. */
export const listStates = (traits: Traits) =>
  removeDuplicates(Object.values(traits).filter((state) => typeof state === 'string')).sort();

function formatSettingValue(kind: SettingDescription['kind'], value: unknown): string {
  switch (kind) {
    case 'ages':
    case 'number':
      return formatNames([value].flat().map(String));
    case 'traits':
      return `with the states ${formatList(listStates(value as Traits).map((state) => `“${state}”`))}`;
    case 'covariate':
      return `with ${formatCount((value as { ages: number[] }).ages.length, 'value')}`;
    case 'clades': {
      const clades = (value as CladeFraction[]).map(
        ({ tips, fraction }) => `${fraction} in the clade of ${formatNames(tips)}`,
      );
      return `(${formatNames(clades)})`;
    }
    default:
      return '';
  }
}

/** Returns a phrase for each setting of `choice` that its title omits. */
export function describeSettings(choice: { model: string }): string[] {
  return listSettingValues(choice).flatMap(({ kind, label, value }) => {
    if (kind === 'integer' || value === false) return [];
    return joinText([uncapitalize(label), formatSettingValue(kind, value)]);
  });
}

/** Describes the fits themselves and not the form, because a setting matters only if a fitted model takes it. */
export function describeAssumptions(fits: readonly ModelChoice[]): string {
  const { condition = 'survival', stemAge } = fits[0] ?? {};
  const samplings = removeDuplicates(fits.map(({ sampling = { scheme: 'complete' } }) => formatSampling(sampling)));
  const origin = stemAge ? `the stem at ${formatAges(stemAge)}` : 'the crown';
  const settings = removeDuplicates(fits.flatMap(describeSettings));
  return joinText([
    `Fits assumed ${formatList(samplings, 'or')}, began at ${origin} and were conditioned on ${conditionNames[condition]}.`,
    settings.length > 0 && `Settings of the models that take them: ${settings.join('; ')}.`,
  ]);
}

/** Explains why the criteria of `time-shifts` exceed what its likelihood and parameter count imply. */
export const describeSearchPenalty = (fits: readonly ModelChoice[]) =>
  fits.some(({ model }) => model === 'time-shifts')
    ? `The criterion of “${formatModelTitle({ model: 'time-shifts' })}” includes a penalty for the search over ages.`
    : '';

/** A parameter or derived quantity of a fit. */
export interface Quantity {
  /** The library's flattened name, such as `lambda[1]`. */
  name: string;
  /** Such as "lambda, ages 23 to 66". */
  label: string;
  estimate: number;
  meaning: string;
  isDerived: boolean;
  /** Whether it has no biological meaning on its own. */
  isRaw: boolean;
}

export const getLabelsByName = (quantities: readonly Pick<Quantity, 'name' | 'label'>[]) =>
  Object.fromEntries(quantities.map(({ name, label }) => [name, label]));

export const derivedMeanings: Record<string, string> = {
  netDiversification: 'Speciation less extinction',
  turnover: 'Speciation plus extinction',
  extinctionFraction: 'Extinction over speciation',
  correctedLambda: 'Speciation rate, corrected for bias',
  initialSpeciation: 'Speciation rate at the origin',
  meanDuration: 'Mean time to complete speciation',
  medianDuration: 'Median time to complete speciation',
  meanWaitingTime: 'Mean time until a new lineage splits',
  medianWaitingTime: 'Time by which half of new lineages split',
};

/** Returns the fit's lists of ages, given or estimated. The first holds the boundaries of its epochs, if it has any. */
export function listAgeSettings(fit: Fit): { label: string; ages: number[] }[] {
  const values: Record<string, unknown> = { ...fit };
  const given = (findModel(fit.model)?.settingDescriptions ?? [])
    .filter(({ kind }) => kind === 'ages')
    .map(({ name, label }) => ({ label, ages: (values[name] ?? []) as number[] }));
  const estimated = Object.entries(fit.parameters)
    .filter(([name]) => name.endsWith('Ages'))
    .map(([name, ages]) => ({ label: formatIdentifier(name), ages: [ages].flat() }));
  return [...given, ...estimated];
}

/** Names the entry `index` of a trait model's list `name` by its state, or by the two states of its transition. */
function formatStateEntry(fit: Fit, states: readonly string[], name: string, index: number): string | undefined {
  if (name !== 'transition') return states[index];
  if (fit.equalTransitions) return 'between any two states';
  return states.flatMap((from) => states.filter((to) => to !== from).map((to) => `${from} → ${to}`))[index];
}

/** Names the entry `index` of a list: by its epoch, by the age of its event, or by its position. */
function formatEntry(fit: Fit, index: number, isPerEpoch: boolean): string {
  const [boundaries, events] = listAgeSettings(fit).map(({ ages }) => ages.map((age) => Number(age.toPrecision(4))));
  if (boundaries && isPerEpoch) {
    if (boundaries.length === 0) return 'all ages';
    const [start, end] = [boundaries[index - 1] ?? 0, boundaries[index]];
    return end === undefined ? `before age ${start}` : `ages ${start} to ${end}`;
  }
  if (events?.[index] !== undefined) return `at age ${formatNumber(events[index])}`;
  return `${'phases' in fit ? 'phase' : 'no.'} ${index + 1}`;
}

/** Lists the parameters of `fit`, then its derived quantities. */
export function listQuantities(fit: Fit, descriptions: readonly ParameterDescription[]): Quantity[] {
  const states = fit.traits && listStates(fit.traits);
  const createQuantity = ([name, estimate]: [string, number | null], isDerived: boolean): Quantity => {
    const [, base = name, index] = name.match(/^(\w+)\[(\d+)\]$/) ?? [];
    const meaning =
      (isDerived ? derivedMeanings[base] : descriptions.find((entry) => entry.name === base)?.description) ?? '';
    const entry =
      index &&
      (states
        ? formatStateEntry(fit, states, base, Number(index))
        : formatEntry(fit, Number(index), isDerived || meaning.includes('epoch')));
    const label = joinText([isDerived ? formatIdentifier(base) : base, entry], ', ');
    const isRaw = !isDerived && fit.model.startsWith('coxian') && base !== 'mu';
    return { name, label, estimate: estimate ?? NaN, meaning, isDerived, isRaw };
  };
  return [
    ...Object.entries(flattenParameters(fit.parameters)).map((entry) => createQuantity(entry, false)),
    ...Object.entries(fit.derived).map((entry) => createQuantity(entry, true)),
  ];
}

/** Returns the rows that can be the null of a ratio test of `fit`: nested ones, nearest first, and then other simpler ones. */
export function listNullCandidates<Row extends Fit & { equivalent: readonly string[] }>(
  fit: Row,
  rows: readonly Row[],
): Row[] {
  const nestedModels: readonly string[] = [fit.model, ...(findModel(fit.model)?.nestedModels ?? [])];
  const getDistance = (row: Row) => {
    const index = nestedModels.findIndex((model) => model === row.model || row.equivalent.includes(model));
    return index < 0 || row.sampling.scheme !== fit.sampling.scheme ? nestedModels.length : index;
  };
  const isSimpler = ({ parameterCount, logLikelihood }: Row) =>
    parameterCount < fit.parameterCount || (parameterCount === fit.parameterCount && logLikelihood < fit.logLikelihood);
  return rows.filter(isSimpler).sort((a, b) => getDistance(a) - getDistance(b) || a.parameterCount - b.parameterCount);
}
