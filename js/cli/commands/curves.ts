import type { Data, Fit, Posterior, Warning } from '../../entries/shared.js';
import { createOptionError } from '../../options/parse.js';
import { type Command, getWarnings, levelFlags } from '../command.js';
import {
  describeModel,
  fitFlags,
  fitModel,
  isPosterior,
  readFitFlag,
  requireSameData,
  savedResultFlags,
} from '../fits.js';
import {
  createListFlag,
  createNumberFlag,
  type FlagValues,
  formatFlag,
  pickValues,
  requireAtMostOne,
} from '../flags.js';
import type { Row } from '../formats.js';
import { dataFlags, readData, reportPooling } from '../input.js';
import { api } from '../library.js';
import { parseNumberList } from '../values.js';

interface Curves {
  result: object;
  rows: Row[];
}

const defaultPointCount = 101;
/** The limit of the profile bands of `ratesThroughTime`. */
const maxProfiledParameters = 20;

const ageFlags = {
  points: createNumberFlag('N', `Evenly spaced points of each curve (default ${defaultPointCount})`),
  ages: createListFlag(
    'AGE',
    parseNumberList,
    'Ages at which to give the rates (default: from the origin to the present)',
  ),
};

/** Converts columns of equal length to rows. */
const transpose = (columns: Record<string, ArrayLike<number> | undefined>): Row[] =>
  Array.from(Object.values(columns)[0] ?? [], (_, index) =>
    Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, column?.[index]])),
  );

async function computeRates(source: Fit | Posterior, data: Data | undefined, values: FlagValues): Promise<Curves> {
  const usesProfile = !isPosterior(source) && source.parameterCount <= maxProfiledParameters;
  const options = { ...pickValues(values, { ...ageFlags, ...levelFlags }), data: usesProfile ? data : undefined };
  const result = await api.ratesThroughTime(source, options);
  const bandColumns = (['speciation', 'extinction', 'netDiversification', 'pulledSpeciation'] as const).flatMap(
    (name) => [
      [name, result[name]],
      [`${name}.lower`, result.bands[name]?.lower],
      [`${name}.upper`, result.bands[name]?.upper],
    ],
  );
  const { ages, expectedDiversity, expectedLineages } = result;
  return {
    result,
    rows: transpose({ age: ages, ...Object.fromEntries(bandColumns), expectedDiversity, expectedLineages }),
  };
}

/** The pulled speciation rate that the data give with no model, beside the one that a fit implies. */
async function computePulled(source: Fit | Posterior | undefined, data: Data, values: FlagValues): Promise<Curves> {
  const { stemAge, independent } = (source ?? values) as Pick<Fit, 'stemAge' | 'independent'>;
  const options = { ...pickValues(values, { ...ageFlags, ...levelFlags }), stemAge, independent };
  const estimate = await api.estimatePulledSpeciation(data, options);
  const { ages, rates, lower, upper } = estimate;
  const fitted = source && !isPosterior(source) ? await api.computePulledSpeciation(source, { ages }) : undefined;
  const rows = transpose({ age: ages, pulledSpeciation: rates, lower, upper, ...(fitted && { fitted: fitted.rates }) });
  return { result: { ...estimate, fitted }, rows };
}

/** Returns `--times`, or else `--points` times from 0 to the highest finite quantile of `call`'s distribution. */
async function listTimes(call: 'waitingTime' | 'speciationDuration', fit: Fit, values: FlagValues): Promise<number[]> {
  if (values.times) return values.times as number[];
  const count = (values.points ?? defaultPointCount) as number;
  if (!Number.isInteger(count) || count < 2 || count > 1e6)
    throw createOptionError(`--points must be a whole number from 2 to 1000000, not ${count}.`);
  const { quantiles } = await api[call](fit, { probabilities: [0.99, 0.9, 0.5, 0.1] });
  const end = quantiles.find(Number.isFinite) ?? fit.origin ?? 1;
  return Array.from({ length: count }, (_, index) => (end * index) / (count - 1));
}

