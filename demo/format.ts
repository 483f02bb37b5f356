import type { Sampling } from 'cladence';

const missingText = '–';
const replaceHyphens = (text: string) => text.replaceAll('-', '−');

export const formatInteger = (value: number) => String(value).replace(/\B(?=(\d{3})+$)/g, ',');

export const formatCount = (count: number, noun: string) => `${formatInteger(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Rounds to `digits` significant digits, but keeps every digit before the decimal point. */
export function formatNumber(value: number | null | undefined, digits = 4): string {
  if (value === null || value === undefined || Number.isNaN(value)) return missingText;
  const magnitude = Math.abs(value);
  if (magnitude === Infinity) return value > 0 ? '∞' : '−∞';
  if (magnitude === 0) return '0';
  if (magnitude < 1e-4 || magnitude >= 1e9) return replaceHyphens(value.toExponential(digits - 1));
  if (Number.isInteger(value) || magnitude >= 10 ** (digits - 1) - 0.5) {
    return replaceHyphens(formatInteger(Math.round(value)));
  }
  return replaceHyphens(value.toPrecision(digits));
}

export function formatFixed(value: number | null | undefined, decimalCount = 2): string {
  if (value === null || value === undefined || !Number.isFinite(value)) return formatNumber(value);
  return replaceHyphens(value.toFixed(decimalCount).replace(/^-(?=[0.]+$)/, ''));
}

export type Interval = readonly [number, number];

export function formatInterval(
  [lower, upper]: Interval,
  formatEnd: (value: number) => string = (value) => formatNumber(value, 3),
): string {
  return `${formatEnd(lower)} to ${formatEnd(upper)}`;
}

/** Formats a confidence set that may consist of several disjoint intervals. */
export const formatSegments = (segments: readonly Interval[]) =>
  segments.map((segment) => formatInterval(segment)).join(', or ');

/** With `isUpperBound`, the P-value is the smallest that its replicate count can give. */
export const formatPValue = (pValue: number, isUpperBound = false) =>
  `${isUpperBound ? '≤ ' : ''}${formatNumber(pValue, 2)}`;

/** Formats CorrTest's published band. */
export const formatPBand = (upperBound: number) => (upperBound < 1 ? `< ${upperBound}` : '≥ 0.05');

export const formatPercent = (fraction: number) => `${Number((100 * fraction).toPrecision(3))}%`;

/** Such as "2026-03-01 14:05". The first use of `Intl` would block the page while its data load. */
export function formatLocalTime(epochMs: number): string {
  const offsetMs = 60_000 * new Date(epochMs).getTimezoneOffset();
  return new Date(epochMs - offsetMs).toISOString().slice(0, 16).replace('T', ' ');
}

export const capitalize = (text: string) => text.replace(/^./, (letter) => letter.toUpperCase());

/** Lowercases the first letter, except in a proper name. */
export const uncapitalize = (text: string) =>
  text.replace(/^(?!Colless|Coxian|Weibull)[A-Z]/, (letter) => letter.toLowerCase());

/** Formats `netDiversification` as "Net diversification". */
export const formatIdentifier = (name: string) =>
  capitalize(name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));

export const formatList = (items: readonly string[], conjunction = 'and') =>
  items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;

const maxListedCount = 8;

/** Lists up to `maxListedCount` names, and counts the rest. */
export function formatNames(names: readonly string[]): string {
  if (names.length <= maxListedCount) return formatList(names);
  const listed = names.slice(0, maxListedCount / 2);
  return formatList([...listed, `${formatInteger(names.length - listed.length)} others`]);
}

export const removeDuplicates = <Item>(items: readonly Item[]) => [...new Set(items)];

/** Joins the non-empty strings among `parts`. */
export const joinText = (parts: readonly unknown[], separator = ' ') =>
  parts.filter((part) => typeof part === 'string' && part !== '').join(separator);

export const criterionNames = { aic: 'AIC', aicc: 'AICc', bic: 'BIC' };

export const conditioningNames = { tips: 'the number of tips', age: 'the age', both: 'the age and the number of tips' };

export const conditionNames = {
  survival: 'the survival of the first lineages',
  taxa: 'the number of species',
  'three-tips': 'at least three tips',
  none: 'nothing',
};

/** The union of the fields of every sampling scheme. */
export interface SamplingFields {
  scheme: string;
  fraction?: number | readonly number[] | undefined;
  totalSpecies?: number | readonly number[] | undefined;
  cutoffAge?: number | readonly number[] | undefined;
}

/** Such as "uniform sampling from 89 species". */
export function formatSampling(sampling: Sampling): string {
  const { scheme, fraction, totalSpecies, cutoffAge }: SamplingFields = sampling;
  const formatValues = (values: number | readonly number[]) =>
    formatNames([values].flat().map((value) => formatNumber(value).replace(/(\.\d*?[1-9])0+$/, '$1')));
  const size = totalSpecies ? `from ${formatValues(totalSpecies)} species` : '';
  return joinText([
    `${scheme === 'count' ? 'exact-count' : scheme} sampling`,
    size || (fraction && `with probability ${formatValues(fraction)}`),
    cutoffAge && `with a cutoff at age ${formatValues(cutoffAge)}`,
  ]);
}

const statisticNames: Record<string, string> = {
  gamma: 'γ',
  beta: 'β',
  colless: 'Colless’ index',
  branchLengths: 'Branch-length distance',
};

export const formatStatisticName = (name: string) => statisticNames[name] ?? formatIdentifier(name);

export const getErrorMessage = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** The range of Aldous' β in the library. */
const betaBounds = [-2, 10];

/** Marks an estimate or the end of an interval that lies on a bound. */
export const formatBeta = (beta: number, decimalCount = 2) =>
  betaBounds.some((bound) => Math.abs(beta - bound) < 1e-3)
    ? `${formatNumber(Math.round(beta))} (bound)`
    : formatFixed(beta, decimalCount);
