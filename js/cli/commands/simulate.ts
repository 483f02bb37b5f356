import { createOptionError } from '../../options/parse.js';
import { type Command, isDefaultOutput, type Tables } from '../command.js';
import { modelFlags, readFitFlag, requireModel, savedFitFlags, wrapListParameters } from '../fits.js';
import {
  createBooleanFlag,
  createListFlag,
  createNumberFlag,
  createTextFlag,
  type FlagValues,
  formatFlag,
  pickValues,
} from '../flags.js';
import { api } from '../library.js';
import { rangeFlags } from '../replicates.js';
import { createDeclaredFlags, loadSettings, observationFlags } from '../settings.js';
import { createProgressOptions } from '../terminal.js';
import { formatFlags, formatTrees, getTreeFormat, listNewick } from '../tree-output.js';
import { parseClock, parseParameters } from '../values.js';

const sizeFlags = {
  tips: createNumberFlag('N', 'Living, sampled tips'),
  age: createNumberFlag('AGE', 'Crown age; with clocks, the age of the first lineage'),
  count: createNumberFlag('N', 'Trees (default 1)'),
  approach: createTextFlag('NAME', 'How a clock process stops at --tips: simple (default) or general'),
  complete: createBooleanFlag('Keep extinct and unsampled lineages'),
  ...rangeFlags,
};

const clockFlags = {
  speciation: createListFlag('MODEL,NAME=VALUE', parseClock, 'A clock, instead of --model'),
  extinction: createListFlag('MODEL,NAME=VALUE', parseClock, 'The clock of extinction'),
  mode: createTextFlag('NAME', 'With clocks: symmetric (default) or asymmetric'),
};

// There is no tree to match tip names to.
const processFlags = {
  ...modelFlags,
  parameters: createListFlag('NAME=VALUE', parseParameters, 'Such as lambda=1,mu=0.5; a list is 2:1:0.5'),
  process: createTextFlag('NAME', 'Protracted: reconstructed (default) or full'),
  ...observationFlags,
  ...createDeclaredFlags('traits', 'clades'),
};

const sourceFlags = { ...processFlags, ...clockFlags };

/** Returns the options that define the process: a saved fit, clocks or a model. */
async function loadSource(values: FlagValues): Promise<FlagValues> {
  const fit = await readFitFlag(values);
  if (!fit && !values.speciation) await requireModel(values);
  const sourceKey = fit ? 'fit' : values.speciation ? 'speciation' : 'model';
  const allowedFlags = {
    fit: {},
    speciation: { ...clockFlags, sampling: observationFlags.sampling },
    model: processFlags,
  }[sourceKey];
  const strayKey = Object.keys(pickValues(values, sourceFlags)).find((key) => !(key in allowedFlags));
  if (strayKey) throw createOptionError(`${formatFlag(strayKey)} does not apply with ${formatFlag(sourceKey)}.`);
  if (fit) return { fit };
  const source = await wrapListParameters(await loadSettings(pickValues(values, sourceFlags), []), 'parameters');
  for (const key of ['speciation', 'extinction']) {
    if (key in source) source[key] = await wrapListParameters(source[key] as FlagValues, 'parameters');
  }
  return source;
}

export const simulateCommand: Command = {
  description: 'Simulate trees from a model, a fit or a pair of clocks',
  example: '--model birth-death --parameters lambda=1,mu=0.5 --tips 100 --seed 1',
  libraryNames: ['simulate'],
  options: { ...sizeFlags, ...formatFlags, ...savedFitFlags, ...sourceFlags },
  tableNames: ['trees', 'states'],
  async run(_files, values) {
    const format = getTreeFormat(values);
    const options = {
      ...(await loadSource(values)),
      ...pickValues(values, sizeFlags),
      ...createProgressOptions('Simulating'),
    };
    const { trees, ...simulation } = await api.simulate(options as never);
    const lines = isDefaultOutput(values) ? [] : await listNewick(trees);
    const first = (values.first ?? 0) as number;
    const byName: Tables['byName'] = {
      trees: () => lines.map((newick, index) => ({ replicate: first + index, newick })),
    };
    const statesByTree = simulation.traits;
    if (statesByTree) {
      // The table of one tree has only the two columns that a table of tip states needs.
      byName.states = () =>
        statesByTree.flatMap((states, index) =>
          Object.entries(states).map(([tip, state]) => ({
            ...(trees.length > 1 && { replicate: first + index }),
            tip,
            state,
          })),
        );
    }
    return {
      getResult: () => ({ ...simulation, trees: lines }),
      tables: { byName, defaults: [] },
      getText: () => formatTrees(trees, format),
      warnings: [],
      seed: simulation.seed,
    };
  },
};
