import * as v from 'valibot';
import type { Data, Fit, FitOptions, LikelihoodOptions, ModelChoice, ModelDescription, Pooling } from '../../models.js';
import {
  type CoreData,
  encodeData,
  encodeModel,
  encodeSpec,
  type ModelSpec,
  modelEntries,
  modelName,
  type ObservationScheme,
  parameters,
  poolingEntries,
  settingEntries,
} from '../../options/model.js';
import { type Control, createIntegerSchema, createOptionsSchema, parseOptions } from '../../options/parse.js';
import { callCore, type Plan } from '../../runtime/plan.js';

/** @internal */
export interface ModelRequest {
  data: CoreData;
  scheme: ObservationScheme;
  model: ModelSpec;
}

/** A fit without the options that define it, and with the settings that the model filled in. @internal */
export interface CoreFit extends Omit<Fit, keyof ModelChoice | keyof Pooling> {
  settings: Record<string, boolean | number>;
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    describeModels: CoreCall<ModelSpec | null, ModelDescription[]>;
    computeLogLikelihood: CoreCall<ModelRequest, number>;
    fit: CoreCall<ModelRequest & { extraStarts: number | undefined }, CoreFit>;
  }
}

const likelihoodOptions = createOptionsSchema({ model: modelName, parameters, ...settingEntries, ...poolingEntries });
const describeOptions = createOptionsSchema({ model: v.optional(modelName), ...settingEntries });
const fitOptions = createOptionsSchema({
  ...modelEntries,
  ...poolingEntries,
  extraStarts: v.optional(createIntegerSchema(0, 1e6)),
});

/** Every model, with its settings and parameters. Given a model, that one alone, with the parameters that its settings give it. */
export function* describeModels(options?: Control & Partial<Omit<ModelChoice, 'fixed'>>): Plan<ModelDescription[]> {
  const { model, ...settings } = parseOptions(describeOptions, options);
  return yield* callCore('describeModels', model === undefined ? null : encodeSpec({ model, ...settings }));
}

/** The log-likelihood at given parameters. All models share one constant, so their values can be compared. */
export function* logLikelihood(data: Data, options: LikelihoodOptions): Plan<number> {
  const { independent, ...model } = parseOptions(likelihoodOptions, options);
  return yield* callCore('computeLogLikelihood', { data: encodeData(data, independent), ...encodeModel(model) });
}

/** Adds the options that define a fit to the core's result. @internal */
export function completeFit(options: ModelChoice & Pooling, { settings, ...results }: CoreFit): Fit {
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const defaults = { model: options.model, sampling: { scheme: 'complete' }, condition: 'survival' } as const;
  return { ...defaults, ...given, ...settings, ...results };
}

/** Finds a model's best maximum. It needs no start values and no seed. */
export function* fit(data: Data, options: FitOptions): Plan<Fit> {
  const { extraStarts, ...model } = parseOptions(fitOptions, options);
  const request = { data: encodeData(data, model.independent), ...encodeModel(model), extraStarts };
  return completeFit(model, yield* callCore('fit', request));
}
