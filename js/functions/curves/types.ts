export type {
  Clock,
  DistributionPoints,
  DurationOptions,
  MomentOptions,
  SpeciationDuration,
  WaitingTime,
} from './distributions.js';
export type { CurveOptions } from './grid.js';
export type { ModelPulledSpeciation, PulledSpeciation, PulledSpeciationOptions } from './pulled.js';
export type { Band, RatesOptions, RatesThroughTime } from './rates.js';
