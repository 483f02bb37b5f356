// Obtains the fit that a command works on: from the flags of a model, or from a saved result.
import type { Data, Fit, ModelDescription, ModelName, Posterior } from '../entries/shared.js';
import { flattenParameters, getDrawParameters } from '../functions/plain.js';
import { parseFit } from '../options/model.js';
import { createOptionError } from '../options/parse.js';
import { decodeText } from '../options/text.js';
import { parseFile } from './files.js';
import {
  createBooleanFlag,
  createListFlag,
  createNumberFlag,
  createTextFlag,
  type Flags,
  type FlagValues,
  pickValues,
  requireAtMostOne,
} from './flags.js';
import { listTrees, readData } from './input.js';
import { api } from './library.js';
import { loadSettings, settingFlags } from './settings.js';
import { parseParameters } from './values.js';

export const modelFlags = { model: createTextFlag('NAME', 'One of the models below') };
export const poolingFlags = { independent: createBooleanFlag('Pool trees even though they have the same tips') };
export const fixedFlags = {
  fixed: createListFlag('NAME=VALUE', parseParameters, 'Hold parameters; in a list such as 2::1, a gap stays free'),
};

export const fitFlags: Flags = {
  ...modelFlags,
  ...settingFlags,
  ...fixedFlags,
  extraStarts: createNumberFlag('N', 'Further random starts, to check a fit'),
  ...poolingFlags,
};

export const savedFitFlags = {
  fit: createTextFlag('FILE', 'Take the model and estimates from the output of fit --json'),
};
export const savedResultFlags = { fit: createTextFlag('FILE', 'Take the output of fit --json or posterior --json') };

export const isPosterior = (result: Fit | Posterior): result is Posterior => 'draws' in result;

export async function describeModel(model: unknown): Promise<ModelDescription> {
  const [description] = await api.describeModels({ model: model as ModelName });
  return description as ModelDescription;
}

export async function requireModel(values: FlagValues): Promise<void> {
  if ('model' in values) return;
  const names = (await api.describeModels()).map(({ model }) => model);
  throw createOptionError(`Give a --model: ${names.join(', ')}.`);
}

/** Wraps a single value in an array where the parameter is a list: `advance=0.5` may be either, depending on the model. */
export async function wrapListParameters(options: FlagValues, key: 'fixed' | 'parameters'): Promise<FlagValues> {
  if (options.model === undefined || !options[key]) return options;
  const [model] = await api.describeModels({ model: options.model, ...pickValues(options, settingFlags) } as never);
  const isList = (name: string) => Array.isArray(model?.parameters.find((known) => known.name === name)?.example);
  const entries = Object.entries(options[key]).map(([name, value]) => [name, isList(name) ? [value].flat() : value]);
  return { ...options, [key]: Object.fromEntries(entries) };
}

/** Returns the options of `fit` that `values` give. */
export const loadFitOptions = async (values: FlagValues, data: Data) =>
  wrapListParameters(await loadSettings(pickValues(values, fitFlags), listTrees(data)), 'fixed');

function parseSavedResult(text: string, acceptsPosterior: boolean): Fit | Posterior {
  try {
    const result = JSON.parse(text);
    if (!acceptsPosterior || !isPosterior(result)) {
      parseFit(result);
      return result;
    }
    // JSON has an infinite draw as text, and an undefined one as null.
    for (const [label, draws] of Object.entries(result.draws))
      result.draws[label] = draws.map((draw) => Number(draw ?? NaN));
    return result;
  } catch {
    const commands = acceptsPosterior ? 'cladence fit --json or cladence posterior --json' : 'cladence fit --json';
    throw createOptionError(`This is not the output of ${commands} for one model.`);
  }
}

export const readSavedFit = (file: string) =>
  parseFile(file, (bytes) => parseSavedResult(decodeText(bytes), false) as Fit);

/** Reads the file of `--fit`, if it is given, which excludes the flags that define a model. */
export async function readFitFlag(values: FlagValues, acceptsPosterior = false): Promise<Fit | Posterior | undefined> {
  for (const key of Object.keys(fitFlags)) requireAtMostOne(values, 'fit', key);
  if (values.fit === undefined) return undefined;
  return parseFile(values.fit as string, (bytes) => parseSavedResult(decodeText(bytes), acceptsPosterior));
}

export const fitModel = async (data: Data, values: FlagValues) =>
  api.fit(data, (await loadFitOptions(values, data)) as never);

/** Refuses a saved result whose log-likelihood `data` do not reproduce, for the calls that do not check that. */
export async function requireSameData(data: Data, result: Fit | Posterior): Promise<void> {
  // A posterior over a tree sample may be checked against any tree of those tips.
  if (isPosterior(result) && result.trees) {
    if (listTrees(data).every(({ tipCount }) => tipCount === result.tips)) return;
  } else {
    const [parameters, expected = Number.NaN] = isPosterior(result)
      ? [getDrawParameters(result, 0), result.logLikelihoods[0]]
      : [result.parameters, result.logLikelihood];
    const { fixed: _fixed, logLikelihood: _logLikelihood, ...model } = parseFit({ ...result, parameters } as Fit);
    // The sampler may use a compressed likelihood.
    const tolerance =
      0.01 + 1e-6 * Math.abs(expected) + (isPosterior(result) ? 10 * result.diagnostics.compressionError : 0);
    if (Math.abs((await api.logLikelihood(data, model)) - expected) < tolerance) return;
  }
  throw createOptionError(
    'The --fit was not made on these data. Give the files and input flags that it was made with.',
  );
}

/** Reads the data, and fits the model to them unless `--fit` gives a saved result. */
export async function readDataAndFit<Result extends Fit | Posterior = Fit>(
  files: string[],
  values: FlagValues,
  acceptsPosterior = false,
) {
  const saved = await readFitFlag(values, acceptsPosterior);
  if (!saved) await requireModel(values);
  const data = await readData(files, values);
  return { data, fit: (saved ?? (await fitModel(data, values))) as Result };
}

/** Returns one entry for each number of `values`, in the order in which `model` declares its parameters. */
export function orderParameters<Value>(
  values: Record<string, Value | Value[]>,
  model: ModelDescription | undefined,
): [string, Value][] {
  const names = model?.parameters.map(({ name }) => name) ?? [];
  const getRank = (label: string) => names.indexOf(label.replace(/\[.*/, '')) + 1 || names.length + 1;
  return Object.entries(flattenParameters<Value>(values)).sort(
    ([a], [b]) => getRank(a) - getRank(b) || a.localeCompare(b, 'en', { numeric: true }),
  );
}

/** Returns the estimates of the parameters of `fit`, and then those of its derived quantities. */
export const listEstimates = (fit: Fit, model: ModelDescription | undefined): [string, number][] => [
  ...orderParameters(fit.parameters, model),
  ...Object.entries(fit.derived ?? {}),
];
