import * as v from 'valibot';
import type { Warning } from '../../errors.js';
import type { Data, Fit } from '../../models.js';
import { type CoreData, encodeData, encodeFit, type FittedModel, parseFit } from '../../options/model.js';
import {
  confidenceLevel,
  createNumberListSchema,
  createOptionsSchema,
  createOptionValueError,
  finite,
  parse,
  parseOptions,
} from '../../options/parse.js';
import { callCore, type Plan } from '../../runtime/plan.js';
import { getDrawParameters } from '../posterior/draws.js';
import type { Posterior } from '../posterior/result.js';
import { type CladeFrame, type CurveGrid, type CurveOptions, encodeFrame, gridEntries } from './grid.js';

export interface RatesOptions extends CurveOptions {
  /** Of the bands. @default 0.95 */
  level?: number | undefined;
  /**
   * The trees of the fit. With them the bands come from the profile likelihood, and also hold on bounds and ridges. That
   * takes up to 2,000 ages and 20 parameters.
   */
  data?: Data | undefined;
}

/** Pointwise limits, by age. An open end is infinite. */
export interface Band {
  lower: number[];
  upper: number[];
}

/** For a posterior, each curve is the pointwise median. */
export interface RatesThroughTime {
  ages: number[];
  /** For `protracted`, the initiation rate. For `diversity-dependent`, the mean over species and histories. */
  speciation: number[];
  extinction: number[];
  netDiversification: number[];
  /** The rate at which lineages of the tree of living species split. It is all that the tree can identify. */
  pulledSpeciation: number[];
  /** The mean number of species then alive, over all histories, those that die out included. */
  expectedDiversity: number[];
  /** The mean number of lineages in the tree of living species, given that the founders survive. */
  expectedLineages: number[];
  /** `null` where the method gives none. */
  bands: {
    speciation: Band | null;
    extinction: Band | null;
    netDiversification: Band | null;
    pulledSpeciation: Band | null;
  };
  /** `null` for parameters that come with no uncertainty. */
  bandMethod: 'covariance' | 'profile' | 'posterior' | null;
  level: number;
  /** The covariate of `environment-dependent`, after any smoothing. */
  covariate: { ages: number[]; values: number[] } | null;
  /** `narrow-band`: the covariance leaves a parameter out. */
  warnings: Warning[];
}

interface RatesRequest {
  fit: FittedModel;
  frame: CladeFrame;
  grid: CurveGrid;
  level: number;
  draws?: Record<string, number[]> | undefined;
  data?: CoreData | undefined;
  covariance?: Fit['covariance'] | undefined;
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    ratesThroughTime: CoreCall<RatesRequest, RatesThroughTime>;
  }
}

const ratesOptions = createOptionsSchema({
  ...gridEntries,
  level: confidenceLevel,
  data: v.optional(v.custom<Data>(() => true)),
});
const covarianceSchema = v.optional(
  v.object({ labels: v.array(v.string()), matrix: v.array(createNumberListSchema(finite)) }),
);
const drawsSchema = v.record(v.string(), createNumberListSchema(finite));

/** Returns the posterior as a fit at its most likely draw, with the draws of its parameters. */
function parsePosterior(posterior: Posterior): { fit: Fit; draws: Record<string, number[]> } {
  const { logLikelihoods = [] } = posterior;
  const bestIndex = logLikelihoods.reduce(
    (best, value, index) => (value > (logLikelihoods[best] ?? 0) ? index : best),
    0,
  );
  const parameters = getDrawParameters(posterior, bestIndex);
  const columns = Object.entries(posterior.draws).filter(([label]) => !posterior.parameters[label]?.isDerived);
  return {
    fit: { ...posterior, parameters } as unknown as Fit,
    draws: parse(drawsSchema, Object.fromEntries(columns), 'fit.draws'),
  };
}

/** The rates and diversity that a fit or a posterior implies, with confidence or credible bands for the rates. */
export function* ratesThroughTime(source: Fit | Posterior, options?: RatesOptions): Plan<RatesThroughTime> {
  const { level, data, ...grid } = parseOptions(ratesOptions, options);
  const isPosterior = typeof source === 'object' && source !== null && 'draws' in source;
  if (isPosterior && data)
    throw createOptionValueError('data', undefined, 'is for a fit: a posterior has its own bands.');
  const { fit, draws } = isPosterior ? parsePosterior(source) : { fit: source, draws: undefined };
  const parsed = parseFit(fit);
  return yield* callCore('ratesThroughTime', {
    fit: encodeFit(parsed),
    frame: encodeFrame(parsed, fit),
    grid,
    level,
    draws,
    data: data === undefined ? undefined : encodeData(data, parsed.independent),
    covariance: parse(v.object({ covariance: covarianceSchema }), fit, 'fit').covariance,
  });
}
