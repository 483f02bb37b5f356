// Trees and steps for the Dating and Clades views, shared by their tests and by those of exporting and accessibility.
import { api } from '../support/api.js';
import { simulateDatedTrees, simulateMolecularTree } from './suite.js';

/** Returns the Newick text of a dated tree of age 20, with a clade of 12 or more tips for each of `names`. */
export function createCladeTreeText(names) {
  const clades = names.map((name, index) => {
    const [tree] = simulateDatedTrees({ tips: 12 + 3 * index, seed: index + 1 });
    const height = 4 + index;
    const text = api.writeTrees(api.rescale(tree, { height }), { annotations: false }).replace(/(:[^):]*)?;\s*$/, '');
    return `${text.replace(/\bt(?=\d)/g, `G${index}_sp`)}'${name}':${20 - height}`;
  });
  return `(${clades.join(',')});`;
}

/** Dates the open tree. `fields` are filled by label. */
export async function dateTree(workbench, fields) {
  await workbench.goTo('Dating');
  await workbench.expandSection('More options');
  await workbench.fillFields(fields);
  await workbench.clickButton('Date the tree');
  await workbench.getCard('Ages').waitFor();
  await workbench.waitUntilIdle();
}

export async function cutTree(workbench, method, fields = {}) {
  await workbench.goTo('Clades');
  await workbench.page.locator(`[name=method][value=${method}]`).check();
  await workbench.fillFields(fields);
  await workbench.clickButton('Cut the tree');
  await workbench.getCard('Clades').waitFor();
}

/** Fits birth-death and `otherModels` to each clade. `totals` is the text of a table. */
export async function fitClades(workbench, { otherModels = [], totals } = {}) {
  await workbench.page.locator(`[name=coverage][value=${totals ? 'partial' : 'complete'}]`).check();
  if (totals) await workbench.fillFields({ 'Species totals': totals });
  await workbench.expandSection('Choose models');
  for (const model of otherModels) await workbench.page.locator(`[name="model.${model}"]`).check();
  await workbench.clickButton('Fit the clades');
  await workbench.getCard('Estimates by clade').waitFor();
}

/** Makes a run of each kind of these views, and a CorrTest with the outgroup t1 and the seed 77. */
export async function runStudyScenario(workbench) {
  await workbench.dropFile('genes.nwk', api.writeTrees(simulateMolecularTree(40)));
  await workbench.goTo('CorrTest');
  await workbench.expandSection('More options');
  await workbench.fillFields({ Outgroup: 't1', 'Simulations for a P-value': 20, Seed: 77 });
  await workbench.clickButton('Run CorrTest');
  await dateTree(workbench, { Calibrations: 't2, t40, 30, 40', Seed: 5 });
  await workbench.clickButton('Go on to Models with this tree');
  await cutTree(workbench, 'age', { 'Age of the cut': 20, 'Fewest tips in a clade': 4 });
  await fitClades(workbench, { otherModels: ['yule'] });
}
