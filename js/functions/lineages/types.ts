export type { BranchRates, LineageModelValues, RateShift } from './branch-rates.js';
export type { TipRates } from './tip-rates.js';
