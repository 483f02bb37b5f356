// How often do the 95% intervals of Aldous' β hold its true value?
// Usage: node tests/studies/beta.js [data sets for each cell]
import { api } from '../support/api.js';
import { createRandom } from '../support/shapes.js';
import { formatPercent, printHeader, printRow } from './tables.js';

const setsPerCell = Number(process.argv[2] ?? 1000);
const random = createRandom(1);

/** Draws topologies from the definition of the β-splitting model, with no help from the library. */
function createTopologySampler(beta, maxTipCount) {
  const weights = [0, 1];
  for (let size = 2; size < maxTipCount; size++) weights[size] = (weights[size - 1] * (beta + size)) / size;
  return function sampleClade(tips) {
    if (tips === 1) return '';
    const probabilities = weights.slice(0, tips).map((weight, left) => weight * (weights[tips - left] ?? 0));
    let remainder = random() * probabilities.reduce((total, probability) => total + probability);
    let left = 1;
    for (; left < tips - 1 && remainder > probabilities[left]; left++) remainder -= probabilities[left];
    return `(${sampleClade(left)},${sampleClade(tips - left)})`;
  };
}

function measureCoverage(beta, tips, treesPerSet) {
  const sampleClade = createTopologySampler(beta, tips);
  const estimates = Array.from({ length: setsPerCell }, () => {
    const { trees } = api.readTrees(Array.from({ length: treesPerSet }, () => `${sampleClade(tips)};`).join('\n'));
    return api.estimateBeta(trees, { independent: true });
  });
  return [
    formatPercent(estimates.map((estimate) => Math.abs(estimate.beta - beta) <= 1.96 * (estimate.standardError ?? 0))),
    formatPercent(estimates.map(({ interval }) => interval[0] <= beta && beta <= interval[1])),
  ].join(' / ');
}

const betas = [-1.5, -1, 0];
printHeader('Trees', 'Tips', ...betas.map((beta) => `β = ${beta}`));
for (const [treesPerSet, tips] of [
  [1, 10],
  [1, 20],
  [1, 80],
  [1, 320],
  [30, 10],
]) {
  printRow(treesPerSet, tips, ...betas.map((beta) => measureCoverage(beta, tips, treesPerSet)));
}
