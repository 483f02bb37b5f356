import * as v from 'valibot';
import type { Fit, ModelName, ModelSettings, Parameters, Sampling, Traits } from '../../models.js';
import { clock } from '../../options/clock.js';
import {
  encodeModel,
  encodeScheme,
  type ModelSpec,
  modelName,
  type ObservationScheme,
  type ParsedFit,
  parameters,
  parseFit,
  settingEntries,
} from '../../options/model.js';
import { createIntegerSchema, createOptionsSchema, parseOptions, positive } from '../../options/parse.js';
import { requireNodeCapacity, type Seeded, seeded } from '../../options/replicates.js';
import { getSampledFraction, sampling } from '../../options/sampling.js';
import { findTraits } from '../../options/settings.js';
import { listStates } from '../../options/traits.js';
import { type CoreInput, callCoreInChunks, type Plan } from '../../runtime/plan.js';
import type { Replicates } from '../../runtime/replicates.js';
import { Tree } from '../../tree.js';
import type { Clock } from '../curves/types.js';

export interface SimulationSize extends Seeded {
  /** Living, sampled tips, up to 10 million. Give `tips`, `age` or, where the model allows, both. */
  tips?: number | undefined;
  /** With a model or a fit, the crown age. With clocks or the full process, the time since the one first lineage. */
  age?: number | undefined;
  /** Trees to simulate, with up to 100 million nodes in all. @default 1 */
  count?: number | undefined;
  /**
   * How a waiting-time process given `tips` is stopped: `'simple'`, just before the next event once it first has that
   * many; `'general'`, at a random one of all the times at which it has.
   * @default 'simple'
   */
  approach?: 'simple' | 'general' | undefined;
  /** Keep extinct and unsampled lineages. For waiting-time models, clocks and the full process. @default false */
  complete?: boolean | undefined;
}

/** Simulates from a model at given parameters. */
export interface ModelSimulation extends ModelSettings, SimulationSize {
  model: ModelName;
  parameters: Parameters;
  /**
   * `protracted`: `'full'` follows every good and incipient species forward from one good species, and takes a further
   * parameter, `incipientInitiation`.
   * @default 'reconstructed'
   */
  process?: 'reconstructed' | 'full' | undefined;
}

/** Simulates from a fit's model, estimates, sampling and stem age. */
export interface FitSimulation extends SimulationSize {
  fit: Fit;
}

/** Grows trees from one lineage, with any waiting times to speciation and extinction. */
export interface ClockSimulation extends SimulationSize {
  /** A lineage's time to speciation. */
  speciation: Clock;
  /** Its time to extinction. @default never */
  extinction?: Clock | undefined;
  /**
   * `'symmetric'`: both daughters are new. `'asymmetric'`: the parent lineage continues, and keeps its age.
   * @default 'symmetric'
   */
  mode?: 'symmetric' | 'asymmetric' | undefined;
  /** Complete or uniform. @default complete */
  sampling?: Sampling | undefined;
}

export interface Simulation {
  trees: Tree[];
  /** For a trait model, each tree's tip states: the names in its `traits`, or else `'0'`, `'1'` and so on. */
  traits?: Traits[];
  /** The seed that was given or drawn. */
  seed: number;
}

interface SimulationRequest {
  scheme: ObservationScheme;
  size: Pick<SimulationSize, 'tips' | 'age' | 'approach' | 'complete'>;
  replicates: Replicates;
}

interface SimulatedTrees {
  trees: Uint8Array[];
  tipStates: number[][];
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    simulateModel: CoreCall<SimulationRequest & { model: ModelSpec }, SimulatedTrees>;
    simulateFullProtracted: CoreCall<SimulationRequest & { model: ModelSpec }, SimulatedTrees>;
    simulateClocks: CoreCall<
      SimulationRequest & Pick<ClockSimulation, 'speciation' | 'extinction' | 'mode'>,
      SimulatedTrees
    >;
  }
}

const sizeEntries = {
  tips: v.optional(createIntegerSchema(2, Number.MAX_SAFE_INTEGER)),
  age: v.optional(positive),
  count: v.optional(createIntegerSchema(1, Number.MAX_SAFE_INTEGER), 1),
  approach: v.optional(v.picklist(['simple', 'general'])),
  complete: v.optional(v.boolean()),
  ...seeded,
};
const fromModel = createOptionsSchema({
  model: modelName,
  parameters,
  ...settingEntries,
  process: v.optional(v.picklist(['reconstructed', 'full'])),
  ...sizeEntries,
});
const fromFit = createOptionsSchema({ fit: v.custom<Fit>(() => true), ...sizeEntries });
const fromClocks = createOptionsSchema({
  speciation: clock,
  extinction: v.optional(clock),
  mode: v.optional(v.picklist(['symmetric', 'asymmetric'])),
  sampling: v.optional(sampling),
  ...sizeEntries,
});

/** Returns the model of `fit`, with a uniform total replaced by the fraction that it gave the observed tree. */
function resolveFit(fit: Fit): ParsedFit {
  const model = parseFit(fit);
  if (model.sampling?.scheme !== 'uniform' || !('totalSpecies' in model.sampling)) return model;
  return { ...model, sampling: { scheme: 'uniform', fraction: getSampledFraction(fit) } };
}

function parseSource(options: ModelSimulation | FitSimulation | ClockSimulation) {
  if ('speciation' in Object(options)) {
    const given = parseOptions(fromClocks, options);
    const { speciation, extinction, mode } = given;
    return {
      given,
      name: 'simulateClocks',
      source: { speciation, extinction, mode, scheme: encodeScheme(given) },
    } as const;
  }
  if ('fit' in Object(options)) {
    const given = parseOptions(fromFit, options);
    const model = resolveFit(given.fit);
    return { given, name: 'simulateModel', source: encodeModel(model), traits: findTraits(model) } as const;
  }
  const given = parseOptions(fromModel, options);
  const name = given.process === 'full' ? 'simulateFullProtracted' : 'simulateModel';
  return { given, name, source: encodeModel(given), traits: findTraits(given) } as const;
}

/** Simulates trees from any model, from a fit, or from a pair of clocks. */
export function* simulate(options: ModelSimulation | FitSimulation | ClockSimulation): Plan<Simulation> {
  const { given, name, source, traits } = parseSource(options);
  const { tips, age, approach, complete, count, seed, first } = given;
  requireNodeCapacity(count * (2 * (tips ?? 1) - 1));
  const stateNames = listStates(traits ?? {});
  const trees = new Array<Tree>(count);
  const traitsByTree: Traits[] = [];
  let nodeCount = 0;
  yield* callCoreInChunks(
    name,
    count,
    (offset, count) =>
      ({
        ...source,
        size: { tips, age, approach, complete },
        replicates: { seed, first: first + offset, count },
      }) as CoreInput<typeof name>,
    {
      onChunk(chunk, offset) {
        chunk.trees.forEach((record, index) => {
          const tree = new Tree(record);
          trees[offset + index] = tree;
          nodeCount += tree.parents.length;
          const entries = chunk.tipStates[index]?.map((state, tip) => [
            tree.tipLabels[tip],
            stateNames[state] ?? `${state}`,
          ]);
          if (entries) traitsByTree[offset + index] = Object.fromEntries(entries);
        });
        requireNodeCapacity(nodeCount);
      },
    },
  );
  return { trees, seed, ...(traitsByTree.length > 0 && { traits: traitsByTree }) };
}
