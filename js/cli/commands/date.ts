import type { Calibration, Dating } from '../../entries/shared.js';
import { extractCalibrations } from '../../functions/plain.js';
import { type Command, isDefaultOutput, levelFlags, seedFlags, type Tables } from '../command.js';
import { parseTableFile } from '../files.js';
import { createListFlag, createNumberFlag, createTextFlag, pickValues, requireAtMostOne } from '../flags.js';
import { readTreeSetWithOutgroup, requireOneTree, treeFlags } from '../input.js';
import { api } from '../library.js';
import { createProgressOptions, writeDiagnostic } from '../terminal.js';
import { describeNodes, formatFlags, formatTrees, getTreeFormat, listNewick } from '../tree-output.js';
import { parseCalibrations } from '../values.js';

const datingFlags = {
  sites: createNumberFlag('N', 'Length of the alignment (default: the sampling noise is estimated)'),
  samples: createNumberFlag('N', 'Write N trees whose ages vary by the dating error, instead of the estimate'),
  replicates: createNumberFlag('N', 'Simulated datings for the intervals (default 399)'),
  ...levelFlags,
  ...seedFlags,
};

function createDatingTables(
  { tree, ages, intervals, rates, calibratedNodes }: Dating,
  calibrations: Calibration[],
): Tables {
  const getAgeCells = (node: number) => ({ age: ages[node], lower: intervals[node]?.[0], upper: intervals[node]?.[1] });
  const byName = {
    nodes: () => describeNodes(tree).map((row, node) => ({ ...row, ...getAgeCells(node), rate: rates[node] })),
    calibrations: () =>
      calibrations.map(({ name, tips, min, max }, index) => {
        const node = calibratedNodes[index] as number;
        return { calibration: name ?? tips.join(':'), node, min, max, ...getAgeCells(node) };
      }),
  };
  return { byName, defaults: [] };
}

export const dateCommand: Command = {
  description: 'Date a tree whose lengths are substitutions, and write the dated tree',
  example: 'tree.nwk --outgroup Platypus --calibrations Human:Mouse=62:100 --format nexus',
  libraryNames: ['dateTree'],
  options: {
    calibrations: createListFlag(
      'TIP:TIP=MIN:MAX',
      parseCalibrations,
      'Bounds on the age of a common ancestor; either may be empty',
    ),
    calibrationsFile: createTextFlag('FILE', 'The same, from a table with the columns tip1, tip2, min and max'),
    ...datingFlags,
    ...formatFlags,
  },
  input: treeFlags,
  tableNames: ['nodes', 'calibrations'],
  async run(files, values) {
    const format = getTreeFormat(values);
    requireAtMostOne(values, 'calibrations', 'calibrationsFile');
    const file = values.calibrationsFile as string | undefined;
    const calibrations =
      file === undefined
        ? ((values.calibrations ?? []) as Calibration[])
        : await parseTableFile(file, extractCalibrations);
    const { set, outgroup } = await readTreeSetWithOutgroup(files, values);
    const options = {
      ...pickValues(values, datingFlags),
      calibrations,
      outgroup,
      ...createProgressOptions('Intervals'),
    };
    const dating = await api.dateTree(requireOneTree(set), options);
    const { tree, sampleTrees } = dating;
    if (calibrations.length === 0) writeDiagnostic("with no calibration, ages are relative: the root's is 1");
    // Only the intervals and the samples depend on the seed.
    const isSeeded = !isDefaultOutput(values) || format === 'nexus' || sampleTrees;
    return {
      getResult: async () => ({
        ...dating,
        tree: (await listNewick(tree))[0],
        parents: tree.parents,
        labels: tree.labels,
        sampleTrees: sampleTrees && (await listNewick(sampleTrees)),
      }),
      tables: createDatingTables(dating, calibrations),
      getText: () => formatTrees(sampleTrees ?? tree, format),
      warnings: dating.warnings,
      seed: isSeeded ? dating.seed : undefined,
    };
  },
};
