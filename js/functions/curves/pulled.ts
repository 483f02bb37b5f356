import type { Data, Fit, ModelSettings, Pooling } from '../../models.js';
import {
  type CoreData,
  encodeData,
  encodeSpec,
  type ModelSpec,
  type ObservationScheme,
  parseFit,
  poolingEntries,
  settingEntries,
} from '../../options/model.js';
import { confidenceLevel, createOptionsSchema, createOptionValueError, parseOptions } from '../../options/parse.js';
import { callCore, type Plan } from '../../runtime/plan.js';
import { type CladeFrame, type CurveGrid, type CurveOptions, encodeFrame, gridEntries } from './grid.js';

export interface PulledSpeciationOptions extends CurveOptions, Pick<ModelSettings, 'stemAge'>, Pooling {
  /** Of the band. @default 0.95 */
  level?: number | undefined;
}

export interface PulledSpeciation {
  ages: number[];
  /** The rate at which a lineage of the tree splits, at each age. */
  rates: number[];
  /** The pointwise band. */
  lower: number[];
  upper: number[];
  level: number;
}

export interface ModelPulledSpeciation {
  ages: number[];
  rates: number[];
  /** True where the rates are smoothed from simulated trees, with a fixed seed. They then err by a few percent. */
  isSimulated: boolean;
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    estimatePulledSpeciation: CoreCall<
      { data: CoreData; scheme: ObservationScheme; grid: CurveGrid; level: number },
      PulledSpeciation
    >;
    computePulledSpeciation: CoreCall<{ model: ModelSpec; frame: CladeFrame; grid: CurveGrid }, ModelPulledSpeciation>;
  }
}

const estimateOptions = createOptionsSchema({
  ...gridEntries,
  ...poolingEntries,
  stemAge: settingEntries.stemAge,
  level: confidenceLevel,
});
const computeOptions = createOptionsSchema(gridEntries);

/** Estimates the pulled speciation rate through time, with a band, and with no model assumed. */
export function* estimatePulledSpeciation(data: Data, options?: PulledSpeciationOptions): Plan<PulledSpeciation> {
  const { independent, stemAge, level, ...grid } = parseOptions(estimateOptions, options);
  return yield* callCore('estimatePulledSpeciation', {
    data: encodeData(data, independent),
    scheme: { stemAge },
    grid,
    level,
  });
}

/** The pulled speciation rate that a fit of any model implies, to draw over that of `estimatePulledSpeciation`. */
export function* computePulledSpeciation(fit: Fit, options?: CurveOptions): Plan<ModelPulledSpeciation> {
  const grid = parseOptions(computeOptions, options);
  const parsed = parseFit(fit);
  const frame = encodeFrame(parsed, fit);
  if (frame.origin === 0) {
    throw createOptionValueError('fit.origin', null, 'is null: a pulled rate needs a fit to a dated tree.');
  }
  return yield* callCore('computePulledSpeciation', { model: encodeSpec(parsed), frame, grid });
}
