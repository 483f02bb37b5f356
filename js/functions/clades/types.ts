export type { CladeEstimate, CladeFits, CladeRow, FitCladesOptions, NamedClade } from './fit-clades.js';
