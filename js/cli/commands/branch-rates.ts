import type { BranchRates, Fit, Tree } from '../../entries/shared.js';
import { findTraits } from '../../options/settings.js';
import { type Command, getWarnings, type Tables } from '../command.js';
import { describeModel, fitFlags, fitModel, readFitFlag, savedFitFlags } from '../fits.js';
import { createTextFlag } from '../flags.js';
import { readTreeSet, requireOneTree, treeFlags } from '../input.js';
import { api } from '../library.js';
import { describeNodes, formatTrees, getTreeFormat } from '../tree-output.js';
import { createFitTables } from './fit.js';

function createRateTables(tree: Tree, rates: BranchRates, dr: Float64Array): Tables['byName'] {
  const { speciation, extinction, shiftProbability, tipSpeciation, tipExtinction, shifts, states, stateProbabilities } =
    rates;
  const tables: Tables['byName'] = {
    branches: () =>
      describeNodes(tree).map((row, node) => ({
        ...row,
        length: tree.lengths[node],
        speciation: speciation[node],
        extinction: extinction[node],
        shiftProbability: shiftProbability[node],
      })),
    tips: () =>
      tree.tipLabels.map((tip, index) => ({
        tip,
        speciation: tipSpeciation[index],
        extinction: tipExtinction[index],
        dr: dr[index],
      })),
    shifts: () =>
      shifts.map(({ node, tips, tipCount, direction, probability, bayesFactor, ...shift }) => ({
        ...{ node, tip1: tips[0], tip2: tips.at(-1), tipCount, direction, probability, bayesFactor },
        speciation: shift.speciation,
        parentSpeciation: shift.parentSpeciation,
        extinction: shift.extinction,
        parentExtinction: shift.parentExtinction,
      })),
  };
  if (states && stateProbabilities) {
    tables.states = () =>
      describeNodes(tree).map((row, node) => {
        const probabilities = stateProbabilities[node] ?? [];
        const cells = states.map((state, index) => [`probability.${state}`, probabilities[index]]);
        return {
          ...row,
          state: states[probabilities.indexOf(Math.max(...probabilities))],
          ...Object.fromEntries(cells),
        };
      });
  }
  return tables;
}

export const branchRatesCommand: Command = {
  description: 'Rates of each branch and tip, rate shifts and ancestral states',
  example: 'tree.nwk --sampling uniform:0.8 --format nexus',
  libraryNames: ['estimateBranchRates', 'computeTipRates'],
  options: {
    format: createTextFlag('nexus', 'Write the tree, annotated with its rates, for FigTree'),
    ...savedFitFlags,
    ...fitFlags,
    model: createTextFlag(
      'NAME',
      'lineage-shifts (default), trait-dependent (default with tip states) or trait-independent',
    ),
  },
  input: treeFlags,
  tableNames: ['branches', 'tips', 'shifts', 'states', 'scores', 'estimates'],
  async run(files, values) {
    const format = getTreeFormat(values, ['nexus']);
    const saved = (await readFitFlag(values)) as Fit | undefined;
    const tree = requireOneTree(await readTreeSet(files, values));
    const fit =
      saved ?? (await fitModel(tree, { model: findTraits(values) ? 'trait-dependent' : 'lineage-shifts', ...values }));
    const rates = await api.estimateBranchRates(tree, fit);
    const { dr } = await api.computeTipRates(tree);
    const { fit: _fitTable, ...fitTables } = createFitTables(
      { ...fit, derived: {} },
      await describeModel(fit.model),
    ).byName;
    const rateTables = createRateTables(tree, rates, dr);
    return {
      getResult: () => ({ ...rates, dr, parents: tree.parents, labels: tree.labels, tipLabels: tree.tipLabels, fit }),
      tables: {
        byName: { ...rateTables, ...fitTables },
        defaults: ['scores', 'estimates', 'shifts'],
        hint: `supported shifts: ${rates.shifts.length}; --table prints one of ${Object.keys(rateTables).join(', ')}`,
      },
      getText:
        'format' in values ? async () => formatTrees(await api.annotateBranchRates(tree, rates), format) : undefined,
      warnings: [...getWarnings(fit), ...rates.warnings],
    };
  },
};
