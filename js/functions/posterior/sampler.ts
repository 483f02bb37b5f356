// The sampler of one posterior: tempering from the prior, warm-up of the kernel, then sampling with that kernel fixed.
import { createOptionValueError } from '../../options/parse.js';
import { callCore, type Plan } from '../../runtime/plan.js';
import { ChainSet } from './chains.js';
import type { ChainAssessment, ChainTrace, MixtureComponent, PosteriorProblem } from './core-calls.js';
import { checkLikelihood, type LikelihoodCheck } from './likelihood-check.js';
import { callCoreOnPoints } from './series.js';

/** Effective draws from each chain at least. With fewer, mixing cannot be told from the spread of the starts. */
const minEffectivePerChain = 3;
/** Warm-up lasts until it has taken this share of the evaluations that sampling is expected to take. */
const warmUpShare = 0.25;
const maxWarmUpRecordCount = 24;
/** Records from each chain that sampling plans for, over those that independent draws would need. */
const maxRecordsPerEffectiveDraw = 3;
const maxDriftScore = 4;
/** A run that would have to grow by more than this factor becomes warm-up for a better kernel. */
const maxGrowthFactor = 3;
/** One above the core's finest approximation. */
const exactLevel = 7;

export interface SamplerSettings {
  /** The effective sample size to reach. */
  samples: number;
  maxEvaluations: number;
  seed: number;
  treeIndex: number;
  /** Receives the increase in the completed share of this sampler's work. The increases sum to less than 1. */
  onAdvance: (share: number) => void;
}

export interface SamplerResult extends ChainAssessment, LikelihoodCheck {
  quantities: Float64Array;
  logLikelihoods: Float64Array;
  converged: boolean;
  evaluationCount: number;
  solverFailureCount: number;
}

const clamp = (value: number, minimum: number, maximum: number) => Math.max(Math.min(value, maximum), minimum);

class Sampler {
  readonly #settings: SamplerSettings;
  readonly #chains: ChainSet;
  readonly #modes: MixtureComponent[];
  readonly #targetSize: number;
  /** The effective sample size that a stage needs to fit the next kernel. */
  readonly #stageSize: number;
  /** In steps, as last measured. */
  #autocorrelationTime = 1;
  /** Rises when a run falls short, so that the next is longer. */
  #minAutocorrelationTime = 1;
  #remainingShare = 1;
  #expectedEvaluations = 0;

  constructor(problem: PosteriorProblem, modes: MixtureComponent[], settings: SamplerSettings) {
    const dimension = problem.layout.axes.length;
    const chainCount = clamp(2 ** Math.floor(Math.log2(settings.samples / 4)), 64, 256);
    const onEvaluations = (count: number) => this.#reportEvaluations(count);
    this.#settings = settings;
    this.#chains = new ChainSet(problem, { ...settings, chainCount, onEvaluations });
    this.#modes = modes;
    this.#targetSize = Math.max(settings.samples, minEffectivePerChain * chainCount);
    this.#stageSize = clamp(50 * dimension ** 2, 200, 200 * dimension);
  }

  *run(): Plan<SamplerResult> {
    const chains = this.#chains;
    let trace = yield* this.#temper();
    for (;;) {
      trace = yield* this.#warmUp(trace);
      if (!this.#acceptLikelihood(yield* checkLikelihood(chains.problem, trace, 8))) {
        trace = yield* this.#runStage(this.#stageSize);
        continue;
      }
      const run = yield* this.#sample();
      trace = run.trace;
      if (!run.isFinal) continue;
      const check = yield* checkLikelihood(chains.problem, trace, 48);
      if (!this.#acceptLikelihood(check)) {
        trace = yield* this.#runStage(this.#stageSize);
        continue;
      }
      const { evaluationCount, solverFailureCount } = chains;
      const draws = { quantities: trace.quantities, logLikelihoods: trace.states.logLikelihoods };
      const converged = this.#isConverged(run.assessment);
      return { ...run.assessment, ...check, ...draws, converged, evaluationCount, solverFailureCount };
    }
  }

