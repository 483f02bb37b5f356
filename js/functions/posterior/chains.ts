import { callCore, callCoreInChunks, type Plan } from '../../runtime/plan.js';
import type {
  Adaptation,
  ChainStates,
  ChainTrace,
  MixtureComponent,
  MoveCounts,
  PosteriorProblem,
  SamplerKernel,
} from './core-calls.js';
import { concatenateSeries, selectRows, sliceRows } from './series.js';

/** Chains that one core call runs at least, which spreads the cost of decoding the trees. */
const chainsPerItem = 2;
/** Steps in one batch at most, so that progress moves on a slow likelihood. */
const maxStepsPerBatch = 32;
const streamsPerTree = 2 ** 22;

function mergeTraces(traces: readonly ChainTrace[], join: (parts: Float64Array[]) => Float64Array): ChainTrace {
  const sumCount = (key: keyof MoveCounts) => traces.reduce((sum, { counts }) => sum + counts[key], 0);
  return {
    states: {
      points: join(traces.map(({ states }) => states.points)),
      logLikelihoods: join(traces.map(({ states }) => states.logLikelihoods)),
    },
    logWeights: join(traces.map((trace) => trace.logWeights)),
    quantities: join(traces.map((trace) => trace.quantities)),
    proposalLogWeights: join(traces.map((trace) => trace.proposalLogWeights)),
    failedPoints: concatenateSeries(traces.map((trace) => trace.failedPoints)),
    failedLogWeights: concatenateSeries(traces.map((trace) => trace.failedLogWeights)),
    counts: {
      globalProposed: sumCount('globalProposed'),
      globalAccepted: sumCount('globalAccepted'),
      localProposed: sumCount('localProposed'),
      localAccepted: sumCount('localAccepted'),
      solverFailures: sumCount('solverFailures'),
    },
  };
}

export interface ChainSettings {
  chainCount: number;
  seed: number;
  treeIndex: number;
  /** Receives the number of evaluations in each chunk that ends. */
  onEvaluations: (count: number) => void;
}

export interface RunLength {
  recordCount: number;
  stepsPerRecord: number;
  recordsQuantities: boolean;
}

/** The chains of one posterior, with their current kernel and states. Each core call gets its own random stream. */
export class ChainSet {
  readonly problem: PosteriorProblem;
  readonly chainCount: number;
  kernel: SamplerKernel = { inverseTemperature: 0, components: [] };
  evaluationCount = 0;
  solverFailureCount = 0;
  readonly #settings: ChainSettings;
  #states: ChainStates = { points: new Float64Array(), logLikelihoods: new Float64Array() };
  #nextStream: number;

  constructor(problem: PosteriorProblem, settings: ChainSettings) {
    this.problem = problem;
    this.chainCount = settings.chainCount;
    this.#settings = settings;
    this.#nextStream = settings.treeIndex * streamsPerTree;
  }

  /** Changes the approximation of the likelihood, so that the current states are evaluated again. */
  setCompressionLevel(level: number): void {
    this.problem.compressionLevel = level;
    this.#states = { ...this.#states, logLikelihoods: new Float64Array() };
  }

  /** Fits the next kernel to `trace`. Returns the autocorrelation time of `trace`, in records. */
  *adapt({ states, logWeights, counts }: ChainTrace, modes: MixtureComponent[]): Plan<number> {
    const { chainCount, seed } = this.#settings;
    const { model, layout } = this.problem;
    const stream = this.#nextStream++;
    const request = { model, layout, kernel: this.kernel, states, logWeights, counts, chainCount, modes, seed, stream };
    const adaptation: Adaptation = yield* callCore('adaptSampler', request);
    this.kernel = adaptation.kernel;
    this.#states = adaptation.starts;
    return adaptation.autocorrelationTime;
  }

  /** Runs every chain further. Returns the new records, each chain's after its records in `earlier`. */
  *advance(length: RunLength, earlier?: ChainTrace): Plan<ChainTrace> {
    const segments = earlier ? [earlier] : [];
    const recordsPerBatch = Math.max(1, Math.floor(maxStepsPerBatch / length.stepsPerRecord));
    for (let remaining = length.recordCount; remaining > 0; remaining -= recordsPerBatch) {
      segments.push(yield* this.#runBatch({ ...length, recordCount: Math.min(remaining, recordsPerBatch) }));
    }
    if (segments.length === 1) return segments[0] as ChainTrace;
    const chains = Array.from({ length: this.chainCount }, (_, chain) => chain);
    return mergeTraces(segments, (parts) =>
      concatenateSeries(chains.flatMap((chain) => parts.map((part) => sliceRows(part, this.chainCount, chain)))),
    );
  }

  *#runBatch(length: RunLength): Plan<ChainTrace> {
    const { chainCount, seed, onEvaluations } = this.#settings;
    const shared = { problem: this.problem, kernel: this.kernel, seed, stream: this.#nextStream++, ...length };
    const itemCount = chainCount / chainsPerItem;
    const { points, logLikelihoods } = this.#states;
    const chunks = yield* callCoreInChunks(
      'advanceChains',
      itemCount,
      (first, count) => ({
        ...shared,
        starts: {
          points: sliceRows(points, itemCount, first, count),
          logLikelihoods: sliceRows(logLikelihoods, itemCount, first, count),
        },
        firstChain: first * chainsPerItem,
        chainCount: count * chainsPerItem,
      }),
      {
        reportsProgress: false,
        onChunk: ({ states }) => onEvaluations(states.logLikelihoods.length * length.stepsPerRecord),
      },
    );
    const trace = mergeTraces(chunks, concatenateSeries);
    const rowCount = chainCount * length.recordCount;
    const lastRows = Array.from({ length: chainCount }, (_, chain) => (chain + 1) * length.recordCount - 1);
    this.#states = {
      points: selectRows(trace.states.points, rowCount, lastRows),
      logLikelihoods: selectRows(trace.states.logLikelihoods, rowCount, lastRows),
    };
    this.evaluationCount += rowCount * length.stepsPerRecord;
    this.solverFailureCount += trace.counts.solverFailures;
    return trace;
  }
}
