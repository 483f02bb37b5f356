import * as v from 'valibot';
import type { CorrScore, CorrTest } from '../../entries/shared.js';
import { corrTest } from '../../functions/index.js';
import { createOptionError, seed } from '../../options/parse.js';
import { type Command, createReport, formatWarningCodes, type Tables } from '../command.js';
import { createNumberFlag, createTextFlag, type FlagValues, pickValues } from '../flags.js';
import { readTreeSetWithOutgroup, treeFlags } from '../input.js';
import { analyzeEachTree, isPerTree, perTreeFlags } from '../per-tree.js';
import { createReplicateFlags, listReplicates, partFlags, runStudy } from '../replicates.js';

const testFlags = {
  sisters: createTextFlag('ORDER', 'symmetric (default), as-written or resampled'),
  minCladeTips: createNumberFlag('N', 'Also score every clade with at least N tips'),
  ...createReplicateFlags(0),
};

const createScoreRow = ({ score, logit, pValueBelow, features }: CorrScore) => ({
  score,
  logit,
  pValueBelow,
  ...features,
});

function createTestTables(test: CorrTest, values: FlagValues): Tables {
  const { tipCount, pValue, pValueIsUpperBound, seed, warnings, clades = [], simulated, rateVariation } = test;
  const variation = {
    nu: rateVariation.nu,
    'nu.lower': rateVariation.interval[0],
    'nu.upper': rateVariation.interval[1],
  };
  const byName = {
    corrtest: () => [
      {
        ...createScoreRow(test),
        pValue,
        seed,
        tipCount,
        warnings: formatWarningCodes(warnings),
        pValueIsUpperBound,
        ...variation,
      },
    ],
    clades: () =>
      clades.map(({ label, tips, tipCount, result }) => ({
        clade: label,
        tip1: tips[0],
        tip2: tips[1],
        tipCount,
        ...(result && createScoreRow(result)),
      })),
    replicates: () => listReplicates([['logit', simulated?.logits ?? []]], values),
  };
  return { byName, defaults: ['corrtest', 'clades'] };
}

export const corrTestCommand: Command = {
  description: 'Test whether rates of evolution are autocorrelated, and estimate how strongly',
  example: 'tree.nwk --outgroup-file outgroup.txt',
  libraryNames: ['corrTest'],
  options: { ...testFlags, ...partFlags },
  input: { ...treeFlags, ...perTreeFlags },
  tableNames: ['corrtest', 'clades', 'replicates', 'spread'],
  async run(files, values) {
    const isInParts = 'savePart' in values || 'join' in values;
    if (values.table === 'clades' && !values.minCladeTips) throw createOptionError('Give --min-clade-tips for clades.');
    if ((isInParts || values.table === 'replicates') && !values.replicates)
      throw createOptionError('Give --replicates.');
    const { set, outgroup } = await readTreeSetWithOutgroup(files, values);
    // The seed is drawn here, so that one seed repeats a run on many trees.
    const options = { seed: v.getDefault(seed), ...pickValues(values, testFlags), outgroup };
    const reportedSeed = values.replicates || values.sisters === 'resampled' ? options.seed : undefined;
    const createTables = (test: CorrTest) => createTestTables(test, values);
    const [tree] = set.trees;
    if (tree && set.trees.length === 1 && !isPerTree(values)) {
      const test = await runStudy(corrTest(tree, options), values);
      return { ...createReport(test, createTables(test)), seed: reportedSeed };
    }
    if (isInParts) throw createOptionError('Only the replicates of one tree can be run in parts.');
    const report = await analyzeEachTree(set, values, { call: 'corrTest', loadOptions: () => options, createTables });
    return { ...report, seed: reportedSeed };
  },
};