async function computeWaitingTime(fit: Fit, values: FlagValues): Promise<Curves> {
  const times = await listTimes('waitingTime', fit, values);
  const result = await api.waitingTime(fit, { times });
  const { density, survival, hazard } = result;
  return { result: { times, ...result }, rows: transpose({ time: times, density, survival, hazard }) };
}

async function computeDuration(fit: Fit, values: FlagValues): Promise<Curves> {
  const times = await listTimes('speciationDuration', fit, values);
  const result = await api.speciationDuration(fit, { times });
  return { result: { times, ...result }, rows: transpose({ time: times, density: result.density }) };
}

/** Returns the tables that the model and the data define, by name. The first is the default. */
async function listCurves(source: Fit | Posterior | undefined, data: Data | undefined, values: FlagValues) {
  const curves = new Map<string, () => Promise<Curves>>();
  if (source) {
    const { family, hypothesis } = await describeModel(source.model);
    if (family === 'dated' || family === 'diversity') curves.set('rates', () => computeRates(source, data, values));
    if (!isPosterior(source)) {
      if (family === 'waiting-time') curves.set('waiting-time', () => computeWaitingTime(source, values));
      if (hypothesis === 'protracted') curves.set('duration', () => computeDuration(source, values));
    }
  }
  if (data && source?.origin !== null) curves.set('pulled', () => computePulled(source, data, values));
  return curves;
}

export const curvesCommand: Command = {
  description: 'Rates through time with bands, the pulled speciation rate, and waiting times',
  example: 'tree.nwk --model time-dependent --csv',
  libraryNames: ['ratesThroughTime', 'estimatePulledSpeciation', 'waitingTime', 'speciationDuration'],
  options: {
    ...ageFlags,
    times: createListFlag(
      'TIME',
      parseNumberList,
      'Times at which to give a distribution (default: up to its 99% quantile)',
    ),
    ...levelFlags,
    ...savedResultFlags,
    ...fitFlags,
  },
  input: dataFlags,
  tableNames: ['rates', 'pulled', 'waiting-time', 'duration'],
  async run(files, values) {
    for (const key of ['ages', 'times']) requireAtMostOne(values, 'points', key);
    const saved = await readFitFlag(values, true);
    const modelKey = Object.keys(pickValues(values, fitFlags)).find(
      (key) => key !== 'stemAge' && key !== 'independent',
    );
    if (modelKey && !('model' in values)) throw createOptionError(`${formatFlag(modelKey)} needs --model.`);
    // A saved result needs no tree.
    const data = saved && files.length === 0 ? undefined : await readData(files, values);
    if (data && saved) await requireSameData(data, saved);
    const source = saved ?? ('model' in values ? await fitModel(data as Data, values) : undefined);

    const available = await listCurves(source, data, values);
    const names = [...available.keys()];
    const selected = (values.table as string | undefined) ?? names[0] ?? 'pulled';
    if (!available.has(selected)) {
      const advice =
        selected === 'pulled' ? 'It needs a dated tree as a FILE.' : `It has ${names.join(', ') || 'none'}.`;
      throw createOptionError(`This run has no table ${selected}. ${advice}`);
    }
    const results: Record<string, object> = {};
    const byName: Record<string, () => Row[]> = {};
    const warnings: Warning[] = [...getWarnings(source)];
    for (const [name, compute] of available) {
      if (name !== selected && !values.json) continue;
      const { result, rows } = await compute();
      results[name === 'waiting-time' ? 'waitingTime' : name] = result;
      byName[name] = () => rows;
      warnings.push(...getWarnings(result));
    }
    if (data) reportPooling(data);
    const hint = names.length > 1 ? `--table prints one of ${names.join(', ')}` : undefined;
    return { getResult: () => results, tables: { byName, defaults: [selected], hint }, warnings };
  },
};
