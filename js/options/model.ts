// The core's declarations know each model's parameters and check them; here only their shape is checked.
import * as v from 'valibot';
import type { Condition, Data, Fit, ModelChoice, ModelName, ModelSettings, Parameters, PerTree } from '../models.js';
import {
  createNumberListSchema,
  createOptionError,
  createStrictSchema,
  finite,
  getTreeRecords,
  nonNegative,
  parse,
  positive,
} from './parse.js';
import { createPerTreeSchema, type SamplingFields, sampling, selectByShape } from './sampling.js';
import {
  createIncreasingSchema,
  declaredSettingEntries,
  encodeSettings,
  findTraits,
  type SettingValue,
} from './settings.js';
import { encodeTraits, type TraitTable } from './traits.js';

const curve = v.pipe(
  createStrictSchema({ ages: createIncreasingSchema(nonNegative), values: createNumberListSchema(nonNegative) }),
  v.check(({ ages, values }) => ages.length > 0 && ages.length === values.length, 'must have one value for each age'),
);

const numberOrCurve = v.lazy((value) => (typeof value === 'object' && value !== null ? curve : finite));
export const parameters = v.record(
  v.string(),
  v.optional(selectByShape(numberOrCurve, createNumberListSchema(finite))),
);

export const modelName = v.custom<ModelName>((value) => typeof value === 'string', 'must be the name of a model');

/** The entries of `ModelSettings`. */
export const settingEntries = {
  ...declaredSettingEntries,
  sampling: v.optional(sampling),
  condition: v.optional(v.picklist(['survival', 'none', 'taxa', 'three-tips'])),
  stemAge: v.optional(createPerTreeSchema(positive)),
};

/** The entries of `ModelChoice`. */
export const modelEntries = {
  model: modelName,
  ...settingEntries,
  fixed: v.optional(v.record(v.string(), v.optional(selectByShape(finite, v.array(v.nullish(finite, null)))))),
};

export const poolingEntries = { independent: v.optional(v.boolean()) };

const fitSchema = v.object(
  { ...modelEntries, ...poolingEntries, parameters, logLikelihood: v.optional(finite) },
  'must be a result of fit or compareModels',
);

/** What defines a fit, with its estimates and without its other results. */
export interface ParsedFit extends ModelChoice, Pick<Fit, 'independent'> {
  parameters: Parameters;
  logLikelihood?: number | undefined;
}

export function parseFit(fit: Fit): ParsedFit {
  return parse(fitSchema, fit, 'fit');
}

export interface ModelSpec {
  model: ModelName;
  settings: Record<string, SettingValue>;
  parameters?: Parameters | undefined;
  fixed?: ModelChoice['fixed'];
}

export interface ObservationScheme {
  sampling?: SamplingFields | undefined;
  condition?: Condition | undefined;
  stemAge?: PerTree | undefined;
  traits?: TraitTable | undefined;
  stateFractions?: readonly number[] | undefined;
}

export interface FittedModel {
  model: ModelSpec;
  scheme: ObservationScheme;
  logLikelihood?: number | undefined;
}

/** Returns the options that say how the trees were observed, as the core takes them. */
export function encodeScheme(options: ModelSettings): ObservationScheme {
  const { condition, stemAge } = options;
  const sampling: SamplingFields | undefined = options.sampling;
  const traits = findTraits(options);
  if (!traits) return { sampling, condition, stemAge };
  const scheme = { sampling, condition, stemAge, traits: encodeTraits(traits) };
  const stateFractions = sampling?.fraction;
  return typeof stateFractions === 'object' ? { ...scheme, sampling: { scheme: 'uniform' }, stateFractions } : scheme;
}

type ModelOptions = ModelChoice & { parameters?: Parameters | undefined };

export function encodeSpec(options: ModelOptions): ModelSpec {
  return {
    model: options.model,
    settings: encodeSettings(options),
    parameters: options.parameters,
    fixed: options.fixed,
  };
}

/** Splits validated options into the two parts that the core takes. */
export function encodeModel(options: ModelOptions): { model: ModelSpec; scheme: ObservationScheme } {
  return { model: encodeSpec(options), scheme: encodeScheme(options) };
}

export function encodeFit(fit: ParsedFit): FittedModel {
  return { ...encodeModel(fit), logLikelihood: fit.logLikelihood };
}

const ages = v.pipe(createNumberListSchema(nonNegative), v.minLength(1, 'must not be empty'));
const branchingTimes = createStrictSchema({
  branchingTimes: v.lazy((value) =>
    Array.isArray(value) && typeof value[0] === 'object'
      ? v.array(ages)
      : v.pipe(
          ages,
          v.transform((list) => [list]),
        ),
  ),
});

export interface CoreData {
  trees?: Uint8Array[];
  branchingTimes?: number[][];
  independent: boolean | undefined;
}

export function encodeData(data: Data, independent: boolean | undefined): CoreData {
  if (typeof data !== 'object' || data === null)
    throw createOptionError('Expected trees from `readTrees` or `simulate`.');
  if ('branchingTimes' in data) return { ...parse(branchingTimes, data, 'data'), independent };
  return { trees: getTreeRecords(data), independent };
}
