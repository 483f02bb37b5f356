export type {
  Adequacy,
  AdequacyOptions,
  AdequacyStatistic,
  LineageEnvelope,
  PosteriorDraws,
  StatisticName,
} from './adequacy.js';
export type { BiasRow, BiasStudy, BiasStudyOptions, CorrectionFormula, PublishedCorrection } from './bias.js';
export type {
  Bootstrap,
  BootstrapEstimate,
  BootstrapOptions,
  Conditioning,
  Resampled,
  ResamplingOptions,
} from './bootstrap.js';
export type { LikelihoodRatioTest, MonteCarloPValue } from './likelihood-ratio.js';
export type { ClockSimulation, FitSimulation, ModelSimulation, Simulation, SimulationSize } from './simulate.js';
