import { type Command, createSingleTable } from '../command.js';
import { readTreeSet, treeFlags } from '../input.js';
import { formatFlags, formatTrees, getTreeFormat, listNewick } from '../tree-output.js';

export const editCommand: Command = {
  description: 'Write the trees as an analysis would see them, after the input flags',
  example: 'posterior.trees --burnin 0.25 --outgroup Platypus --format nexus',
  libraryNames: ['writeTrees'],
  options: formatFlags,
  input: treeFlags,
  tableNames: ['trees'],
  async run(files, values) {
    const format = getTreeFormat(values);
    const { trees, locations } = await readTreeSet(files, values);
    const lines = values.json || values.csv || values.table ? await listNewick(trees) : [];
    const listRows = () => lines.map((newick, index) => ({ ...locations[index], name: trees[index]?.name, newick }));
    const losesWeights = format === 'newick' && trees.some(({ weight }) => weight !== trees[0]?.weight);
    const message = 'The trees have different weights, which Newick omits. Use --format nexus to keep them.';
    return {
      getResult: () => ({ trees: lines }),
      tables: createSingleTable('trees', listRows),
      getText: () => formatTrees(trees, format),
      warnings: losesWeights ? [{ code: 'lost-weights', message }] : [],
    };
  },
};
