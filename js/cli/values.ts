// Parses the text of a flag into an option's value. The library validates the value.
import type { Calibration, CladeFraction, Sampling } from '../entries/shared.js';
import { priorParameterNames } from '../functions/posterior/priors.js';
import { createOptionError } from '../options/parse.js';

export function parseNumber(text: string): number {
  if (text.trim() === '' || Number.isNaN(Number(text))) throw createOptionError(`"${text}" is not a number`);
  return Number(text);
}

export const splitList = (text: string, separator = ',') => text.split(separator).map((entry) => entry.trim());

export const parseNumberList = (text: string) => splitList(text).map(parseNumber);

const unwrapSingle = <Item>(items: Item[]) => (items.length === 1 ? items[0] : items);

export const parseNumberPerTree = (text: string, separator = ',') =>
  unwrapSingle(splitList(text, separator).map(parseNumber));

/** Returns a parser that also takes JSON, for values that `parseShortForm` cannot express. */
export const acceptJson = (parseShortForm: (text: string) => unknown) => (text: string) =>
  /^\s*[[{]/.test(text) ? JSON.parse(text) : parseShortForm(text);

/** Splits `a=1,b=2` into names and values. `syntax` describes one entry, for the error message. */
function splitAssignments(text: string, syntax: string): [name: string, value: string][] {
  const entries = splitList(text).map((entry): [string, string] => {
    const [, name, value] = /^(.*?\S)\s*=\s*([^=]+)$/.exec(entry) ?? [];
    if (!name || !value) throw createOptionError(`"${entry}" is not ${syntax}`);
    return [name, value];
  });
  const repeated = entries.find(([name], index) => entries.findIndex(([other]) => other === name) !== index);
  if (repeated) throw createOptionError(`"${repeated[0]}" is given twice`);
  return entries;
}

const parseOptionalNumbers = (text: string) =>
  splitList(text, ':').map((entry) => (entry === '' ? null : parseNumber(entry)));

/** Parses `lambda=1,rates=2:1`. An empty entry of a list is `null`. */
export function parseParameters(text: string): Record<string, unknown> {
  const entries = splitAssignments(text, 'NAME=VALUE; write 0.5 with a point, and a list as 2:1');
  return Object.fromEntries(entries.map(([name, value]) => [name, unwrapSingle(parseOptionalNumbers(value))]));
}

/** Parses `weibull,shape=0.7,scale=1`. */
export function parseClock(text: string) {
  const [model, ...parameters] = splitList(text);
  return { model, parameters: parameters.length > 0 ? parseParameters(parameters.join()) : {} };
}

/** Parses `A:B=0.5,C:D=0.8`. */
export const parseCladeFractions = (text: string): CladeFraction[] =>
  splitAssignments(text, 'TIP:TIP=FRACTION').map(([tips, fraction]) => ({
    tips: splitList(tips, ':'),
    fraction: parseNumber(fraction),
  }));

/** Parses `A:B=10:20`, in which either bound may be empty, and `A:B=15`, which sets both. */
export const parseCalibrations = (text: string): Calibration[] =>
  splitAssignments(text, 'TIP:TIP=MIN:MAX').map(([tips, ages]) => {
    const bounds = parseOptionalNumbers(ages);
    if (bounds.length > 2) throw createOptionError(`"${ages}" is not MIN:MAX, MIN:, :MAX or AGE`);
    return { tips: splitList(tips, ':'), min: bounds[0], max: bounds.at(-1) };
  });

export const priorSyntax = Object.entries(priorParameterNames)
  .map(([distribution, fields]) => [distribution, ...fields.map((field) => field.toUpperCase())].join(':'))
  .join(', ');

function parsePrior(text: string) {
  const [distribution, ...numbers] = splitList(text, ':');
  const [, fields] = Object.entries(priorParameterNames).find(([name]) => name === distribution) ?? [];
  if (fields?.length !== numbers.length) throw createOptionError(`"${text}" is not one of ${priorSyntax}`);
  return { distribution, ...Object.fromEntries(numbers.map((number, index) => [fields[index], parseNumber(number)])) };
}

/** Parses `lambda=exponential:10,mu=uniform:0:1`. */
export const parsePriors = (text: string) =>
  Object.fromEntries(splitAssignments(text, 'NAME=PRIOR').map(([name, prior]) => [name, parsePrior(prior)]));

export const samplingSyntax =
  'complete, uniform:FRACTION, uniform-total:SPECIES, count:SPECIES, diversified:SPECIES or stratified:SPECIES@AGE';

function parseScheme(text: string) {
  if (text === 'complete') return { scheme: text };
  const [, scheme, sizes, cutoffAges] =
    /^(uniform|uniform-total|count|diversified|stratified):([^@]+)(?:@(.+))?$/.exec(text) ?? [];
  if (!sizes || (scheme === 'stratified') !== Boolean(cutoffAges))
    throw createOptionError(`"${text}" is not ${samplingSyntax}`);
  const size = parseNumberPerTree(sizes, ':');
  if (scheme === 'uniform') return { scheme, fraction: size };
  if (scheme === 'uniform-total') return { scheme: 'uniform', totalSpecies: size };
  return { scheme, totalSpecies: size, ...(cutoffAges && { cutoffAge: parseNumberPerTree(cutoffAges, ':') }) };
}

/** Parses `uniform:0.8`, or a list of schemes. */
export const parseSampling = (text: string) => unwrapSingle(splitList(text).map(parseScheme));

/** The inverse of `parseSampling`, for one scheme. */
export function formatSampling(sampling: Sampling): string {
  const join = (values: unknown) => [values].flat().join(':');
  if ('fraction' in sampling) return `uniform:${join(sampling.fraction)}`;
  if (!('totalSpecies' in sampling)) return sampling.scheme;
  const name = sampling.scheme === 'uniform' ? 'uniform-total' : sampling.scheme;
  return `${name}:${join(sampling.totalSpecies)}${'cutoffAge' in sampling ? `@${join(sampling.cutoffAge)}` : ''}`;
}
