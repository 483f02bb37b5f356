// The phase-type paper's experiment: what does ignoring extinction do to the fitted time to speciation?
// Usage: node tests/studies/extinction.js [data sets for each row]
import { api } from '../support/api.js';
import { computeStandardError } from '../support/models.js';
import { formatMeanWithError, printHeader, printRow } from './tables.js';

const setsPerRow = Number(process.argv[2] ?? 25);

// Equation 15 of Soewongsono et al. (2022).
const speciation = { model: 'coxian', parameters: { rates: [2, 1.1, 1.01, 0.001], advance: [0.5, 1 / 1.1, 1 / 1.01] } };
const crownAge = 8;

const designs = {
  '50 trees of 50 tips': (mu, seed) => {
    const extinction = { model: 'exponential', parameters: { rate: mu } };
    return api.simulate({ speciation, extinction, tips: 50, count: 50, seed }).trees;
  },
  'Crown age 8, 2,500 tips in all': (mu, seed) => {
    const process = { model: 'coxian-extinction', parameters: { ...speciation.parameters, mu }, age: crownAge };
    let tips = 0;
    return api.simulate({ ...process, count: 600, seed }).trees.filter((tree) => {
      tips += tree.tipCount;
      return tips - tree.tipCount < 2500;
    });
  },
};

/** The probability of speciation in each interval of 0.05, which captures narrow peaks of the density. */
function computeIntervalProbabilities(clock) {
  const times = Array.from({ length: 20 * crownAge + 1 }, (_, step) => step / 20);
  const { survival } = api.waitingTime({ ...clock, times });
  return survival.slice(1).map((after, step) => survival[step] - after);
}

const sum = (values) => values.reduce((total, value) => total + value);
const trueProbabilities = computeIntervalProbabilities(speciation);

/** The area between the fitted and the true density, as a percentage of the area under the true one. */
function computeDensityError({ model, parameters: { mu, ...parameters } }) {
  const probabilities = computeIntervalProbabilities({ model: mu === undefined ? model : 'coxian', parameters });
  return (
    (100 * sum(probabilities.map((probability, step) => Math.abs(probability - trueProbabilities[step])))) /
    sum(trueProbabilities)
  );
}

const models = ['coxian-decreasing', 'coxian', 'coxian-extinction'];
printHeader('Trees', 'True μ', ...models.map((model) => `Error, \`${model}\``), 'Mean μ̂', 'SD of μ̂');
let seed = 0;
for (const [design, simulateTrees] of Object.entries(designs)) {
  for (const mu of [0.1, 0.4]) {
    const sets = Array.from({ length: setsPerRow }, () => simulateTrees(mu, ++seed));
    const fits = models.map((model) => sets.map((trees) => api.fit(trees, { model })));
    const estimates = fits.at(-1).map((fit) => fit.parameters.mu);
    printRow(
      design,
      mu,
      ...fits.map((modelFits) => formatMeanWithError(modelFits.map(computeDensityError), 1)),
      formatMeanWithError(estimates, 3),
      (computeStandardError(estimates) * Math.sqrt(setsPerRow)).toFixed(3),
    );
  }
}
