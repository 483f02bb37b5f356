import type { BetaEstimate, Summary } from '../../entries/shared.js';
import {
  type Command,
  createReport,
  createSingleTable,
  formatWarningCodes,
  levelFlags,
  type Tables,
} from '../command.js';
import { poolingFlags } from '../fits.js';
import { createBooleanFlag, pickValues } from '../flags.js';
import { readTreeSet, treeFlags } from '../input.js';
import { api } from '../library.js';
import { analyzeEachTree, analyzePooledOrEach, isPerTree, perTreeFlags } from '../per-tree.js';

const createSummaryTables = (summary: Summary) => createSingleTable('summary', () => [{ ...summary }]);

export const summarizeCommand: Command = {
  description: 'Size, height and shape of each tree',
  example: 'tree.nwk',
  libraryNames: ['summarize'],
  options: {},
  input: { ...treeFlags, ...perTreeFlags },
  tableNames: ['summary', 'spread'],
  async run(files, values) {
    const set = await readTreeSet(files, values);
    const [tree] = set.trees;
    if (!tree || set.trees.length > 1 || isPerTree(values))
      return analyzeEachTree(set, values, {
        call: 'summarize',
        loadOptions: () => ({}),
        createTables: createSummaryTables,
      });
    const summary = await api.summarize(tree);
    return createReport(summary, createSummaryTables(summary));
  },
};

function createBetaTables({ beta, interval: [lower, upper], curve, warnings, ...others }: BetaEstimate): Tables {
  const byName = {
    beta: () => [{ beta, lower, upper, ...others, warnings: formatWarningCodes(warnings) }],
    curve: () => curve?.beta.map((beta, index) => ({ beta, logLikelihood: curve.logLikelihood[index] })) ?? [],
  };
  return { byName, defaults: ['beta', 'curve'] };
}

export const betaCommand: Command = {
  description: "Aldous' beta, the balance of a tree or a set",
  example: 'posterior.trees.gz --burnin 0.25 --per-tree',
  libraryNames: ['estimateBeta'],
  options: { ...levelFlags, curve: createBooleanFlag('Add the log-likelihood curve'), ...poolingFlags },
  input: { ...treeFlags, ...perTreeFlags },
  tableNames: ['beta', 'curve', 'combined', 'spread'],
  run(files, values) {
    const loadOptions = () => ({ curve: values.table === 'curve', ...pickValues(values, this.options) });
    return analyzePooledOrEach(files, values, { call: 'estimateBeta', loadOptions, createTables: createBetaTables });
  },
};
