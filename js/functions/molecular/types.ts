export type { CladeScore, CorrScore, CorrTest, CorrTestOptions, RateFeatures, RateVariation } from './corrtest.js';
export type { Calibration, Dating, DatingOptions } from './dating.js';
export type { RateSimulation } from './simulate-rates.js';