  /** Returns the first records at an inverse temperature of 1. */
  *#temper(): Plan<ChainTrace> {
    const chains = this.#chains;
    let trace = yield* this.#runStage(2 * this.#stageSize);
    while (chains.kernel.inverseTemperature < 1) {
      if (this.#getRemainingSteps() < 0) {
        const { maxEvaluations } = this.#settings;
        const reason = `is ${maxEvaluations}, which ended the sampler between the prior and the posterior. Raise it.`;
        throw createOptionValueError('maxEvaluations', maxEvaluations, reason);
      }
      yield* this.#adapt(trace);
      trace = yield* this.#runStage(this.#stageSize * (chains.kernel.inverseTemperature < 1 ? 1 : 2));
    }
    return trace;
  }

  /** Refits the kernel to runs of doubling size, starting with `firstTrace`. Returns the last run. */
  *#warmUp(firstTrace: ChainTrace): Plan<ChainTrace> {
    let trace = firstTrace;
    for (let spent = 0; ;) {
      yield* this.#adapt(trace);
      const evaluationCount = trace.proposalLogWeights.length;
      spent += evaluationCount;
      const isSufficient = spent >= warmUpShare * this.#autocorrelationTime * this.#targetSize;
      if (isSufficient || this.#getRemainingSteps() * this.#chains.chainCount < 4 * spent) return trace;
      trace = yield* this.#runStage((2 * evaluationCount) / this.#autocorrelationTime);
    }
  }

  /** Runs the chains with a fixed kernel. The run is not final where it drifts, or mixes far worse than expected. */
  *#sample(): Plan<{ trace: ChainTrace; assessment: ChainAssessment; isFinal: boolean }> {
    const chains = this.#chains;
    const { chainCount } = chains;
    const effectivePerChain = this.#targetSize / chainCount;
    const plannedSteps = Math.min(0.9 * this.#autocorrelationTime * effectivePerChain, this.#getRemainingSteps());
    const stepsPerRecord = clamp(Math.round(plannedSteps / (maxRecordsPerEffectiveDraw * effectivePerChain)), 1, 256);
    const plannedCount = Math.max(Math.floor(plannedSteps / stepsPerRecord), minEffectivePerChain + 1);
    let addedCount = plannedCount;
    let trace: ChainTrace | undefined;
    for (;;) {
      this.#expectedEvaluations = 1.3 * addedCount * stepsPerRecord * chainCount;
      trace = yield* chains.advance({ recordCount: addedCount, stepsPerRecord, recordsQuantities: true }, trace);
      const { quantities, logWeights, proposalLogWeights, states } = trace;
      const request = { chainCount, quantities, logWeights, proposalLogWeights, logLikelihoods: states.logLikelihoods };
      const assessment = yield* callCore('assessChains', request);
      const recordCount = logWeights.length / chainCount;
      const remainingCount = Math.floor(this.#getRemainingSteps() / stepsPerRecord);
      if (this.#isConverged(assessment) || remainingCount < 1) return { trace, assessment, isFinal: true };

      const growthFactor = this.#targetSize / assessment.minEffectiveSize;
      const needsWarmUp =
        assessment.driftScore > maxDriftScore || growthFactor * recordCount > maxGrowthFactor * plannedCount;
      if (needsWarmUp && remainingCount > 4 * recordCount) {
        this.#minAutocorrelationTime = (1.5 * plannedCount * stepsPerRecord) / effectivePerChain;
        return { trace, assessment, isFinal: false };
      }
      addedCount = Math.min(Math.ceil(recordCount * clamp(1.05 * growthFactor - 1, 0.15, 1)), remainingCount);
    }
  }

  *#adapt(trace: ChainTrace): Plan<void> {
    const stepsPerRecord = trace.proposalLogWeights.length / trace.states.logLikelihoods.length;
    const measured = Math.max(stepsPerRecord, 1) * (yield* this.#chains.adapt(trace, this.#modes));
    // A short run measures a long autocorrelation time poorly.
    const stepCount = trace.proposalLogWeights.length / this.#chains.chainCount;
    this.#autocorrelationTime = Math.max(Math.min(measured, 4 * stepCount), this.#minAutocorrelationTime);
  }

  /** Runs the chains for about `effectiveSize` effective draws in all. */
  *#runStage(effectiveSize: number): Plan<ChainTrace> {
    const { chainCount, kernel } = this.#chains;
    const maxSteps = this.#getRemainingSteps() / (kernel.inverseTemperature < 1 ? 30 : 4);
    const stepCount = clamp(Math.ceil((effectiveSize * this.#autocorrelationTime) / chainCount), 2, maxSteps);
    const stepsPerRecord = Math.ceil(stepCount / maxWarmUpRecordCount);
    const laterStageCount = kernel.inverseTemperature < 1 ? 4 : 1;
    this.#expectedEvaluations =
      (1 + laterStageCount) * stepCount * chainCount + 1.5 * this.#autocorrelationTime * this.#targetSize;
    const recordCount = Math.floor(stepCount / stepsPerRecord);
    return yield* this.#chains.advance({ recordCount, stepsPerRecord, recordsQuantities: false });
  }

  /** Returns false after it has moved to a finer approximation of the likelihood. */
  #acceptLikelihood({ isAccurate }: LikelihoodCheck): boolean {
    const level = this.#chains.problem.compressionLevel;
    if (isAccurate || level === exactLevel || this.#getRemainingSteps() < 1) return true;
    this.#chains.setCompressionLevel(level + 1);
    return false;
  }

  #isConverged({ minEffectiveSize, driftScore }: ChainAssessment): boolean {
    return minEffectiveSize >= this.#targetSize && driftScore <= maxDriftScore;
  }

  /** For each chain, within `maxEvaluations`. */
  #getRemainingSteps(): number {
    return (this.#settings.maxEvaluations - this.#chains.evaluationCount) / this.#chains.chainCount;
  }

  #reportEvaluations(count: number): void {
    const share = (this.#remainingShare * count) / Math.max(this.#expectedEvaluations, 1.1 * count);
    this.#expectedEvaluations -= count;
    this.#remainingShare -= share;
    this.#settings.onAdvance(share);
  }
}

export function* runSampler(problem: PosteriorProblem, settings: SamplerSettings): Plan<SamplerResult> {
  const starts = yield* callCore('listModeStarts', problem);
  const candidates = (yield* callCoreOnPoints('approximateModes', problem, starts)).flat();
  const { components, compressionLevel } = yield* callCore('selectModes', { problem, candidates });
  return yield* new Sampler({ ...problem, compressionLevel }, components, settings).run();
}
