export type { BetaEstimate, BetaOptions, LineagesThroughTime, Suitability, Summary } from './shape.js';
