// Counts how often AICc and BIC select the true model and the true sampling scheme.
// After Höhna (2014), Figures 5 and 6.
// Usage: node docs/examples/model-recovery.js [trees for each row]
import { forEachTree, rankModels, simulate } from 'cladence';
import { computeMean, roundNumber } from './statistics.js';

const count = Number(process.argv[2] ?? 50);
const tips = 100;
const models = ['yule', 'yule-decay', 'birth-death', 'yule-burst', 'critical-burst', 'birth-death-burst'];

// `computeAge` returns the age at which the log of a crown lineage's expected number of species is `growth`.
const scenarios = [
  { model: 'yule', parameters: { lambda: 1 }, computeAge: (growth) => growth },
  {
    model: 'yule-decay',
    parameters: { lambda1: 4, alpha: 0.5 },
    computeAge: (growth) => -2 * Math.log(1 - growth / 8),
  },
  { model: 'birth-death', parameters: { lambda: 1, mu: 0.75 }, computeAge: (growth) => 4 * (growth - Math.log(4)) },
];

const table = [];
for (const { computeAge, ...truth } of scenarios) {
  for (const totalSpecies of [125, 1000]) {
    const schemes = ['count', 'diversified'].map((scheme) => ({ scheme, totalSpecies }));
    for (const sampling of schemes) {
      const age = computeAge(Math.log(totalSpecies / 2));
      const { trees } = await simulate({ ...truth, sampling, tips, age, count, seed: table.length });
      const { rows } = await forEachTree(trees, 'compareModels', { models, sampling: schemes });
      const row = { model: truth.model, ...sampling };
      for (const criterion of ['aicc', 'bic']) {
        const bestFits = rows.map(({ result }) => rankModels(result, { criterion }).rows[0]);
        const computePercentage = (isCorrect) => roundNumber(100 * computeMean(bestFits.map(isCorrect)), 0);
        row[`${criterion}: model`] = computePercentage((fit) => fit.model === truth.model);
        row[`${criterion}: scheme`] = computePercentage((fit) => fit.sampling.scheme === sampling.scheme);
      }
      table.push(row);
    }
  }
}
console.table(table);
