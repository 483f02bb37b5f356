// The structs of cpp/inference/posterior, whose headers document the fields.
import type { CoreData, ModelSpec, ObservationScheme } from '../../options/model.js';
import type { CorePrior } from './priors.js';
import type { DataChecksums, DensityCurves, PosteriorSummary } from './result.js';

export interface SamplerLayout {
  axes: { parameterIndex: number; prior: CorePrior; anchorIndex: number | null; scale: number }[];
  isCanonicalized: boolean;
  derivedNames: string[];
}

export interface PosteriorSetup {
  settings: Record<string, boolean | number>;
  layout: SamplerLayout;
  labels: string[];
  isTreeSample: boolean;
  treeWeights: Float64Array;
  tipCounts: Float64Array;
  origin: number | null;
  dataChecksums: DataChecksums;
}

export interface PosteriorProblem {
  data: CoreData;
  model: ModelSpec;
  scheme: ObservationScheme;
  layout: SamplerLayout;
  compressionLevel: number;
}

export interface PointsRequest {
  problem: PosteriorProblem;
  points: Float64Array;
}

export interface MixtureComponent {
  weight: number;
  chart: number[];
  mean: Float64Array;
  cholesky: Float64Array;
}

export interface SamplerKernel {
  inverseTemperature: number;
  components: MixtureComponent[];
  globalShare?: number;
  stepSize?: number;
}

export interface ChainStates {
  points: Float64Array;
  logLikelihoods: Float64Array;
}

export interface MoveCounts {
  globalProposed: number;
  globalAccepted: number;
  localProposed: number;
  localAccepted: number;
  solverFailures: number;
}

export interface ChainTrace {
  states: ChainStates;
  logWeights: Float64Array;
  quantities: Float64Array;
  proposalLogWeights: Float64Array;
  failedPoints: Float64Array;
  failedLogWeights: Float64Array;
  counts: MoveCounts;
}

export interface ChainRequest {
  problem: PosteriorProblem;
  kernel: SamplerKernel;
  starts: ChainStates;
  seed: number;
  stream: number;
  firstChain: number;
  chainCount: number;
  recordCount: number;
  stepsPerRecord: number;
  recordsQuantities: boolean;
}

export interface Adaptation {
  kernel: SamplerKernel;
  starts: ChainStates;
  autocorrelationTime: number;
}

export interface ChainAssessment {
  effectiveSizes: Float64Array;
  minEffectiveSize: number;
  driftScore: number;
  logMarginalLikelihood: number;
  logMarginalLikelihoodError: number;
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    setUpPosterior: CoreCall<
      { data: CoreData; model: ModelSpec; scheme: ObservationScheme; priors: Record<string, CorePrior> },
      PosteriorSetup
    >;
    listModeStarts: CoreCall<PosteriorProblem, Float64Array>;
    approximateModes: CoreCall<PointsRequest, MixtureComponent[]>;
    selectModes: CoreCall<
      { problem: PosteriorProblem; candidates: MixtureComponent[] },
      { components: MixtureComponent[]; compressionLevel: number }
    >;
    advanceChains: CoreCall<ChainRequest, ChainTrace>;
    adaptSampler: CoreCall<
      {
        model: ModelSpec;
        layout: SamplerLayout;
        kernel: SamplerKernel;
        states: ChainStates;
        logWeights: Float64Array;
        counts: MoveCounts;
        chainCount: number;
        modes: MixtureComponent[];
        seed: number;
        stream: number;
      },
      Adaptation
    >;
    assessChains: CoreCall<
      {
        chainCount: number;
        quantities: Float64Array;
        logLikelihoods: Float64Array;
        logWeights: Float64Array;
        proposalLogWeights: Float64Array;
      },
      ChainAssessment
    >;
    evaluateExactLikelihoods: CoreCall<PointsRequest, Float64Array>;
    drawPriorQuantities: CoreCall<
      { model: ModelSpec; layout: SamplerLayout; replicates: { seed: number; first: number; count: number } },
      Float64Array
    >;
    summarizeDraws: CoreCall<
      { posteriorDraws: Float64Array; priorDraws: Float64Array; level: number },
      Omit<PosteriorSummary, 'effectiveSampleSize' | 'isDerived'> & { densities: DensityCurves }
    >;
  }
}
